"""The registry, driven by a small made-up problem with no warehouse around it."""

import json
from dataclasses import replace
from datetime import timedelta
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

from offblock.base import code_version, store
from offblock.base.errors import OffblockError
from offblock.lifecycle.models import decisions, marts, registry
from offblock.lifecycle.models.problem import Problem
from offblock.lifecycle.models.serving import champion
from offblock.lifecycle.models.training import retrain
from offblock.lifecycle.monitors import forecasts
from offblock.lifecycle.monitors.base import Topic
from offblock.warehouse import declarations, meanings, tables
from offblock.warehouse.connection import connect, records
from offblock.warehouse.run import Run
from offblock_ml.examples import Examples, as_days
from offblock_ml.monitors.forecasts import DAILY
from offblock_ml.selection import Lineup
from tests.support import utc

RECIPES = {"rate": DummyClassifier, "line": partial(LogisticRegression, random_state=7)}
LINEUP = Lineup(RECIPES, "rate", holdout_days=14)
DAY = np.timedelta64(1, "D")
FIRST, ROWS = utc("2024-01-01"), 300


def world(slope=lambda day: 2.0, level=lambda day: -1.0):
    rng = np.random.default_rng(0)
    day = np.arange(200).repeat(ROWS)
    x = rng.normal(size=len(day))
    labels = rng.random(len(day)) < expit(level(day) + slope(day) * x)
    return Examples(pd.DataFrame({"x": x}), labels, as_days(FIRST.date()) + day * DAY)


def at(home, day):
    return Run(home, FIRST + timedelta(day))


def night(home, day, history=None, lineup=LINEUP):
    history = history or world()
    known = partial(history.where, history.days < as_days(FIRST.date()) + day * DAY)
    return retrain(at(home, day), Problem("toy", "SEA", lineup, known))


def actions(home):
    return [d.action for d in decisions.newest_first(home, "toy", "SEA")][::-1]


def last(home):
    return decisions.latest(home, "toy", "SEA")


def test_the_baseline_serves_until_the_first_night_with_enough_history(home):
    assert night(home, 13).version.recipe == "rate"
    assert "13 of 14 days" in last(home).reason
    version = night(home, 14).version
    assert (version.recipe, version.seed, version.features) == ("line", 7, ["x"])
    assert (version.first_date, version.last_date) == ("2024-01-01", "2024-01-14")
    assert version.training_metrics["auc"] > 0.8
    assert last(home).contest["evidence"] == "held-back"


def test_repeating_a_night_changes_nothing(home):
    night(home, 40)
    before = sorted(home.records.rglob("*"))
    night(home, 40)
    assert sorted(home.records.rglob("*")) == before


def test_a_shadow_wins_on_labels_that_matured_later_and_its_predictions_are_logged(home):
    # The feature misleads on the days held back, and is useful before and after.
    history = world(slope=lambda day: np.where((day >= 46) & (day < 60), -1.0, 2.0))
    assert night(home, 60, history).version.recipe == "rate"
    shadow = registry.named(home, last(home).trial.shadows["line"])
    assert night(home, 73, history).version.recipe == "rate"
    winner = night(home, 74, history).version
    assert (winner.recipe, actions(home)) == ("line", ["promoted", "refitted", "promoted"])
    assert last(home).contest["evidence"] == "shadow"
    logged = pd.read_parquet(registry.folder(home, winner) / "contest.parquet")
    assert str(logged.day.min().date()) == "2024-03-01" > shadow.last_date
    again = registry.load(home, shadow)["line"].predict_proba(
        history.features[60 * ROWS : 74 * ROWS]
    )
    assert np.array_equal(logged.line, again[:, 1])


def test_a_refit_that_fails_the_sanity_gate_is_not_used(cli, home):
    first = night(home, 40).version
    skewed = partial(LogisticRegression, class_weight={True: 50, False: 1})
    broken = replace(LINEUP, recipes=RECIPES | {"line": skewed})
    for _ in range(2):
        assert night(home, 41, lineup=broken).version.version == first.version
    assert actions(home) == ["promoted", "kept"]
    assert "gives a mean chance of" in cli("status", "--csv").out


def test_a_model_that_will_not_load_is_retrained(home):
    first = night(home, 40).version
    (registry.folder(home, first) / "model.skops").write_bytes(b"not a zip")
    assert night(home, 40).version.version != first.version
    assert last(home).action == "retrained"
    assert "cannot be loaded" in last(home).reason
    assert champion(at(home, 40), "toy", "SEA").version.recipe == "line"


def test_a_model_from_another_scikit_learn_is_retrained(home, monkeypatch):
    first = night(home, 40).version
    monkeypatch.setattr("sklearn.base.__version__", "99.0")
    assert night(home, 40).version.version != first.version
    assert "99.0" in last(home).reason


def test_a_rollback_holds_until_released_and_repeats_go_further_back(cli, home):
    names = [night(home, day).version.version for day in (40, 41, 42)]
    cli("models", "rollback")
    assert night(home, 43).version.version == names[1]
    cli("models", "rollback", "--task", "toy", "--scope", "sea", "--reason", "bad load")
    assert night(home, 60).version.version == names[0]
    assert cli("models", "history", "--csv").rows[-1]["reason"] == "bad load"
    assert "no earlier one" in cli("models", "rollback", ok=False).err
    assert "held" in cli("status").out
    cli("models", "release")
    assert night(home, 60).version.last_date == "2024-02-29"


def test_a_promoted_recipe_outlives_a_change_of_its_inputs(cli, home, monkeypatch):
    monkeypatch.setattr(meanings, "of_task", lambda *_: {"x": "in minutes"})
    old = night(home, 40).version.version
    (shadow,) = (r for r in cli("models", "--csv").rows if r["recipe"] == "rate")
    cli("models", "promote", shadow["version"])
    assert json.loads(cli("models", "show", shadow["version"]).out)["kind"] == "shadow"
    monkeypatch.setattr(meanings, "of_task", lambda *_: {"x": "in hours"})
    assert night(home, 41).version.recipe == "rate"
    assert last(home).is_held
    assert "cannot serve" in cli("models", "promote", old, ok=False).err


def test_a_version_serves_under_new_code_only_while_its_answers_stay(cli, home, monkeypatch):
    old = night(home, 40).version.version
    monkeypatch.setattr(code_version, "of_estimators", lambda: "upgraded")
    assert night(home, 40).version.version != old
    cli("models", "rollback")
    assert champion(at(home, 40), "toy", "SEA").version.version == old
    monkeypatch.setattr(LogisticRegression, "decision_function", lambda self, X: X.x.to_numpy())
    with pytest.raises(OffblockError, match="has changed its answers"):
        champion(at(home, 40), "toy", "SEA")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["promote", "../nothing"], "no model version"),
        (["rollback"], "no model yet"),
        (["release"], "no held model yet"),
        (["reproduce", "20240101T000000Z-001"], "No predictions were issued"),
    ],
)
def test_a_command_with_nothing_to_act_on_says_so(cli, arguments, message):
    assert message in cli("models", *arguments, ok=False).err


def test_a_night_reads_no_older_records_and_the_marts_match_them(home, monkeypatch):
    con, opened, read_json = connect(), [], store.read_json
    for name in ("model_versions", "model_decisions", "model_contests"):
        tables.create(con, declarations.mart(name))
    monkeypatch.setattr(store, "read_json", lambda path: opened.append(path) or read_json(path))
    counts = []
    for day in range(40, 50):
        opened.clear()
        newest = night(home, day).version.version
        marts.sync(home, con, "toy")
        counts.append(len(opened))
    assert counts[-1] == counts[1]
    assert [row["action"] for row in records(con, "from marts.model_decisions")] == actions(home)
    champions = records(con, "select version from marts.model_versions where is_champion")
    assert champions == [{"version": newest}]
    winners = records(con, "select recipe from marts.model_contests where is_winner")
    assert winners == [{"recipe": "line"}]


def monitored(home, history, days, train_every=7):
    """For each day, by how much its forecasts were too high, and their shift."""
    issued, gaps, shifts = [], {}, {}
    for day in days:
        if (day - days[0]) % train_every == 0:
            night(home, day, history)
        if issued:
            of = forecasts.Forecasts(
                "toy", "SEA", Topic("", "SEA", ""), DAILY, "were late", "rate", pd.concat(issued)
            )
            list(forecasts.signals(at(home, day), of))
        model = champion(at(home, day), "toy", "SEA")
        today = history.where(history.days == as_days(FIRST.date()) + day * DAY)
        chances = model.probability(today.features)
        columns = {"day": today.days, "period_date": today.days, "subject_id": range(ROWS)}
        columns |= {"label": today.labels, "issued": chances, "baseline": 0.5, "subject": "all"}
        issued.append(pd.DataFrame(columns).assign(model_version=model.version.version))
        gaps[day], shifts[day] = chances.mean() - today.labels.mean(), model.version.log_odds_shift
    return gaps, shifts


def test_a_change_that_new_weights_have_learned_is_not_corrected_again(home):
    history = world(lambda day: 1.0, lambda day: np.where(day >= 50, -1.5, 0.5))
    day = (history.days - history.days[0]) // DAY
    # An input that tells of the change lets one retrain learn all of it.
    history = replace(history, features=history.features.assign(is_changed=day >= 50))
    gaps, shifts = monitored(home, history, range(41, 58), train_every=4)
    assert shifts[52] < -1.5
    assert max(abs(gaps[day]) for day in range(53, 58)) < 0.07


def test_recalibration_follows_a_shift_without_undoing_itself_and_ends_with_it(home):
    history = world(lambda day: 1.0, lambda day: np.where((day >= 50) & (day < 64), -1.5, 0.0))
    gaps, shifts = monitored(home, history, range(45, 82))
    assert gaps[51] > 0.2
    assert np.mean([abs(gaps[day]) for day in range(52, 64)]) < 0.04
    assert shifts[51] == 0 == shifts[81]
    assert all(shifts[day] < -0.8 for day in range(52, 64))


def test_a_model_trained_as_of_a_later_time_never_serves_an_earlier_one(home):
    night(home, 120)
    with pytest.raises(OffblockError, match="knows what came after"):
        champion(at(home, 60), "toy", "SEA")
    earlier = night(home, 60)
    assert earlier.version.last_date == "2024-02-29"
    assert last(home).contest["last_date"] == "2024-02-29"


def test_a_learned_champion_gives_way_to_the_baseline_when_history_runs_short(home):
    assert night(home, 60).version.recipe == "line"
    history = world()
    assert (
        night(home, 61, history.where(history.days < history.days[0] + 2 * DAY)).version.recipe
        == "rate"
    )

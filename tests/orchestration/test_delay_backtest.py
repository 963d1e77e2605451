from datetime import timedelta

import pandas as pd
import pytest

from offblock.products.delay.backtest import KEY
from tests.support import load_frame, movements, utc

PERIOD = ("--airport", "SEA", "--from", "2024-04-02", "--to", "2024-04-09")


def backtest(cli, frame, *options):
    load_frame(cli.home, frame)
    out = cli.home.root.parent / "predictions.parquet"
    result = cli("backtest", "delay", *PERIOD, "--out", out, *options)
    return result, pd.read_parquet(out)


@pytest.fixture(scope="module")
def first(new_cli):
    cli = new_cli()
    return cli, *backtest(cli, movements(spread=2))


def test_forecasts_sharpen_toward_departure_and_beat_the_ladder(first):
    _, _, predictions = first
    errors = predictions.assign(error=(predictions.probability - predictions.is_late) ** 2)
    brier = errors.groupby(["model", "horizon_minutes"]).error.mean()
    assert brier["champion", 30] < 0.85 * min(brier["champion", 1440], brier["ladder", 30])
    assert set(predictions.groupby(["model", "horizon_minutes"]).size()) == {8 * 36}


def test_the_evidence_is_printed_and_no_record_is_written(first):
    cli, result, _ = first
    for words in "lift", "+ inferred turnaround", "hindsight (unattainable)", "frequency_count":
        assert words in result.out
    assert [folder.name for folder in cli.home.records.iterdir()] == ["loads"]


def test_rewriting_the_future_moves_no_earlier_prediction(first, cli):
    instant, frame = utc("2024-04-05T20:00:00Z"), movements(spread=2)
    later = frame.actual_at > instant
    frame.loc[later, "actual_at"] += pd.to_timedelta(frame.index[later] % 90, "min")
    for column in "tail_number", "gate":
        frame.loc[later, column] = frame.loc[later, column].sample(frac=1, random_state=0).values
    frame.loc[later, "aircraft_type"] = "A320"
    _, rewritten = backtest(cli, frame, "--csv")

    both = first[2].merge(rewritten, on=[*KEY, "model"], how="outer")
    made_at = both.scheduled_departure_at - both.horizon_minutes * timedelta(minutes=1)
    before, after = both[made_at <= instant], both[made_at > instant]
    assert len(before) > 2000
    for column in "probability", "p90_minutes":
        assert before[f"{column}_x"].equals(before[f"{column}_y"].rename(f"{column}_x"))
    assert (after.probability_x != after.probability_y).any()


def test_a_period_with_no_outcomes_names_the_dates_loaded(first):
    period = ("--airport", "SEA", "--from", "2025-01-01", "--to", "2025-01-02")
    assert "2024-03-01 to 2024-04-09" in first[0]("backtest", "delay", *period, ok=False).err

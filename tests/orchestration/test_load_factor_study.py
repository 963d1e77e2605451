from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import pandas as pd
import pytest

from offblock.base import clock
from offblock.products.load_factor import backtest, learning, report
from offblock.simulators import airline as simulator
from offblock.warehouse import declarations
from offblock.warehouse.run import Run
from offblock_ml.examples import fit
from offblock_ml.load_factor import findings
from offblock_ml.load_factor.neighbours import Neighbours
from offblock_ml.metrics import log_losses
from tests.support import in_work

FIRST, LAST = date(2022, 10, 1), date(2022, 11, 30)
OUTCOMES = {"fare_level", "avg_fare", "revenue", "passengers", "bookings_final", "cancellations"}
OUTCOMES |= {"competitor_price"}


@pytest.fixture(scope="module")
def airline():
    whole = simulator.simulate(end=LAST)
    curve = whole.booking_curve
    is_lost = (curve.date == "2022-10-10") & (curve.days_to_departure == 21)
    return replace(whole, booking_curve=curve[~is_lost])


@pytest.fixture(scope="module")
def studied(new_cli, airline):
    cli = new_cli()
    airline.load_into(cli.home, is_dirty=True)
    out = cli.home.root / "out.parquet"
    cli("backtest", "load-factor", "--from", FIRST, "--to", LAST, "--out", out, "--seeds", 2)
    return cli.home, pd.read_parquet(out)


def gather(home):
    with Run(home, clock.now()).writing("backtest") as run:
        return backtest.gather(run, FIRST, LAST)


@pytest.fixture(scope="module")
def flights(studied):
    return gather(studied[0])


@pytest.fixture(scope="module")
def model(flights):
    with learning.one_thread():
        return fit(Neighbours(), learning.as_examples(flights.scope, flights.history))


def test_every_flown_flight_has_every_model_and_its_true_label(studied, airline):
    flown = airline.flight_day.query("date >= '2022-10-01' and cancelled == 0")
    models = studied[1].groupby("model")
    assert set(models.groups) == {
        *("prevalence", "pickup_rule", "logistic", "boosting", "mlp", "neighbours", "champion")
    }
    for _, rows in models:
        assert rows.is_full.tolist() == (flown.load_factor >= 0.9).tolist()
        assert rows.probability.between(0, 1).all()
        assert set(rows.departure_date[rows.is_fallback]) == {date(2022, 10, 10)}
    assert not (studied[0].records / "predictions").exists()


def test_the_champion_beats_the_models_of_a_flights_own_curve(studied):
    rows = studied[1]
    losses = pd.Series(log_losses(rows.is_full, rows.probability)).groupby(rows.model).mean()
    assert losses.champion < losses.drop(["champion", "neighbours"]).min()


def test_the_report_and_the_table_of_runs(studied):
    folder = studied[0].reports / "load-factor"
    page = (folder / "index.html").read_text()
    assert all(words in page for words in ("Simulated bookings", "Hypothetical", "borderline"))
    runs = pd.read_csv(folder / "experiments.csv").query("model == 'mlp'")
    assert runs.stage.value_counts().to_dict() == {
        "tuning": 6,
        "size": 3,
        "validation": 2,
        "test": 2,
        "no embargo": 1,
    }


def test_only_simulated_flights_have_the_simulators_step(cli, studied, flights):
    assert "IST-ADB, IST-AYT" in (studied[0].reports / "load-factor/index.html").read_text()
    real = SimpleNamespace(
        flights=replace(flights, scope=replace(flights.scope, is_simulated=False))
    )
    assert report._step_of(real, None) is None
    slices = findings.slices_of(learning.as_examples(flights.scope, flights.test), None, 0.9)
    assert not [name for name in slices if "shifted" in name]
    words = ("backtest", "load-factor", "--from", FIRST, "--to", LAST, "--shifted-route", "A-B")
    assert "--shift-date" in cli(*words, ok=False).err


def test_staging_repairs_each_planted_fault_and_counts_it(studied, airline):
    found = in_work(
        studied[0],
        """select repair, count(*) as n
        from (select unnest(repairs) as repair from intermediate.flight_day_versions)
        group by all""",
    )
    assert [row["n"] for row in found] == [airline.flight_day.passengers.count() // 100] * 6


def test_training_stops_before_the_first_decision(flights):
    assert flights.history.departure_date.max() == pd.Timestamp("2022-09-09")


def test_no_outcome_reaches_a_feature_matrix(flights):
    assert set(declarations.mart("load_factor_labels").named("outcome")) >= OUTCOMES
    rows = flights.history.assign(**dict.fromkeys(OUTCOMES, 1))
    assert not set(learning.as_examples(flights.scope, rows).features) & {
        *OUTCOMES,
        "load_factor",
        "is_full",
    }


def test_features_are_the_same_from_an_export_made_on_the_day(cli, airline, flights):
    """Only the last flights' outcomes are added to that export, so that they can be gathered."""
    export = airline.exported_on(date(2022, 11, 9))
    days = export.flight_day.copy()
    days.loc[days.date == "2022-11-30", "passengers"] = 1
    replace(export, flight_day=days).load_into(cli.home)
    blind, full = (
        each.test.loc[
            each.test.departure_date == "2022-11-30", each.scope.features.inputs
        ].set_index("flight_no")
        for each in (gather(cli.home), flights)
    )
    assert len(full) >= 18
    pd.testing.assert_frame_equal(blind.loc[full.index], full, check_exact=True)


def test_the_interval_holds_about_four_flights_in_five(flights, model):
    test = learning.as_examples(flights.scope, flights.test)
    outlook, loads = model.outlook(test.features), test.outcomes.load_factor
    assert 0.7 < loads.between(outlook.low_load, outlook.high_load).mean() < 0.92
    assert (outlook.expected_load - loads).abs().mean() < 0.07


def test_more_bookings_raise_the_chance_and_a_new_flight_has_one(flights, model):
    X = learning.as_examples(flights.scope, flights.test).features
    assert (model.chance(X.assign(load_ratio=X.load_ratio + 0.03)) >= model.chance(X)).all()
    own = dict.fromkeys(X.filter(regex=r"^(flight|weekday|route)_\d").columns, float("nan"))
    chances = model.chance(X.assign(flight_no="NEW", route="NEW", **own))
    assert pd.Series(chances).corr(pd.Series(model.chance(X))) > 0.6


def test_a_step_in_what_never_varied_within_a_route_moves_nothing(flights, model):
    X = learning.as_examples(flights.scope, flights.test).features
    stepped = X.assign(competitor_capacity=1.25 * X.competitor_capacity)
    assert (model.chance(stepped) == model.chance(X)).all()

"""A simulated airline whose demand falls by a third for departures from 28 June on."""

import shutil
from datetime import date

import numpy as np
import pandas as pd
import pytest

from offblock.lifecycle.models import registry
from offblock.lifecycle.monitors import alerts, nightly
from offblock.products.load_factor.task import TASK
from offblock.records import loads
from offblock.simulators import airline as simulator
from offblock.warehouse import tables
from offblock.warehouse.run import Run
from tests.support import night, utc


@pytest.fixture(scope="module")
def airline(new_cli):
    cli = new_cli()
    span = {"start": date(2023, 4, 15), "end": date(2023, 7, 15)}
    simulator.simulate(**span, shift=-0.35, shift_from=date(2023, 6, 28)).load_into(cli.home)
    night(cli.home, "2023-06-10T03:00Z")
    return cli


def test_a_fall_in_demand_is_drift_in_the_load_ratio_of_its_market(airline):
    raised = airline.sql("from marts.alerts")
    assert {(alert["monitor"], alert["is_simulated"]) for alert in raised} == {("drift", "true")}
    (alert,) = (alert for alert in raised if alert["subject"] == "intl-short")
    assert "2023-06-05" <= alert["since_date"] <= "2023-06-07"
    assert float(alert["observed"]) < 0.8 * float(alert["expected"])
    watched = {row["monitor"] for row in airline.sql("from marts.monitor_readings")}
    assert watched == {"drift", "volume", "freshness", "label_coverage"}


def test_the_scores_are_reproduced_from_a_copy_made_after_their_load_was_retracted(airline, cli):
    issue = airline.value("select max(issue_id) from marts.load_factor_scores")
    shutil.copytree(airline.home.records, cli.home.records)
    loads.retract(cli.home, 1)
    for path in cli.home.records.rglob("*.parquet"):
        path.touch()
    rows = cli("models", "reproduce", issue, "--task", "Load-Factor", "--csv").rows
    results = {row["log"]: row for row in rows}
    assert results["load_factor_scores"]["reproduced"] == "19"


def test_a_market_is_judged_when_its_month_is_over_and_the_model_recalibrates(airline):
    home = airline.home
    scope, version = next(iter(registry.champions(home, "load_factor").items()))
    days = pd.date_range("2023-05-01", "2023-05-31").repeat(10)
    markets = np.tile(["domestic", "intl-short"], 155)
    outcomes = pd.DataFrame(
        {
            "leg_id": range(310),
            "departure_date": days,
            "market": markets,
            "is_full": np.arange(310) // 2 % 5 < np.where(markets == "domestic", 4, 1),
        }
    ).assign(probability=0.2, pickup_probability=0.2, model_version=version.version)
    outcomes = outcomes.assign(is_fallback=False, is_acted_on=False, is_simulated=True)
    subjects = []
    for as_of in ("2023-05-31", "2023-06-10"):
        run = Run(home, utc(as_of))
        with run.connect() as con:
            tables.write(con, "marts.load_factor_outcomes", outcomes)
        nightly.observe(run, "load_factor", TASK.watches)
        subjects.append([a.subject for a in alerts.still_open(home) if a.monitor == "calibration"])
    assert subjects == [[], ["domestic"]]
    assert registry.champions(home, "load_factor")[scope].log_odds_shift > 1

"""One model for every airport, beside a named one. The tests go in order."""

import pandas as pd
import pytest

from offblock.base import settings
from offblock.lifecycle.models.serving import champion
from offblock.products.core.forecast_airports import with_departures
from offblock.products.delay import scope
from offblock.warehouse.connection import connect
from offblock.warehouse.run import Run
from offblock_ml.metrics import auc
from tests.networks import AIRPORTS, network
from tests.support import in_work, load_frame, night, utc

NIGHT, AFTERNOON = "2024-03-24T09:00:00Z", "2024-03-24T21:00:00Z"


@pytest.fixture(scope="module")
def ran(new_cli):
    cli = new_cli()
    load_frame(cli.home, network())
    cli.home.settings_file.write_text('airports = ["all"]')
    night(cli.home, NIGHT, "SEA")
    return cli


def test_only_lower_case_all_means_every_airport():
    assert [settings.airport_code(code) for code in ("all", "ALL", "sea")] == ["all", "ALL", "SEA"]


def test_a_named_airport_keeps_its_own_model_and_the_network_serves_the_rest(ran):
    served = ran.sql("select distinct airport, model_version from delay_board")
    assert {row["airport"]: row["model_version"] for row in served} == {
        code: f"delay-{'SEA' if code == 'SEA' else 'all'}-0001" for code in AIRPORTS
    }
    query = "select training_rows from model_versions where version = 'delay-{}-0001'"
    assert int(ran.value(query.format("all"))) > 3 * int(ran.value(query.format("SEA")))


def test_what_describes_a_whole_day_is_learned_only_from_enough_airport_days(ran):
    run = Run(ran.home, utc(NIGHT))
    alone, together = (
        set(champion(run, "delay", name).estimator.networks_.inputs_.columns_)
        for name in ("SEA", "all")
    )
    assert {"weekday", "airport_recent_late_share"} <= together - alone
    assert "flight_late_share" in alone


def test_the_board_has_every_outcome_and_names_the_real_inbound(ran):
    assert not ran.sql(
        """from delay_board where arrival_probability + cancellation_probability
            + arrival_p90_minutes + arrival_median_minutes is null"""
    )
    turns = ran.sql(
        """select inbound_flight = carrier || ' ' || (flight_number::int - 1) as is_right,
            inbound_probability
        from delay_board where flight_number::int % 10 > 0 and airport != 'SEA'"""
    )
    assert len(turns) > 90
    assert all(row["is_right"].lower() == "true" for row in turns)
    assert min(float(row["inbound_probability"]) for row in turns) > 0.7


def test_an_overdue_flight_stays_until_it_is_known_to_have_left(ran):
    ran("rescore", "--as-of", AFTERNOON)
    waiting = ran.sql(
        f"""select flight_id from flights where flight_date = '2024-03-24'
        and scheduled_departure_at < '{AFTERNOON}' order by 1"""
    )
    gone = in_work(
        ran.home, f"select flight_id from facts.fct_departures where known_at <= '{AFTERNOON}'"
    )
    expected = {int(row["flight_id"]) for row in waiting} - {row["flight_id"] for row in gone}
    overdue = ran.sql("from delay_board where horizon_minutes < 0")
    assert {int(row["flight_id"]) for row in overdue} == expected != set()
    for row in overdue:
        minutes = -int(row["horizon_minutes"])
        assert row["reasons"].startswith(f"raises risk: it is not known to have left, {minutes} ")
        assert int(row["median_minutes"]) >= minutes
        assert minutes < 15 or float(row["probability"]) == 1


def test_reasons_have_a_direction_and_the_present_is_none_for_tomorrow(ran):
    rows = ran.sql("select horizon_minutes, unnest(split(reasons, '; ')) as why from delay_board")
    assert {row["why"].partition(":")[0] for row in rows} <= {
        "raises risk",
        "lowers risk",
        "nothing unusual is known",
    }
    assert {"raises risk", "lowers risk"} <= {row["why"].partition(":")[0] for row in rows}
    far = [row["why"] for row in rows if int(row["horizon_minutes"]) > 360]
    assert far
    assert not [why for why in far if "are leaving" in why or "are running" in why]


def test_all_three_outcomes_reach_the_scoreboard_and_the_monitors(ran):
    night(ran.home, "2024-03-26T09:00:00Z")
    (day,) = ran.sql(
        """select sum(flights) as flights, sum(arrivals) as arrivals,
            sum(scheduled_flights) as scheduled,
            round(sum(cancelled_share * scheduled_flights)) as cancelled
        from delay_scoreboard where flight_date = '2024-03-25' and lead_time = 'over 12 h'"""
    )
    cancelled = network().query("FlightDate.astype('str') == '2024-03-25'").Cancelled.sum()
    assert [float(each) for each in day.values()] == [80 - cancelled, 80 - cancelled, 80, cancelled]
    watched = ran.sql(
        "select distinct subject from monitor_readings where monitor = 'skill' and scope = 'all'"
    )
    assert {row["subject"] for row in watched} == {"departures", "arrivals", "cancellations"}


def test_a_large_scope_builds_features_for_a_sample(ran, monkeypatch):
    monkeypatch.setattr(scope, "MOST_NETWORK_ROWS", 2000)
    with connect(ran.home.work_file) as con:
        scopes = with_departures(con, ["all", "SEA"])
        sample = scope.samples(con, scopes, utc("2024-03-01").date(), utc(NIGHT))
    rates = {airport.iata: per_mille for airport, per_mille in sample.items()}
    assert rates.pop("SEA") == 1000
    (rate,) = set(rates.values())
    assert 2000 / 2**0.5 < 4 * 24 * 80 * rate / 1000 <= 2000


@pytest.mark.parametrize(
    ("outcome", "label", "least_auc"),
    [("arrival", "is_late", 0.7), ("cancellation", "is_cancelled", 0.6)],
)
def test_the_other_outcomes_can_be_backtested(ran, tmp_path, outcome, label, least_auc):
    period = "--airport", "all", "--from", "2024-03-21", "--to", "2024-03-26"
    ran("backtest", "delay", *period, "--outcome", outcome, "--out", tmp_path / "out.parquet")
    rows = pd.read_parquet(tmp_path / "out.parquet").query("model == 'champion'")
    assert set(rows.origin) == set(AIRPORTS)
    truth = network().query("FlightDate.astype('str') >= '2024-03-21'")
    far, near = (rows[rows.horizon_minutes == horizon] for horizon in (1440, 30))
    happened = truth.Cancelled == 1 if outcome == "cancellation" else truth.ArrDelay >= 15
    assert far[label].sum() == happened.sum()
    assert auc(near[label].to_numpy(), near.probability.to_numpy()) > least_auc

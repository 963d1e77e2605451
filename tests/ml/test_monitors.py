import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from offblock_ml.calibration import fitted_shift, shifted
from offblock_ml.monitors import drift, forecasts, supply
from offblock_ml.monitors.evidence import Rule

START = pd.Timestamp("2024-01-01")


def days(count):
    return pd.date_range(START, periods=count)


def raised(readings):
    """The position of each day on which an alert begins."""
    begins = readings.is_alerting & ~readings.is_alerting.shift(fill_value=False)
    return list((readings.index[begins] - START).days)


def outcomes(moves, rows=400, day_noise=0.3, seed=0):
    """Calibrated forecasts, but for each day's own weather and its `moves` in log odds."""
    rng = np.random.default_rng(seed)
    chances = rng.beta(3, 10, (len(moves), rows))
    truth = expit(logit(chances) + (moves + rng.normal(0, day_noise, len(moves)))[:, None])
    return pd.DataFrame(
        {
            "period_date": days(len(moves)).repeat(rows),
            "subject_id": np.arange(chances.size),
            "label": (rng.random(chances.shape) < truth).ravel(),
            "raw": chances.ravel(),
            "issued": chances.ravel(),
            "baseline": 3 / 13,
        }
    )


def summaries(means, rows=50, seed=0):
    """Daily summaries of rows with a standard deviation of 1."""
    noise = np.random.default_rng(seed).normal(0, rows**-0.5, len(means))
    columns = {"measure": "x", "sample_rows": rows, "mean": means + noise, "variance": 1.0}
    return pd.DataFrame({"period_date": days(len(means)), **columns})


def drift_of(frame):
    return drift.drift(frame, drift.ONE_MEASURE)["x"]


def test_a_problem_that_hovers_at_the_threshold_is_one_alert():
    deviations = [0, 0, 3, 3, 0.4, 1.5, 0.2, 3, 3, 0, 0, 0, 0, 0, 0, 0, 0]
    readings = Rule(1, 3.5, 3, 3).judge(pd.DataFrame({"deviation": deviations}, index=days(17)))
    assert raised(readings) == [3]
    assert readings.since_date.iloc[8] == days(17)[2]
    assert not readings.is_alerting.iloc[-1]


@pytest.mark.parametrize("rows", [40, 400, 4000])
def test_a_sound_model_raises_next_to_nothing_in_two_years_at_any_size(rows):
    sound = outcomes(np.zeros(730), rows)
    assert len(raised(forecasts.calibration(sound, forecasts.DAILY))) <= 3
    assert raised(forecasts.skill(sound, forecasts.DAILY)) == []


def test_a_two_day_storm_is_not_a_broken_model():
    moves = np.zeros(60)
    moves[40:42] = 3
    stormy = outcomes(moves, day_noise=0.1)
    assert raised(forecasts.calibration(stormy, forecasts.DAILY)) == []
    assert raised(forecasts.skill(stormy, forecasts.DAILY)) == []


@pytest.mark.parametrize(("move", "day"), [(-1.3, 41), (1.3, 42)])
def test_a_lasting_shift_is_found_soon_and_stays_one_alert(move, day):
    moves = np.where(np.arange(160) >= 40, move, 0)
    readings = forecasts.calibration(outcomes(moves, day_noise=0.15), forecasts.DAILY)
    assert raised(readings) == [day]
    assert readings.is_alerting.iloc[-1]


def test_forecasts_that_rank_backwards_lose_their_skill():
    rows = outcomes(np.zeros(60))
    broken = rows.period_date >= days(60)[40]
    rows.loc[broken, "issued"] = expit(2 * logit(3 / 13) - logit(rows.issued[broken]))
    (day,) = raised(forecasts.skill(rows, forecasts.DAILY))
    assert 43 <= day <= 46


@pytest.mark.parametrize("rows", [8, 100_000])
def test_neither_the_weekday_nor_the_sample_size_is_drift(rows):
    weekly = np.where(np.arange(400) % 7 >= 5, 2.0, 0.0)
    trifle = np.where(np.arange(400) >= 200, 0.1, 0.0)
    assert len(raised(drift_of(summaries(weekly + trifle, rows)))) <= (3 if rows < 100 else 0)


def test_a_season_is_drift_only_until_it_has_been_seen_once():
    summer = np.where(abs(np.arange(728) % 364 - 200) < 30, 1.5, 0.0)
    found = raised(drift_of(summaries(summer)))
    assert found and max(found) < 364


def test_drift_reports_its_size_in_standard_deviations():
    readings = drift_of(summaries(np.where(np.arange(100) >= 90, 1.0, 0.0)))
    assert raised(readings) == [90]
    assert readings.effect.iloc[-10:-5].mean() == pytest.approx(1, abs=0.2)


def test_a_constant_that_changes_is_drift():
    frame = summaries(np.zeros(70)).assign(mean=[5.0] * 65 + [6.0] * 5, variance=0.0)
    assert raised(drift_of(frame)) == [65]


def test_a_reading_never_changes_with_later_days():
    frame = summaries(np.sin(np.arange(450) / 20))
    pd.testing.assert_frame_equal(drift_of(frame[:420]), drift_of(frame).loc[: days(420)[-1]])
    rows = outcomes(np.sin(np.arange(90) / 9))
    whole = forecasts.calibration(rows, forecasts.DAILY)
    pd.testing.assert_frame_equal(
        forecasts.calibration(rows[: 60 * 400], forecasts.DAILY), whole[:60]
    )


def test_volume_ignores_weekends_and_a_holiday_but_not_an_outage():
    counts = pd.Series(np.where(np.arange(120) % 7 == 5, 700, 1000), index=days(120))
    counts.iloc[30] = 680
    counts.iloc[50:] = 0
    readings = supply.volume(counts.iloc[:75])
    assert raised(readings) == [50]
    assert readings.is_alerting.iloc[-1]


def test_a_share_alerts_when_it_falls_or_was_never_enough():
    whole = pd.Series(500, index=days(40))
    assert raised(supply.share(whole * np.where(np.arange(40) < 30, 0.95, 0.6), whole)) == [30]
    assert raised(supply.share(whole * 0, whole, at_least=0.5)) == [3]


def test_a_fitted_shift_recovers_the_planted_one_and_can_be_undone():
    rows = outcomes(np.full(20, -0.8), day_noise=0)
    chances = rows.raw.to_numpy()
    assert fitted_shift(rows.label.to_numpy(), chances) == pytest.approx(-0.8, abs=0.08)
    assert shifted(shifted(chances, 1.1), -1.1) == pytest.approx(chances)
    assert -1 < fitted_shift(np.zeros(3, bool), np.full(3, 0.3)) < 0


@pytest.mark.parametrize(("cancelled", "is_alerting"), [(4, False), (150, True)])
def test_a_few_calm_days_raise_no_alert_on_cancellations(cancelled, is_alerting):
    days = pd.date_range("2024-01-01", periods=4).repeat(1000)
    flights = np.arange(len(days))
    rows = pd.DataFrame({"period_date": days, "subject_id": flights, "raw": 0.015, "issued": 0.015})
    rows["label"] = flights % 1000 < cancelled
    assert forecasts.calibration(rows, forecasts.DAILY).is_alerting.any()
    readings = forecasts.calibration(rows, forecasts.DAILY_CANCELLATIONS)
    assert readings.is_alerting.any() == is_alerting

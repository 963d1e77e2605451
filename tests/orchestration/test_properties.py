"""Properties that hold for any input, on seeded random ones."""

import random
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offblock.base import airports
from offblock.ingest.parsing import metar_text, values
from offblock.products.delay.task import TASK as DELAY
from offblock.records import loads
from offblock.warehouse.connection import connect, literal, scalar
from tests.support import build, build_facts, in_work, load_frame, movements

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
MARTS = ("flights", "delay_features", "delay_inbounds", "delay_labels")


@pytest.mark.parametrize("seed", [1])
def test_incremental_builds_in_any_order_equal_a_full_rebuild(new_cli, monkeypatch, seed):
    rng, frame = random.Random(seed), movements(days=24, aircraft=4)
    pieces = [frame[frame.index // (len(frame) // 6) == part] for part in range(6)]
    corrected = frame.sample(40, random_state=seed)
    pieces += [
        corrected.assign(actual_at=corrected.actual_at + timedelta(minutes=50)),
        corrected.head(15).assign(scheduled_at=corrected.scheduled_at + timedelta(minutes=20)),
        pd.concat([pieces[2], pieces[2].head(5)]),
    ]
    rng.shuffle(pieces)
    stepwise, at_once = new_cli(), new_cli()
    for step, as_of in enumerate(["2024-03-21T05:00Z", "2024-03-09T20:00Z", "2024-03-20T20:00Z"]):
        retracted = rng.randint(1, 3)
        for cli in stepwise, at_once:
            for piece in [*pieces[3 * step : 3 * step + 3], pieces[0]]:
                load_frame(cli.home, piece)
            if step == 1:
                loads.retract(cli.home, retracted)
        build(stepwise.home, as_of)
    monkeypatch.setattr(DELAY.split, "most_rows", 160)  # which takes two spans
    build(at_once.home, as_of)
    for mart in MARTS:
        rows = stepwise.sql(f"from marts.{mart} order by all")
        assert len(rows) > 100
        assert rows == at_once.sql(f"from marts.{mart} order by all"), mart


def test_local_clocks_give_back_the_instants_that_they_were_written_from(home):
    """Flights drawn as instants, half of them around changes of clock, and written as BTS would."""
    rng = random.Random(0)
    codes = ["JFK", "ORD", "PHX", "LAX", "ANC", "ADK", "HNL", "GUM", "PPG", "SJU", "YYT"]
    zones = {code: ZoneInfo(airports.find(code).time_zone) for code in codes}
    rows, truth = [], {}
    for number in range(1, 3001):
        origin, destination = rng.sample(codes, 2)
        day = rng.choice(
            [date(2024, 3, 9), date(2024, 11, 2), date(2024, 12, 30), date(2024, 7, 1)]
        )
        due_out = datetime(day.year, day.month, day.day, tzinfo=UTC)
        due_out += timedelta(minutes=rng.randrange(3 * 1440))
        block, late = rng.randint(40, 600), rng.choice([rng.randint(-20, 30), rng.randint(0, 900)])
        later = late + rng.randint(-25, 40)
        times = [due_out + timedelta(minutes=m) for m in (0, late, block, block + later)]
        places = [origin, origin, destination, destination]
        local = [time.astimezone(zones[place]) for time, place in zip(times, places, strict=True)]
        if any(
            time.replace(fold=0).utcoffset() != time.replace(fold=1).utcoffset() for time in local
        ):
            continue  # A clock in the repeated hour does not say which of the two it means.
        row = dict(
            zip(["CRS_DEP_TIME", "DEP_TIME", "CRS_ARR_TIME", "ARR_TIME"], local, strict=True)
        )
        row = {name: f"{time:%H%M}" for name, time in row.items()}
        optional = {"DEP_DELAY": late, "ARR_DELAY": later, "CRS_ELAPSED_TIME": block}
        row |= {name: value if rng.random() < 0.5 else "" for name, value in optional.items()}
        key = {"CARRIER": "ZZ", "FL_NUM": number, "ORIGIN": origin, "DEST": destination}
        rows.append(key | row | {"FL_DATE": local[0].date(), "DISTANCE": block * 8, "CANCELLED": 0})
        truth[str(number)] = tuple(times)
    home.root.mkdir()
    load_frame(home, pd.DataFrame(rows))
    build_facts(home)
    found = in_work(
        home,
        """select flight_number, scheduled_departure_at, actual_departure_at, scheduled_arrival_at,
            actual_arrival_at
        from facts.fct_schedules join facts.fct_departures using (flight_id)
        join facts.fct_arrivals using (flight_id)""",
    )
    assert len(truth) > 2500
    assert {row.pop("flight_number"): tuple(row.values()) for row in found} == truth


@pytest.fixture(scope="module")
def parse():
    with connect() as con:
        yield lambda parser, text: scalar(
            con, f"select {parser('cell')} from (select {literal(text)} as cell)"
        )


@seeded
@given(
    st.times(), st.sampled_from(["{:%H%M}", "{:%-H%M}", "{:%-H%M}.0", "{:%H:%M}", "{:%-H:%M:00}"])
)
def test_every_spelling_of_a_clock(parse, time, spelling):
    assert parse(values.clock, spelling.format(time)) == time.hour * 100 + time.minute


@seeded
@given(
    st.datetimes(datetime(1990, 1, 1), datetime(2037, 1, 1), timezones=st.timezones()),  # noqa: DTZ001
    st.sampled_from("T "),
)
def test_an_instant_needs_its_offset_and_keeps_it(parse, instant, separator):
    assert parse(values.instant, instant.isoformat(separator)) == instant.astimezone(UTC)
    assert parse(values.instant, instant.replace(tzinfo=None).isoformat(separator)) is None


@seeded
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12))
def test_no_text_crashes_a_cell_parser(parse, text):
    for parser in values.number, values.whole, values.flag, values.instant, values.flight_number:
        parse(parser, text)
    clock = parse(values.clock, text)
    assert clock is None or clock % 100 < 60
    assert parse(values.tail_number, text) in (None, text.upper())


@seeded
@given(
    st.datetimes(datetime(2000, 1, 1), datetime(2037, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    st.integers(0, 20 * 1440),
    st.integers(1, 60),
    st.integers(1, 90),
    st.sampled_from(["", " NOSIG", " TEMPO 0200 FG", " RMK RWY17L 07055KT"]),
)
def test_a_metar_gives_back_what_it_was_written_from(made, wait, knots, hundreds, ending):
    text = f"METAR LTFM {made:%d%H%M}Z 030{knots:02d}KT {hundreds:02d}00 FEW030 27/18 Q1012{ending}"
    row = metar_text.decode(text, made + timedelta(minutes=wait))
    assert row["observed_at"] == made.replace(second=0, microsecond=0)
    assert (row["wind_speed_kt"], row["visibility_m"]) == (knots, hundreds * 100)


@seeded
@given(st.lists(st.text("0123456789/ KTSMQARVBCGP+-", max_size=9), max_size=8).map(" ".join))
def test_any_metar_is_decoded_or_set_aside(groups):
    row = metar_text.decode(f"LTFM 140850Z {groups}", datetime(2026, 7, 14, 9, tzinfo=UTC))
    assert row.get("problem") or row["station"] == "LTFM"

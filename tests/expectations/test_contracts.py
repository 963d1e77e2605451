"""Each contract of the real marts, on good rows and on planted bad ones."""

from dataclasses import replace

import pytest

from offblock.warehouse import declarations, tables
from offblock.warehouse.connection import connect
from offblock_expectations.data_docs import Site
from offblock_expectations.suites import contracts_of
from offblock_expectations.validation import validate

LABELS = declarations.mart("delay_labels")
FEATURES = declarations.mart("delay_features")


@pytest.fixture
def con():
    with connect() as con:
        for table in LABELS, FEATURES:
            tables.create(con, table)
        con.execute(
            """insert into marts.delay_labels by name
            select range as flight_id, range % 5 = 0 as is_late, 'actual_gate_time' as basis,
                '2024-03-01 12:00Z' as actual_departure_at, '2024-03-01 12:00Z' as known_at
            from range(200);
            insert into marts.delay_features by name
            select range as flight_id, '2024-03-01' as flight_date,
                '2024-03-01 10:00Z' as cutoff_at, '2024-03-01 10:00Z' as known_at
            from range(200)"""
        )
        yield con


def notable(con, table, docs=None):
    findings = validate(con, {table: f"from {table.qualified}"}, docs)
    assert {finding.contract for finding in findings} == set(contracts_of(table))
    return [finding for finding in findings if finding.status != "passed"]


def test_good_rows_pass_and_data_docs_are_built(con, tmp_path):
    assert notable(con, FEATURES) == []
    assert notable(con, LABELS, Site(tmp_path)) == []
    assert "delay_labels" in (tmp_path / "index.html").read_text()


@pytest.mark.parametrize(
    ("table", "change", "contract", "shown"),
    [
        (
            LABELS,
            "update {} set flight_id = 7 where flight_id = 8",
            "grain",
            "2 of 200 rows\nflight_id=7",
        ),
        (FEATURES, "update {} set cutoff_at = null where flight_id = 7", "grain", "flight_id=7"),
        (LABELS, "update {} set basis = 'take_off' where flight_id = 7", "grain", "take_off"),
        (LABELS, "update {} set basis = null where flight_id = 7", "label", "flight_id=7"),
        (
            LABELS,
            "update {} set known_at = '2024-03-01 11:59Z' where flight_id = 7",
            "label",
            "flight_id=7",
        ),
        (LABELS, "alter table {} alter is_late type integer using 2", "label", "is_late=2"),
        (
            FEATURES,
            "update {} set known_at = '2024-03-01 10:00:01Z' where flight_id = 7",
            "availability",
            "flight_id=7",
        ),
        (FEATURES, "alter table {} add column final_tail varchar", "availability", "final_tail"),
        (FEATURES, "alter table {} drop column wind_kt", "availability", "wind_kt"),
    ],
)
def test_bad_rows_fail_and_are_shown(con, table, change, contract, shown):
    con.execute(change.format(table.qualified))
    found = [f for f in notable(con, table) if f.contract == contract and f.status == "failed"]
    assert len(found) == 1
    assert found[0].blocks
    assert shown in found[0].detail


def test_a_feature_known_only_at_departure_fails_and_reaches_no_model(con):
    columns = [
        replace(c, known="departure") if c.name == "wind_kt" else c for c in FEATURES.columns
    ]
    leaky = replace(FEATURES, columns=tuple(columns))
    (finding,) = notable(con, leaky)
    assert (finding.contract, finding.status) == ("availability", "failed")
    assert "wind_kt" in finding.detail
    assert "wind_kt" not in leaky.model_inputs


def test_an_odd_label_rate_warns_and_does_not_block(con):
    con.execute("update marts.delay_labels set is_late = flight_id % 10 > 0")
    (finding,) = notable(con, LABELS)
    assert (finding.status, finding.blocks) == ("warned", False)
    assert finding.detail == "0.9"


def test_a_rule_that_cannot_run_is_a_crash_not_bad_data(con):
    con.execute("alter table marts.delay_labels drop column known_at")
    crashes = [finding for finding in notable(con, LABELS) if finding.contract == "label"]
    assert {(crash.status, crash.blocks) for crash in crashes} == {("crashed", True)}
    assert all("known_at" in crash.detail for crash in crashes)


def test_every_mart_states_its_grain_and_describes_its_columns():
    for table in declarations.marts():
        assert table.named("key"), table.name
        assert all(column.description for column in table.columns), table.name

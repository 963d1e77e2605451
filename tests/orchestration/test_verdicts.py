"""Rows that have passed their contracts are not validated again. Any others are."""

from dataclasses import replace

import pytest

from offblock.quality import verdicts
from offblock.warehouse import declarations, tables
from offblock.warehouse.connection import connect
from offblock_expectations import validation
from offblock_expectations.declarations import RowRule

LABELS = declarations.mart("delay_labels")


@pytest.fixture
def con():
    with connect() as con:
        tables.create(con, LABELS)
        con.execute(
            """insert into marts.delay_labels by name
            select range as flight_id, range % 5 = 0 as is_late, 'actual_gate_time' as basis,
                '2024-03-01 12:00Z' as actual_departure_at, '2024-03-01 12:00Z' as known_at
            from range(200)"""
        )
        yield con


@pytest.fixture
def check(home, con, monkeypatch):
    """Gives the statuses found, and whether Great Expectations ran."""
    monkeypatch.delenv("OFFBLOCK_CACHE")
    calls, validate = [], validation.validate
    monkeypatch.setattr(validation, "validate", lambda *given: calls.append(1) or validate(*given))

    def run(table=LABELS, where="true", docs=None):
        calls.clear()
        found = verdicts.validate(home, con, {table: f"from {table.qualified} where {where}"}, docs)
        return {finding.status for finding in found}, bool(calls)

    return run


def test_the_same_rows_or_none_pass_without_a_second_validation(check):
    assert check() == ({"passed"}, True)
    assert check() == check(where="false") == ({"passed"}, False)


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ("update {} set basis = 'take_off' where flight_id = 7", "failed"),
        ("insert into {0} from {0} limit 1", "failed"),
        ("alter table {} rename column basis to source", "crashed"),
        ("update {} set is_late = true", "warned"),
        ("drop table {}", "crashed"),
    ],
)
def test_a_change_to_rows_that_passed_is_found_every_time(check, con, change, status):
    check()
    con.execute(change.format(LABELS.qualified))
    assert status in check()[0]
    assert status in check()[0]


def test_a_new_rule_runs_on_rows_that_passed(check):
    check()
    stricter = replace(LABELS, rules=(RowRule("grain", "No id is 7", "flight_id = 7"),))
    assert "failed" in check(stricter)[0]


def test_data_docs_are_rendered_only_when_they_would_change(check, tmp_path):
    docs = tmp_path / "docs"
    check()
    assert check(docs=docs) == ({"passed"}, True)
    assert check(docs=docs) == ({"passed"}, False)
    assert check(where="is_late or flight_id < 0", docs=docs) == ({"passed"}, True)
    assert check(docs=docs) == ({"passed"}, True)
    assert (docs / "index.html").exists()


def test_data_docs_show_each_table_s_last_result_and_no_other(home, con, tmp_path):
    other, docs = declarations.mart("delay_cancellations"), tmp_path / "docs"
    tables.create(con, other)

    def pages(*these):
        verdicts.validate(home, con, {table: f"from {table.qualified}" for table in these}, docs)
        found = sorted(docs.glob("validations/**/*.html"))
        index = (docs / "index.html").read_text()
        assert all(path.parent.name in index for path in found)
        return [(path.relative_to(docs).parts[1], path, path.read_text()) for path in found]

    cancellations, labels = pages(other, LABELS)
    con.execute("update marts.delay_labels set basis = 'take_off' where flight_id = 7")
    same, failed = pages(other, LABELS)
    assert same == cancellations
    assert "take_off" in failed[2]
    assert "take_off" not in labels[2]
    assert [name for name, *_ in pages(LABELS)] == ["delay_labels"]
    assert "delay_cancellations" not in (docs / "index.html").read_text()

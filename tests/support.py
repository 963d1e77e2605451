"""Made-up data and shortcuts that many tests share."""

import io
import os
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from offblock.base import clock
from offblock.base.errors import OffblockError
from offblock.defs.launch import launch
from offblock.ingest import files
from offblock.products import facts
from offblock.warehouse.connection import connect, records
from offblock.warehouse.dbt import Parsed
from offblock.warehouse.run import Run

# Real data is not part of the project. docs/architecture.md says what this folder holds.
REAL_DATA = Path(os.environ.get("OFFBLOCK_REAL_DATA") or Path(__file__).parents[2] / "shared/data")


def real(name):
    """A real file that is not part of the project. The test is skipped where it is absent."""
    if not (REAL_DATA / name).exists():
        pytest.skip(f"the real data file {name} is not in {REAL_DATA}")
    return REAL_DATA / name


def utc(text):
    return clock.parse_as_of(text)


def load_text(home, text, kind="flights", name="file.csv", **options):
    path = home.root.parent / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return files.load(home, kind, path, **options)


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def load_frame(home, frame, kind="flights", **options):
    return load_text(home, frame.to_csv(index=False), kind, **options)


def night(home, as_of, *airports, job="nightly", select=(), say=lambda message: None, **config):
    """What `offblock run` does, with a failure raised as an error."""
    config |= {"as_of": as_of or "", "airports": list(airports)}
    launched = launch(home, job, config, select, say)
    if launched.failures:
        raise OffblockError(launched.failures[0])
    return launched


def build(home, as_of, *select):
    """What `offblock build` does."""
    return night(home, as_of, job="build", select=select)


def build_facts(home, as_of="2030-01-01"):
    with Run(home, utc(as_of)).writing("backtest") as run:
        facts.update(run)


def duplicate_a_row(monkeypatch, mart):
    """Break a mart's grain, each time that dbt has built it."""
    run = Parsed.run

    def faulty(project, home, *arguments):
        results = run(project, home, *arguments)
        if arguments[0][0] == "build" and any(result.node.name == mart for result in results):
            with connect(home.work_file) as con:
                con.execute(f"insert into marts.{mart} from marts.{mart} limit 1")
        return results

    monkeypatch.setattr(Parsed, "run", faulty)


def in_work(home, query):
    with connect(home.work_file) as con:
        return records(con, query)


def movements(
    days=40, aircraft=12, first=datetime(2024, 3, 1, tzinfo=UTC), airport="SEA", seed=0, spread=1
):
    """A small airport whose aircraft each arrive and leave again three times a day.

    A departure is late when its inbound leaves it too little time, and at random besides.
    """
    rng = np.random.default_rng(seed)
    others = ["LAX", "SFO", "DEN", "PHX", "ORD", "ANC"]
    rows = []
    for day in range(days):
        tails = rng.permutation(aircraft)
        for line in range(aircraft):
            for turn in range(3):
                due_in = first + timedelta(days=day, hours=15 + 4 * turn, minutes=13 * line)
                due_out = due_in + timedelta(minutes=45 + 10 * (line % 4))
                came_in = due_in + timedelta(
                    minutes=int(rng.exponential((14 + 8 * turn) * spread)) - 12
                )
                went_out = max(
                    due_out + timedelta(minutes=int(rng.exponential(5 + line % 3 * 4)) - 4),
                    came_in + timedelta(minutes=35),
                )
                shared = {
                    "airport": airport,
                    "carrier": ["AS", "DL"][line % 2],
                    "other_airport": others[(line + turn) % len(others)],
                    "gate": f"A{line}",
                    "tail_number": f"N{100 + tails[line] * 2 + line % 2}ZZ",
                    "aircraft_type": "B738",
                }
                for direction, number, due, actual in (
                    ("arrival", 2 * (3 * line + turn) + 101, due_in, came_in),
                    ("departure", 2 * (3 * line + turn) + 102, due_out, went_out),
                ):
                    times = {"scheduled_at": due, "actual_at": actual}
                    rows.append(shared | {"direction": direction, "flight_number": number} | times)
    return pd.DataFrame(rows)

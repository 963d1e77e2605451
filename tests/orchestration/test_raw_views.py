"""The views of the parsed records."""

import json

from offblock.products.core.task import TASK
from offblock.warehouse.connection import scalar
from offblock.warehouse.run import Run
from tests.support import load_frame, movements, utc


def test_a_tiny_first_file_does_not_make_duckdb_take_a_table_for_small(home):
    """It would then hold that table in memory in a join, and run out."""
    flights = movements(days=30)
    load_frame(home, flights[:2])
    load_frame(home, flights[2:])
    with Run(home, utc("2030-01-01")).writing("build") as run, run.connect() as con:
        TASK.read(run, con, ["raw.movements"])
        rows = scalar(con, "select count(*) from raw.movements")
        ((_, plan),) = con.execute("explain (format json) from raw.movements").fetchall()
    estimate = int(json.loads(plan)[0]["extra_info"]["Estimated Cardinality"])
    assert rows == len(flights)
    assert estimate > rows / 10

"""A simulated airline's bookings: tonight's scores, the repairs to its export, and the study."""

from datetime import datetime, timedelta

from offblock.cli.commands.load_factor import show_scores, study
from offblock.cli.commands.querying import show_query
from offblock.demo import Part
from offblock.home import Home
from offblock.warehouse.connection import scalar
from offblock.warehouse.published import open_published

HISTORY_DAYS = 300
TEST_DAYS = 60


def prepare(home: Home, as_of: datetime) -> None:
    from offblock.tasks.load_factor import simulator

    simulator.recent(as_of.date(), HISTORY_DAYS).load_into(home, is_dirty=True)


def show(home: Home) -> None:
    show_scores(home)
    print("\nRepairs to the export:")
    show_query(home, "select finding, row_count from marts.load_factor_data_quality order by all")
    print(f"\nThe models, tested blind on the last {TEST_DAYS} days:")
    with open_published(home) as con:
        last = scalar(con, "select max(departure_date) from marts.load_factor_labels")
    study(home, last - timedelta(TEST_DAYS - 1), last, seeds=2)


PART = Part(30, "Which flights 21 days out will fill? (simulated bookings)", prepare, show)

"""A simulated airline's bookings: tonight's scores, the repairs to its export, and the study."""

from datetime import datetime, timedelta

from offblock.base.home import Home
from offblock.cli.commands.querying import show_query
from offblock.cli.demo import Part
from offblock.console.output import print_frame
from offblock.products.load_factor.commands import show_scores

HISTORY_DAYS = 270
TEST_DAYS = 60


def prepare(home: Home, as_of: datetime) -> None:
    from offblock.products.load_factor import report
    from offblock.simulators import airline as simulator

    today = as_of.date()
    simulator.recent(today, HISTORY_DAYS).load_into(home, is_dirty=True)
    report.run_study(home, today - timedelta(TEST_DAYS), today - timedelta(1), seeds=2)


def show(home: Home) -> None:
    import pandas as pd

    from offblock.products.load_factor import report

    show_scores(home)
    print("\nFlights past their decision day, forecast again:")
    show_query(
        home,
        """select days_out, count(*) as flights, round(avg(expected_load), 3) as expected_load,
            round(avg(high_load - low_load), 3) as interval_width
        from marts.load_factor_reforecasts group by days_out order by days_out desc""",
    )
    print("\nRepairs to the export:")
    show_query(home, "select finding, row_count from marts.load_factor_data_quality order by all")
    folder = report.folder_in(home)
    print(f"\nTested blind on the last {TEST_DAYS} simulated days ({folder / 'index.html'}):")
    runs = pd.read_csv(folder / "experiments.csv").query("stage == 'test'")
    means = runs.groupby("model", as_index=False)[["log_loss", "brier", "pr_auc"]].mean()
    print_frame(means.sort_values("log_loss"), as_csv=False)


PART = Part(30, "Which flights 21 days out will fill? (simulated bookings)", prepare, show)

"""Replays San Francisco through its two real incidents: the shift of 17 June 2025, and the outage
of 20 July. Takes a home to fill, or to read if it has been replayed already."""

import sys
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from offblock.base.home import Home
from offblock.warehouse.published import open_published
from tests.benchmarks.replaying import replayed

SHIFT, OUTAGE = pd.Timestamp("2025-06-17"), pd.Timestamp("2025-07-20")


def main(folder):
    home = Home(Path(folder))
    loads = [("flights", "sfo-2025/movements.csv.gz")]
    alerts = replayed(home, "SFO", loads, date(2025, 6, 1), date(2025, 7, 24))
    for monitor, day in (("calibration", SHIFT), ("volume", OUTAGE)):
        after = alerts.day[(alerts.monitor == monitor) & (alerts.day >= day)].min()
        print(f"{monitor} alert {(after - day).days} days after {day:%d %B}")
    with open_published(home) as con:
        gaps = con.sql(
            """select flight_date, avg(probability) - avg(is_late::int) as gap
            from marts.delay_outcomes group by all order by all"""
        ).df()
    gaps = gaps.set_index("flight_date").gap[SHIFT : OUTAGE - pd.Timedelta(days=1)]
    print(
        "Mean prediction less the observed rate:",
        *(f"{d:%m-%d} {g:+.3f}," for d, g in gaps.items()),
    )
    print(f"Within 0.05 after {(gaps.index[gaps.abs() <= 0.05][0] - SHIFT).days} days")
    later = gaps[SHIFT + pd.Timedelta(days=7) :]
    print(
        f"From day 7 to the outage: mean {later.mean():+.3f}, "
        f"within 0.05 on {(later.abs() <= 0.05).sum()} of {len(later)} days"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(sys.argv[1] if len(sys.argv) > 1 else scratch)

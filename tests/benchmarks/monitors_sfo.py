"""Replays San Francisco through its two real incidents: the shift of 17 June 2025, and the outage
of 20 July. Takes a home to fill, or to read if it has been replayed already."""

import sys
import time
from datetime import date
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import pandas as pd

from offblock import replay
from offblock.home import Home
from offblock.sources import files
from offblock.warehouse.published import open_published
from tests.support import REAL_DATA

SHIFT, OUTAGE = pd.Timestamp("2025-06-17"), pd.Timestamp("2025-07-20")


def replayed(home, airport, loads, first, last):
    """Fill the home unless that is done, and print the alerts. Returns them."""
    if not home.published_file.exists():
        for kind, name in loads:
            files.load(home, kind, REAL_DATA / name)
        cpu, nights = time.process_time(), []
        for night in replay.replay(home, (airport,), replay.times(home, (airport,), first, last)):
            nights.append(night)
            print(f"{night.as_of:%Y-%m-%d} {night.seconds:.1f} s", file=sys.stderr)
        print(
            f"{len(nights)} nights: {mean(n.seconds for n in nights):.1f} s a night (target 10), "
            f"{mean(n.seconds for n in nights if not n.has_trained):.1f} s without training, "
            f"{(time.process_time() - cpu) / len(nights):.1f} s of CPU a night"
        )
    with open_published(home) as con:
        alerts = con.sql(
            "select *, raised_at::date as day from marts.alerts order by raised_at"
        ).df()
    for alert in alerts.itertuples():
        print(
            f"{alert.day:%Y-%m-%d} to {str(alert.resolved_at)[:10]}", alert.monitor, alert.message
        )
    return alerts


def main(folder):
    home = Home(Path(folder))
    loads = [("flights", "sfo-2025/movements.csv.gz")]
    alerts = replayed(home, "SFO", loads, date(2025, 6, 1), date(2025, 7, 24))
    for monitor, day, target in (("calibration", SHIFT, 3), ("volume", OUTAGE, 1)):
        after = alerts.day[(alerts.monitor == monitor) & (alerts.day >= day)].min()
        print(f"{monitor} alert {(after - day).days} days after {day:%d %B} (target {target})")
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
    print(f"Within 0.05 after {(gaps.index[gaps.abs() <= 0.05][0] - SHIFT).days} days (target 7)")
    later = gaps[SHIFT + pd.Timedelta(days=7) :]
    print(
        f"From day 7 to the outage: mean {later.mean():+.3f}, "
        f"within 0.05 on {(later.abs() <= 0.05).sum()} of {len(later)} days"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(sys.argv[1] if len(sys.argv) > 1 else scratch)

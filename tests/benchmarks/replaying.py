"""Replays real files night by night, for the benchmarks of the monitors."""

import sys
import time
from statistics import mean

from offblock.ingest import files
from offblock.warehouse.published import open_published
from offblock.workflows import replay
from tests.support import REAL_DATA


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
            f"{len(nights)} nights: {mean(n.seconds for n in nights):.1f} s a night, "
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

"""Evidently's default drift test, day by day. It runs in an environment of its own.

Reads rows of `case`, `day`, `value` and `is_tested`, and writes `case`, `day` and `is_alerting`.
"""

import os
import sys

import pandas as pd

REFERENCE = pd.Timedelta(days=42)


def main(source, target):
    os.environ["DO_NOT_TRACK"] = "1"
    from evidently.legacy.calculations.stattests.registry import get_stattest
    from evidently.legacy.core import ColumnType

    verdicts, kind = [], ColumnType.Numerical
    for case, rows in pd.read_parquet(source).groupby("case"):
        for day, today in rows[rows.is_tested].groupby("day").value:
            before = rows.value[(rows.day < day) & (rows.day >= day - REFERENCE)]
            result = get_stattest(before, today, kind, None)(before, today, kind, None)
            verdicts.append((case, day, bool(result.drifted)))
    pd.DataFrame(verdicts, columns=["case", "day", "is_alerting"]).to_parquet(target)


if __name__ == "__main__":
    main(*sys.argv[1:])

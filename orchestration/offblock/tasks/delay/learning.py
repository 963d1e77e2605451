"""The delay models' rows and recipes, the same for the nightly job and the backtest."""

import pandas as pd

from offblock import declarations
from offblock.tasks.delay.scope import Airport
from offblock.warehouse.connection import Connection, scalar
from offblock_ml.examples import Examples, as_days
from offblock_ml.hybrid import Hybrid
from offblock_ml.ladder import Ladder
from offblock_ml.selection import Lineup

BASELINE = "ladder"


def lineup(airport: Airport) -> Lineup:
    return Lineup({BASELINE: Ladder, "hybrid": Hybrid}, BASELINE, holdout_days=21)


def has_features(con: Connection, airport: Airport) -> bool:
    query = "select count(*) from marts.delay_features where airport = ?"
    return bool(scalar(con, query, airport.iata))


def inputs(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[declarations.mart("delay_features").model_inputs]


def examples(con: Connection, airport: Airport) -> Examples:
    rows = con.execute(
        """select features.*, labels.is_late, labels.delay_minutes
        from marts.delay_features as features join marts.delay_labels as labels using (flight_id)
        where features.airport = ? order by flight_id, cutoff_at""",
        [airport.iata],
    ).df()
    return Examples(inputs(rows), rows.is_late.to_numpy(bool), as_days(rows.flight_date))

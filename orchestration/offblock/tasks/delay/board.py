"""Scores the departures from now to the end of tomorrow, and logs what changed."""

from collections.abc import Sequence

import pandas as pd

from offblock import declarations
from offblock.models.training import champion
from offblock.records import predictions
from offblock.run import Run
from offblock.tasks.delay import learning
from offblock.tasks.delay.scope import TASK, Airport
from offblock.warehouse import issued, tables
from offblock.warehouse.connection import Connection


def predict(run: Run, con: Connection, chosen: Sequence[Airport]) -> pd.DataFrame:
    """The board's rows, from the features in `con` whose cutoff is the as-of time."""
    columns = declarations.mart("delay_board").column_names
    boards = []
    for airport in chosen:
        rows = con.execute(
            """select features.* from marts.delay_features as features
            join control.delay_airports using (airport)
            where airport = ? and cutoff_at = ?
                and scheduled_departure_at >= cutoff_at and scheduled_departure_at < board_ends_at
            order by scheduled_departure_at, flight_id""",
            [airport.iata, run.as_of],
        ).df()
        if len(rows):
            model = champion(run, TASK, airport.scope)
            rows = rows.assign(
                predicted_at=run.as_of,
                probability=model.probability(rows),
                ladder_probability=model.probability_by(learning.BASELINE, rows),
                model=model.version.recipe if model.version.training_rows else "prior",
                model_version=model.version.version,
                last_load_id=run.last_load_id,
            )
            boards.append(rows.reindex(columns=columns))
    return pd.concat(boards, ignore_index=True) if boards else pd.DataFrame(columns=columns)


def issue(run: Run, con: Connection, rows: pd.DataFrame) -> None:
    """Write the board, and record each prediction that differs from the flight's last."""
    tables.write(con, "marts.delay_board", rows)
    issued.sync(run.home, con, TASK, "marts.delay_predictions")
    changed = con.execute(
        """select board.* from marts.delay_board as board
        anti join (
            from marts.delay_predictions semi join marts.delay_board using (flight_id)
            qualify issue_id = max(issue_id) over (partition by flight_id)
        ) as latest using (flight_id, scheduled_departure_at, probability, model_version)
        order by scheduled_departure_at, flight_id"""
    ).df()
    if len(changed):
        predictions.issue(run.home, TASK, run.as_of, changed)
        issued.sync(run.home, con, TASK, "marts.delay_predictions")


def describe(rows: pd.DataFrame) -> str:
    groups = rows.groupby(["airport", "model", "is_simulated"]).size()
    return " ".join(
        f"{count:,} {'simulated ' if is_simulated else ''}departures from {airport}, by {model}."
        for (airport, model, is_simulated), count in groups.items()
    )

"""What `offblock.connect()` returns. Each method imports its libraries only when it is called."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Self

from offblock.api.model import Model
from offblock.base.errors import OffblockError
from offblock.base.home import Home

if TYPE_CHECKING:
    import pandas as pd

    from offblock.warehouse.connection import Connection


class Client:
    """A home, for reading. Each call sees the newest published version.

    Within a `with` block, all queries and training frames see one version.
    """

    def __init__(self, home: str | os.PathLike[str] | None = None) -> None:
        self.home = Home.locate() if home is None else Home.at(home)
        self._pinned: Connection | None = None
        if not self.home.root.is_dir():
            raise OffblockError(
                f"There is no home at {self.home.root}. Name the folder that OFFBLOCK_HOME did "
                'when the data was loaded. The demo\'s is `offblock.connect("~/.offblock-demo")`.'
            )

    def __repr__(self) -> str:
        return f"offblock.connect({str(self.home.root)!r})"

    def __enter__(self) -> Self:
        from offblock.warehouse.published import open_published

        self.close()
        self._pinned = open_published(self.home)
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the version that a `with` block holds. Otherwise nothing is open."""
        if self._pinned:
            self._pinned.close()
        self._pinned = None

    def sql(
        self,
        query: str,
        parameters: Sequence[Any] | Mapping[str, Any] | None = None,
        **frames: "pd.DataFrame",
    ) -> "pd.DataFrame":
        """Query the marts, read-only, in DuckDB's SQL. Instants come back in UTC.

        `parameters` fill each `?` or `$name`. Each of `frames` can be read as a table of its name.
        """
        import pandas as pd

        from offblock.warehouse import readonly

        with self._reading() as con:
            for name, frame in frames.items():
                con.register(name, frame)
            try:
                result = readonly.run(con, query, parameters)
                return pd.DataFrame() if result is None else result.df()
            finally:
                for name in frames:
                    con.unregister(name)

    def board(self, airport: str | None = None) -> "pd.DataFrame":
        """The current rows of `marts.delay_board`, in order of airport and departure."""
        from offblock.base import airports, settings

        code = airports.find(airport).iata if airport and airport != settings.ALL else None
        rows = self.sql(
            """from marts.delay_board where airport = coalesce(?, airport)
            order by airport, scheduled_departure_at, flight_id""",
            [code],
        )
        if code and rows.empty:
            raise OffblockError(
                f"{code} has no board. `offblock run --airport {code}` forecasts it, once its "
                "flights are loaded."
            )
        return rows

    def load_factor_scores(self) -> "pd.DataFrame":
        """The score that stands for each leg: its newest revision, unless that withdrew it."""
        from offblock.products.load_factor.scope import SCORES, STANDING_REVISION

        return self.sql(
            f"from marts.{SCORES} {STANDING_REVISION} order by departure_date, flight_no, leg_id"
        )

    def champion(self, task: str, scope: str | None = None) -> Model:
        """The model in use. `scope`, such as an airport, is needed if the task has several."""
        from offblock.api import champions

        return champions.load(self.home, task, scope)

    def training_frame(
        self,
        task: str,
        *,
        label: str | None = None,
        where: str | None = None,
        simulated: bool | None = None,
    ) -> "tuple[pd.DataFrame, pd.Series[Any]]":
        """`(X, y)` in order of date. `X` has only the inputs that were known at each row's cutoff.

        The index holds the subject's id, `cutoff_at` and the subject's date. `label` names another
        column of the task's labels to learn. `where` is SQL on the feature mart's columns.
        Simulated rows are given only if there are no real ones, or if `simulated` asks for them.
        """
        from offblock.api import training

        with self._reading() as con:
            return training.frame(self.home, con, task, label, where, simulated)

    def features(
        self, task: str, requests: "pd.DataFrame", *, audits: int = 2, wait_seconds: float = 120
    ) -> "pd.DataFrame":
        """A task's inputs for your own subjects, from only what was known at each `cutoff_at`.

        `requests` has the subject's id (`flight_id` or `leg_id`) and `cutoff_at`, as columns or in
        its index. The result is laid out as a training frame's `X`, in the order asked for.
        The rows of `audits` cutoffs are built again without any later fact, and must be the same.
        This uses the private warehouse, so it waits up to `wait_seconds` for a run to finish.
        """
        from offblock.api import point_in_time

        return point_in_time.build(self.home, task, requests, audits, wait_seconds)

    @contextmanager
    def _reading(self) -> "Iterator[Connection]":
        import duckdb

        from offblock.warehouse.published import open_published

        con = self._pinned or open_published(self.home)
        try:
            yield con
        except duckdb.Error as error:
            raise OffblockError(str(error)) from None
        finally:
            if con is not self._pinned:
                con.close()

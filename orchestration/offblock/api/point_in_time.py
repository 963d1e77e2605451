"""Features for a user's own subjects and cutoffs, by the SQL that makes the training rows."""

import logging
import warnings
from datetime import datetime

import numpy as np
import pandas as pd

from offblock.base import clock
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.products import facts, frames
from offblock.products.frames import Frames
from offblock.quality.differences import differences
from offblock.warehouse import reference
from offblock.warehouse.connection import Connection, literal
from offblock.warehouse.project import CORE
from offblock.warehouse.run import Run
from offblock.warehouse.sandbox import Sandbox, sandbox

# Requests are built so many at a time, in order of cutoff, so that memory stays flat.
BATCH_ROWS = 100_000
log = logging.getLogger("offblock")


def build(
    home: Home, task: str, requests: pd.DataFrame, audits: int, wait_seconds: float
) -> pd.DataFrame:
    own = frames.of(task)
    asked = _checked(requests, own.subject)
    with Run(home, clock.now(), say=log.info).writing("features", wait_seconds) as run:
        facts.update(run, own.facts_of)
        with run.connect() as con:
            con.register("asked", asked)
            unknown = con.execute(
                f"select {own.subject} from asked anti join ({own.subjects}) using ({own.subject})"
            ).fetchall()
            if own.facts_of == CORE:
                _add_holidays(con)
        found = None if unknown else _build(run, own, asked, audits)
    if found is None:
        raise OffblockError(
            f"{len(unknown):,} of the requests have a {own.subject} that is not loaded, such as "
            f"{unknown[0][0]}. Take the ids from the marts."
        )
    places = found.index.droplevel(-1).get_indexer(pd.MultiIndex.from_frame(asked))
    if left_out := int((places < 0).sum()):
        warnings.warn(
            f"{left_out:,} of {len(asked):,} requests are left out. At their cutoff they were not "
            f"yet scheduled, were cancelled, or were too late for a {own.task} forecast.",
            stacklevel=3,
        )
    return found.iloc[places[places >= 0]]


def _checked(requests: pd.DataFrame, subject: str) -> pd.DataFrame:
    """The distinct requests, with whole ids and with cutoffs in UTC."""
    keys = [subject, "cutoff_at"]
    given = pd.DataFrame(requests)
    given = given.reset_index([k for k in keys if k in given.index.names and k not in given])
    if not set(keys) <= set(given.columns) or given.empty:
        raise OffblockError(f"The requests need rows, with the columns {subject} and cutoff_at.")
    if given[keys].isna().any(axis=None):
        raise OffblockError(f"Some requests have no {subject} or no cutoff_at. Drop them first.")
    if not pd.api.types.is_integer_dtype(given[subject]):
        raise OffblockError(
            f"{subject} is {given[subject].dtype}, and must be whole numbers as the marts give "
            "them. A float cannot hold an id exactly."
        )
    cutoffs = _instants(given.cutoff_at)
    if cutoffs.max() > clock.now() + clock.SLACK:
        raise OffblockError(
            f"The cutoff {clock.iso(cutoffs.max())} has not come yet, so what will be known by "
            "then is not on record."
        )
    asked = pd.DataFrame(
        {subject: given[subject].astype("int64").array, "cutoff_at": cutoffs.array}
    )
    return asked.drop_duplicates(ignore_index=True)


def _instants(cutoffs: pd.Series) -> pd.Series:
    """The cutoffs in UTC.

    One with no zone is refused: a local time taken for UTC could let in hours of the future.
    """
    if not isinstance(cutoffs.dtype, pd.DatetimeTZDtype):
        try:
            instants = {each: pd.Timestamp(each) for each in cutoffs.unique()}
        except (TypeError, ValueError) as error:
            raise OffblockError(f"cutoff_at holds something that is no time: {error}") from None
        if not all(each.tzinfo for each in instants.values()):
            raise OffblockError(
                "cutoff_at needs a time zone. Write it like 2015-08-20T09:00:00Z, or use "
                "`.dt.tz_localize(ZONE)`."
            )
        cutoffs = cutoffs.map({each: at.tz_convert("UTC") for each, at in instants.items()})
    return cutoffs.dt.tz_convert("UTC").dt.as_unit("us")


def _add_holidays(con: Connection) -> None:
    """Add the holidays of each request's country. A run adds only those of its own airports."""
    query = """select distinct country from facts.fct_schedules
        semi join asked using (flight_id) join reference.airports on origin = iata"""
    for (country,) in con.execute(query).fetchall():
        reference.add_holidays(con, country)


def _build(run: Run, own: Frames, asked: pd.DataFrame, audits: int) -> pd.DataFrame:
    features, parts = own.features(run.home), []
    asked = asked.sort_values("cutoff_at")
    # Only a cutoff with facts after it can show a leak, and the last is built without them anyway.
    earlier = asked.cutoff_at.unique()[:-1]
    audited = {earlier[i] for i in np.random.default_rng(0).permutation(len(earlier))[:audits]}
    with sandbox(run) as box:
        builder = _Builder(box, own)
        for start in range(0, len(asked), BATCH_ROWS):
            batch = asked.iloc[start : start + BATCH_ROWS]
            run.say(f"{own.task}: building {len(batch):,} rows of features")
            builder.build(batch)
            parts.append(own.inputs(box.con, features, f"from {features.relation}"))
            builder.audit(batch, sorted(audited & set(batch.cutoff_at)))
    return pd.concat(parts)


class _Builder:
    def __init__(self, box: Sandbox, own: Frames) -> None:
        self.box, self.con, self.own = box, box.con, own
        self.marts = [
            table
            for table in box.project.feature_marts(own.task)
            if table.requests == own.mart.requests
        ]

    def build(self, asked: pd.DataFrame) -> None:
        """Build the marts in a database that holds no fact from after the last of the cutoffs."""
        own, requests = self.own, f"features.{self.own.mart.requests}"
        self.box.travel(asked.cutoff_at.max().to_pydatetime())
        self.con.register("asked", asked)
        self.con.execute(
            f"""create or replace table {requests} as
            from ({own.subjects}) join asked using ({own.subject})"""
        )
        self.box.build(*(table.qualified for table in self.marts), given=[requests])
        # The nightly job never asks before a schedule is out, so the SQL need not mind that case.
        self.con.execute(f"delete from {own.mart.qualified} where known_at > cutoff_at")

    def audit(self, asked: pd.DataFrame, cutoffs: list[datetime]) -> None:
        """Raise unless the rows just built for these cutoffs need no fact that came after them."""
        for table in self.marts if cutoffs else ():
            self.con.execute(f"create or replace table full_{table.name} as from {table.qualified}")
        for cutoff in cutoffs:
            self.build(asked[asked.cutoff_at == cutoff])
            for table in self.marts:
                full = f"(from full_{table.name} where cutoff_at = {literal(cutoff)})"
                sides = {"the full history": full, "the cutoff": table.qualified}
                if found := differences(self.con, table, sides):
                    raise OffblockError(
                        f"{table.file or table.qualified} failed the leak audit, so no features "
                        f"are given. At {clock.iso(cutoff)}, {found[0]}"
                    )

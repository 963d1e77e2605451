"""One request to a page: its query string, and one version of the published database."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urlencode

from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.requests import Request

from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.records.ledger import is_bookings_only
from offblock.warehouse.connection import Connection, records

Row = dict[str, Any]


class NotFoundError(OffblockError):
    """The address names something that is not published."""


class NotReadyError(OffblockError):
    """The question is sound, but nothing is published that could answer it."""


class Question(BaseModel):
    """A page's query string."""

    model_config = ConfigDict(str_strip_whitespace=True, str_max_length=200, frozen=True)


Q = TypeVar("Q", bound=Question)


@dataclass(frozen=True)
class Visit:
    home: Home
    request: Request
    con: Connection
    now: datetime

    def rows(self, query: str, *parameters: object) -> list[Row]:
        return records(self.con, query, *parameters)

    @cached_property
    def builds(self) -> dict[str, Row]:
        return {row["task"]: row for row in self.rows("from builds order by task != 'core', task")}

    @property
    def is_bookings_only(self) -> bool:
        return is_bookings_only({task: row["status"] for task, row in self.builds.items()})

    @property
    def given(self) -> dict[str, str]:
        """The query's parameters, without the empty fields that a form also sends."""
        return {name: value for name, value in self.request.query_params.items() if value.strip()}

    def ask(self, question: type[Q]) -> Q:
        try:
            return question.model_validate(self.given)
        except ValidationError as error:
            faults = (
                f"The `{fault['loc'][0]}` is missing."
                if fault["type"] == "missing"
                else f"Fix `{fault['loc'][0]}`. {fault['msg']}."
                for fault in error.errors()
            )
            raise OffblockError(" ".join(faults)) from None

    def link(self, path: str = "", **changes: object) -> str:
        """This address with some parameters changed. None drops one."""
        values = {name: value for name, value in (self.given | changes).items() if value}
        return f"{path or self.request.url.path}?{urlencode(values)}".rstrip("?")

    def why_empty(self, task: str, otherwise: str) -> str:
        build = self.builds.get(task)
        return str(build["note"]) if build and build["status"] == "skipped" else otherwise

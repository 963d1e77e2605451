"""What `offblock status` shows. Each module here has `lines(home, as_of)`.

`as_of` is None unless the user gave one. No module may depend on the published file being there.
"""

from dataclasses import dataclass
from datetime import datetime

from offblock.base.discovery import discover
from offblock.base.home import Home


@dataclass(frozen=True)
class Line:
    subject: str
    state: str
    detail: str
    is_problem: bool = False


def report(home: Home, as_of: datetime | None) -> list[Line]:
    return [line for lines in discover(__name__, "lines") for line in lines(home, as_of)]

"""What each table of the work file was built from, and so whether it is up to date."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime

from offblock.base import code_version
from offblock.warehouse import tables
from offblock.warehouse.connection import Connection, scalar
from offblock.warehouse.nodes import STALE_DAYS, Node
from offblock.warehouse.project import Project


@dataclass(frozen=True)
class Built:
    """A row of `control.versions`."""

    code: str = ""
    version: str = ""
    row_count: int | None = None


def read(con: Connection) -> defaultdict[str, Built]:
    rows = con.execute("select name, code, version, row_count from control.versions").fetchall()
    return defaultdict(Built, {name: Built(*rest) for name, *rest in rows})


def record(con: Connection, built: Mapping[str, Built]) -> None:
    con.execute("delete from control.versions where name in ?", [["", *built]])
    tables.append(con, "control.versions", [{"name": n, **asdict(b)} for n, b in built.items()])


def invalidate(con: Connection, names: Collection[str]) -> None:
    con.execute("update control.versions set version = '' where name in ?", [["", *names]])


def expected(
    con: Connection, project: Project, nodes: Collection[Node], as_of: datetime
) -> dict[str, str]:
    """The version that each node has once they are all built from the other tables as they are."""
    built, names = read(con), {node.qualified for node in nodes}
    found = {"control.run": str(as_of.timestamp()), STALE_DAYS: ""}

    def version(name: str) -> str:
        if name not in found:
            node = project.nodes.get(name)
            if node and (name in names or not node.is_stored):
                found[name] = code_version.digest(node.code, *map(version, sorted(node.parents)))
            elif name.startswith("control."):
                found[name] = str(scalar(con, f"select sum(hash(t)) from {name} as t"))
            else:
                found[name] = built[name].version
        return found[name]

    return {name: version(name) for name in names}

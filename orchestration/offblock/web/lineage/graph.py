"""The whole project's lineage. It depends on the code alone, so it is traced once and cached."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

from offblock.base import code_version, store
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.warehouse import declarations

Graph = dict[str, list[str]]
"""Each `schema.table.column` that SQL makes, with the columns that it reads directly."""


def path(home: Home) -> Path:
    code = [file.read_text(encoding="utf-8") for file in sorted(Path(__file__).parent.glob("*.py"))]
    return home.cache / f"lineage-{code_version.of_dbt_files()}-{code_version.digest(*code)}.json"


def trace(home: Home) -> Graph:
    from offblock.warehouse import dbt
    from offblock.warehouse.project import read_own
    from offblock.web.lineage import inputs, sql

    project = read_own(dbt.own(home))
    compiled = project.compiled(project.nodes.values())
    columns = {name: table.column_names for name, table in declarations.tables().items()}
    graph: Graph = {}
    counts, declared = set[str](), declarations.tables().values()
    types = {f"{t.qualified}.{c.name}": c.data_type for t in declared for c in t.columns}
    for name, node in project.nodes.items():
        stored = {parent: columns[parent] for parent in node.parents}
        made = sql.outputs(compiled[name], stored, counts, types)
        columns[name] = list(made)
        for column, own in made.items():
            graph[f"{name}.{column}"] = sorted(inputs.shown(own))
            if all(each.is_weak for each in own):
                counts.add(f"{name}.{column}")
    return graph


class Tracer:
    """Traces in a process of its own, so that dbt neither slows the pages nor stays in memory."""

    def __init__(self, home: Home) -> None:
        self._home, self._path = home, path(home)
        self._graph: Graph | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def graph(self) -> Graph | None:
        """The lineage, or None while it is being traced, which the first call starts."""
        with self._lock:
            has_ended = self._process is not None and self._process.poll() is not None
            if self._graph is None and self._path.exists():
                self._graph = store.read_json(self._path)["columns"]
            elif self._graph is None and has_ended:
                raise OffblockError(
                    "The lineage could not be traced. The output of `offblock serve` says why. "
                    "Start it again to retry."
                )
            elif self._graph is None and self._process is None:
                environment = os.environ | {"OFFBLOCK_CACHE": str(self._home.cache)}
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__], env=environment, start_new_session=True
                )
            return self._graph

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.wait()


def _main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # So that scratch folders are removed.
    # In a home of its own, dbt cannot get in the way of a run.
    with TemporaryDirectory() as folder:
        scratch = Home(Path(folder))
        store.write_json(path(scratch), {"columns": trace(scratch)})


if __name__ == "__main__":
    _main()

"""`demo`."""

import shlex
import sys

import typer

from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.cli.commands.running import run_job
from offblock.console.output import advise, progress

app = typer.Typer()
MARKER = "demo.json"


@app.command()
def demo() -> None:
    """Run the whole platform on embedded data, in ~/.offblock-demo unless OFFBLOCK_HOME is set."""
    from offblock.base import clock, store
    from offblock.base.discovery import discover
    from offblock.records import loads

    home = Home.locate(default="~/.offblock-demo")
    _start_afresh(home)
    as_of = clock.parse_as_of(None)
    parts = sorted(discover("offblock.cli.demo", "PART"), key=lambda part: part.order)
    with progress() as say:
        try:
            for part in parts:
                say(f"preparing: {part.title}")
                part.prepare(home, as_of)
        finally:
            store.write_json(home.root / MARKER, {"last_load_id": loads.last_id(home)})
    run_job(home, "nightly", clock.iso(as_of), [code for part in parts for code in part.airports])
    for part in parts:
        print(f"\n{part.title}\n{'=' * len(part.title)}")
        part.show(home)
    advise(
        f"\nNext: export OFFBLOCK_HOME={shlex.quote(str(home.root))}\n"
        f"then `{sys.argv[0]} ui` for the lineage, `serve` for the pages, or `sql QUERY`."
    )


def _start_afresh(home: Home) -> None:
    """Clear what an earlier demo made, and nothing that a user put there."""
    from offblock.base import store
    from offblock.records import loads, lock, pulls
    from offblock.warehouse import work

    marker = home.root / MARKER
    is_empty = not any(path.is_file() and path.name != ".lock" for path in home.records.rglob("*"))
    is_demo = (
        marker.exists()
        and loads.last_id(home) <= store.read_json(marker)["last_load_id"]
        and not pulls.root(home, is_simulated=False).exists()
    )
    if not (is_empty or is_demo):
        raise OffblockError(
            f"{home.root} holds your own records, and the demo would mix simulated data into "
            "them. Point OFFBLOCK_HOME at an empty folder."
        )
    with lock.writer(home, "offblock demo", wait_seconds=0):
        work.discard(home)
        for folder in (home.records, home.published, home.warehouse / "parsed"):
            store.remove(folder)

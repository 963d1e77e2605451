"""`demo`."""

import shlex
import sys

import typer

from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.console.output import advise, progress

app = typer.Typer()
MARKER = "demo.json"


@app.command()
def demo() -> None:
    """Run the whole platform on embedded data, in ~/.offblock-demo unless OFFBLOCK_HOME is set."""
    from offblock.base import clock, store
    from offblock.cli.demo import answers, history
    from offblock.defs.launch import launch
    from offblock.records import loads

    home = Home.locate(default="~/.offblock-demo")
    _start_afresh(home)
    if not home.settings_file.exists():
        home.settings_file.write_text(history.SETTINGS, encoding="utf-8")
    with progress() as say:
        say("loading New York's flights and weather of 2013, and a simulated airline's bookings")
        try:
            history.load(home)
        finally:
            store.write_json(home.root / MARKER, {"last_load_id": loads.last_id(home)})
        history.replay(home, say)
        say("the nightly job: building, checking, auditing, training, scoring and publishing")
        config = {"as_of": clock.iso(history.AS_OF), "airports": [history.AIRPORT]}
        if failures := launch(home, "nightly", config).failures:
            raise OffblockError("\n".join(failures))
    answers.show(home)
    advise(
        f"\nNext: export OFFBLOCK_HOME={shlex.quote(str(home.root))}\n"
        f"then `{sys.argv[0]} serve` for the pages, `ui` for the lineage, or `sql QUERY`."
    )


def _start_afresh(home: Home) -> None:
    """Clear what an earlier demo made, and nothing that a user put there."""
    from offblock.base import store
    from offblock.records import ledger, loads, lock, pulls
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
        for folder in (
            home.records,
            home.published,
            home.warehouse / "parsed",
            ledger.folder(home),
        ):
            store.remove(folder)

"""`ui` and `worker`."""

import os
from typing import Annotated

import typer

from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.console.output import advise

app = typer.Typer()


@app.command()
def ui(port: Annotated[int, typer.Option(help="Port on 127.0.0.1.")] = 3000) -> None:
    """Dagster's UI, with the lineage and run history. Schedules run while it is up."""
    from offblock.defs.instance import DEFINITIONS, become

    home = Home.locate()
    advise(f"Starting Dagster at http://127.0.0.1:{port} on {home.root}. Ctrl-C stops it.")
    options = ["--host", "127.0.0.1", "--port", str(port), "--log-level", "warning"]
    become(home, "dagster", "dev", "-m", DEFINITIONS, *options)


@app.command()
def worker() -> None:
    """Run steps for a home that has `[cluster]` enabled, one at a time, until stopped."""
    from offblock.base.cluster import is_enabled
    from offblock.defs.instance import become

    home = Home.locate()
    if not is_enabled(home):
        raise OffblockError(f"Set `enabled = true` under `[cluster]` in {home.settings_file}.")
    options = ["--concurrency", "1", "--hostname", f"{os.getpid()}@%h", "--loglevel", "warning"]
    become(home, "celery", "--app", "offblock.defs.cluster", "worker", *options)

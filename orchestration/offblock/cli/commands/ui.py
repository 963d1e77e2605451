"""`ui` and `worker`."""

import os
from typing import Annotated

import typer

from offblock.cli.output import advise
from offblock.errors import OffblockError
from offblock.home import Home

app = typer.Typer()


@app.command()
def ui(port: Annotated[int, typer.Option(help="Port on 127.0.0.1.")] = 3000) -> None:
    """Dagster's UI, with the lineage and run history. Schedules run while it is up."""
    from offblock.graph.instance import DEFINITIONS, become

    home = Home.locate()
    advise(f"Starting Dagster at http://127.0.0.1:{port} on {home.root}. Ctrl-C stops it.")
    options = ["--host", "127.0.0.1", "--port", str(port), "--log-level", "warning"]
    become(home, "dagster", "dev", "-m", DEFINITIONS, *options)


@app.command()
def worker() -> None:
    """Run steps for a home that has `[cluster]` enabled, one at a time, until stopped."""
    from offblock.cluster.config import is_enabled
    from offblock.graph.instance import become

    home = Home.locate()
    if not is_enabled(home):
        raise OffblockError(f"Set `enabled = true` under `[cluster]` in {home.settings_file}.")
    options = ["--concurrency", "1", "--hostname", f"{os.getpid()}@%h", "--loglevel", "warning"]
    become(home, "celery", "--app", "offblock.cluster.worker", "worker", *options)

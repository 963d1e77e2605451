"""`ui`."""

import os
import signal
import sys
from typing import Annotated

import typer

from offblock.cli.output import advise
from offblock.home import Home

app = typer.Typer()


@app.command()
def ui(port: Annotated[int, typer.Option(help="Port on 127.0.0.1.")] = 3000) -> None:
    """Dagster's UI, with the lineage and run history. Schedules run while it is up."""
    from offblock.graph import instance
    from offblock.warehouse import dbt

    home = Home.locate()
    advise(f"Starting Dagster at http://127.0.0.1:{port} on {home.root}. Ctrl-C stops it.")
    dbt.manifest(home)
    folder = instance.prepare(home)
    os.chdir(folder)
    os.environ.update(OFFBLOCK_HOME=str(home.root), DAGSTER_HOME=str(folder))
    # Started in the background, a process inherits an ignored SIGINT. Dagster would then ignore
    # SIGTERM too.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    dagster = [sys.executable, "-m", "dagster", "dev", "-m", "offblock.graph.definitions"]
    options = ["--host", "127.0.0.1", "--port", str(port), "--log-level", "warning"]
    os.execv(sys.executable, [*dagster, *options])

"""`serve`."""

import contextlib
import os
import socket
from typing import Annotated

import typer

from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.console.output import advise

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="Port on 127.0.0.1. 0 takes a free one.")
    ] = 8000,
) -> None:
    """The pages and their JSON: the board, load factor, booking time, models and data."""
    import uvicorn

    from offblock.web.app import create

    home = Home.locate()
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise OffblockError(f"Port {port} cannot be used ({cause}). Try another --port.") from None
    with listener, contextlib.suppress(KeyboardInterrupt):
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        advise(f"Serving {home.root} at {address} until Ctrl-C.")
        if not home.published_file.exists():
            advise("Nothing is published there yet. The pages fill when a run publishes.")
        uvicorn.Server(uvicorn.Config(create(home), log_level="warning")).run([listener])

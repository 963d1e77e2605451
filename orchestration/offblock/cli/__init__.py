"""The `offblock` command. Modules under `commands` import their libraries only when called."""

import atexit
import gc
import sys

import typer

from offblock.base.discovery import discover
from offblock.base.errors import OUT_OF_SPACE, OffblockError, is_out_of_space
from offblock.cli.groups import ByJob


def _commands(name: str) -> list[typer.Typer]:
    """The platform's own, then those of each product."""
    shared = discover("offblock.cli.commands", name)
    return [*shared, *discover("offblock.products", name, "commands")]


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="An airline data platform whose forecasts use only what was known at the time. Its "
        "data lives in OFFBLOCK_HOME, or ~/.offblock. Start with `offblock demo`.",
        cls=ByJob,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for commands in _commands("app"):
        app.add_typer(commands)
    backtest = typer.Typer(
        help="Score the models on later days than they trained on.", no_args_is_help=True
    )
    for commands in _commands("backtest"):
        backtest.add_typer(commands)
    app.add_typer(backtest, name="backtest")
    return app


def main(arguments: list[str] | None = None) -> None:
    # Importing dbt, Dagster and Great Expectations makes millions of objects that all stay alive.
    # Looking for garbage among them costs seconds, both while running and on the way out.
    gc.set_threshold(200_000, 50, 100)
    atexit.register(gc.freeze)
    try:
        build_app()(arguments, prog_name="offblock")
    except Exception as error:
        if is_out_of_space(error):
            print(f"Error: {OUT_OF_SPACE}", file=sys.stderr)
        elif isinstance(error, OffblockError | OSError):
            print(f"Error: {error}", file=sys.stderr)
        else:
            raise
        sys.exit(1)

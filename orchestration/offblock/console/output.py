"""How commands talk. Results go to standard output; progress and advice to standard error."""

import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

from offblock.base.errors import OffblockError
from offblock.base.store import atomically
from offblock.base.text import write_csv
from offblock.console import tables

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDEST = 100
SLOW_SECONDS = 3
# Progress that starts so stays on the screen.
WARNING = "Warning: "
# Progress in this form is shown before the messages that follow it.
STEP = "[{}/{}]"
CHART_FORMATS = ("png", "svg", "pdf")


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]], as_csv: bool) -> None:
    if as_csv:
        write_csv(sys.stdout, columns, rows)
        return
    sys.stdout.writelines(f"{line}\n" for line in tables.lay_out(columns, list(rows), _width()))


def print_frame(frame: Any, as_csv: bool) -> None:
    cells = frame.astype(object).where(frame.notna(), None)
    print_table(list(frame.columns), cells.itertuples(index=False), as_csv)


def save_frame(frame: Any, path: Path) -> None:
    """Write a command's `--out` file, whole or not at all."""
    with atomically(path) as scratch:
        frame.to_parquet(scratch, index=False)
    advise(f"Wrote {len(frame):,} rows to {path}.")


def advise(message: str) -> None:
    sys.stdout.flush()
    print(message, file=sys.stderr)


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Yield a function that shows what is under way, beside the time taken so far.

    A terminal gets a spinner, and a line for each stage that was slow. A log gets every stage.
    """
    step = ""

    def say(message: str) -> None:
        nonlocal step
        if re.fullmatch(r"\[\d+/\d+\]", message):
            step = f"{message} "
        else:
            show(message if message.startswith(WARNING) else step + message)

    with _spinner() if sys.stderr.isatty() else _log() as show:
        yield say


@contextmanager
def _log() -> Iterator[Callable[[str], None]]:
    """Print each message with the time so far, but none that names a single table."""
    started = time.monotonic()

    def show(message: str) -> None:
        if not re.search(r": (building|sending) \w+$", message):
            advise(f"{timedelta(seconds=int(time.monotonic() - started))} {message}")

    yield show


@contextmanager
def _spinner() -> Iterator[Callable[[str], None]]:
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    # Dagster points standard error at its own logs while a step runs, which would stop the spinner.
    terminal = os.fdopen(os.dup(sys.stderr.fileno()), "w", encoding=sys.stderr.encoding)
    console = Console(file=terminal, markup=False, highlight=False, emoji=False)
    since = time.monotonic()

    def show(message: str) -> None:
        nonlocal since
        if message.startswith(WARNING):
            console.print(message)
            return
        if (seconds := time.monotonic() - since) >= SLOW_SECONDS:
            console.print(f"{duration(seconds):>11}  {bar.tasks[0].description}")
        since = time.monotonic()
        bar.update(task, description=message)

    with (
        terminal,
        Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar,
    ):
        task = bar.add_task("starting", total=None)
        yield show
        show("")


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    return "{} min {} s".format(*divmod(round(seconds), 60))


def _width() -> int:
    return min(shutil.get_terminal_size().columns, WIDEST) if sys.stdout.isatty() else WIDEST


def save_chart(figure: "Figure", path: Path) -> None:
    if (kind := path.suffix[1:].lower()) not in CHART_FORMATS:
        raise OffblockError(f"End the chart's name in .png, .svg or .pdf, not {path.name!r}.")
    with atomically(path) as scratch:
        figure.savefig(scratch, format=kind, dpi=150)
    advise(f"Saved the chart as {path}.")

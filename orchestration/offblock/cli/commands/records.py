"""`verify` and `rewind`."""

from pathlib import Path
from typing import Annotated

import typer

from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.console.output import advise

app = typer.Typer()


@app.command()
def verify(
    folder: Annotated[
        Path | None, typer.Argument(help="A home or a backup: the folder that holds `records`.")
    ] = None,
) -> None:
    """Read every record, and compare its checksum. It changes nothing."""
    from offblock.records.verification import verify as verify_records

    home = Home(folder.resolve()) if folder else Home.locate()
    if not home.records.is_dir() and home.root.name == "records":
        home = Home(home.root.parent)
    if not home.records.is_dir():
        raise OffblockError(f"{home.root} has no folder `records`.")
    verdicts = list(verify_records(home))
    for each in (each for each in verdicts if each.fault):
        print(each.fault if each.matters else f"{each.path} is damaged, but it is retracted.")
    if count := sum(bool(each.fault) and each.matters for each in verdicts):
        raise OffblockError(f"{count:,} of {len(verdicts):,} records are damaged or missing.")
    print(f"{sum(not each.fault for each in verdicts):,} records in {home.records} are sound.")


@app.command()
def rewind() -> None:
    """Recover from a run under a wrong clock, by setting aside what is dated in the future."""
    from offblock.workflows.rewinding import rewind as rewind_home

    if count := rewind_home(Home.locate()):
        print(f"{count:,} records dated in the future are set aside. None is deleted.")
    else:
        print("No record is dated in the future.")
    advise("Next: `offblock run`.")

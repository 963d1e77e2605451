"""`status`."""

import typer

from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.console.options import AsOf, Csv
from offblock.console.output import print_table

app = typer.Typer()


@app.command()
def status(as_of: AsOf = None, csv: Csv = False) -> None:
    """Show freshness, checks and alerts. Exits non-zero after a failed or missed run."""
    from offblock.base import clock
    from offblock.workflows import health

    home = Home.locate()
    lines = health.report(home, clock.parse_as_of(as_of) if as_of else None)
    print_table(
        ["subject", "state", "detail"], ([x.subject, x.state, x.detail] for x in lines), csv
    )
    if problems := [line.subject for line in lines if line.is_problem]:
        raise OffblockError(f"Needs attention: {', '.join(problems)}.")

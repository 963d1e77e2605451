"""`status`."""

import typer

from offblock.cli.options import AsOf, Csv
from offblock.cli.output import print_table
from offblock.errors import OffblockError
from offblock.home import Home

app = typer.Typer()


@app.command()
def status(as_of: AsOf = None, csv: Csv = False) -> None:
    """Show freshness, checks and alerts. Exits non-zero after a failed or missed run."""
    from offblock import clock, health

    home = Home.locate()
    lines = health.report(home, clock.parse_as_of(as_of) if as_of else None)
    print_table(
        ["subject", "state", "detail"], ([x.subject, x.state, x.detail] for x in lines), csv
    )
    if problems := [line.subject for line in lines if line.is_problem]:
        raise OffblockError(f"Needs attention: {', '.join(problems)}.")

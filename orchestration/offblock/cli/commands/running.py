"""`run`, `build` and `audit`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.console.options import Airports, AsOf, Csv
from offblock.console.output import advise, print_table, progress

app = typer.Typer()


@app.command()
def run(airport: Airports = None, as_of: AsOf = None) -> None:
    """The nightly job: build, check, train, score and publish."""
    run_job(Home.locate(), "run", as_of, airport or ())
    advise("Next: `offblock board`, `offblock sql QUERY`, `offblock status` or `offblock ui`.")


@app.command()
def build(airport: Airports = None, as_of: AsOf = None) -> None:
    """Build, check and publish the marts, with no training."""
    run_job(Home.locate(), "build", as_of, airport or ())
    advise('Next: `offblock sql "select * from marts.flights limit 5"`, or `offblock run`.')


def run_job(home: Home, command: str, as_of: str | None, airports: Sequence[str]) -> None:
    """Run the job and say how each task did. Raises unless all are published or skipped."""
    with progress() as say:
        from offblock.defs.launch import launch

        entry = launch(home, command, as_of, airports, say)
    print(f"As of {entry.as_of}:")
    for task, result in entry.tasks.items():
        print(f"  {task}: {result['status']}. {result['note']}".rstrip().replace("\n", "\n    "))
        for finding in entry.findings.get(task, []):
            if finding["status"] == "warned":
                example = finding["detail"].partition("\n")[0]
                print(f"    Warning, marts.{finding['mart']}: {finding['rule']}. Found {example}")
    if entry.failures:
        raise OffblockError(
            f"{', '.join(entry.failures)} failed, and the last good version stays published. "
            "Fix the cause above (`offblock loads` retracts a bad file), then run again."
        )
    if degraded := [task for task, v in entry.tasks.items() if v["status"] == "degraded"]:
        advise(f"{', '.join(degraded)} is published but incomplete, for the reason above.")
        raise typer.Exit(3)


@app.command()
def audit(
    cutoffs: Annotated[int, typer.Option(min=1, help="How many cutoffs to travel back to.")] = 6,
    airport: Airports = None,
    csv: Csv = False,
) -> None:
    """The leak audit: rebuild features from only what was known, and require the same values."""
    from offblock.workflows.audit import audit_home

    with progress() as say:
        findings = audit_home(Home.locate(), airport or (), cutoffs, say)
    print_table(
        ["mart", "status", "detail"],
        ([f.mart, f.status, f.detail.partition("\n")[0]] for f in findings),
        csv,
    )
    if failed := [finding for finding in findings if finding.blocks]:
        raise OffblockError("\n".join(map(str, failed)))

"""`run`, `build`, `rescore`, `dbt` and `audit`."""

import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.console import tables
from offblock.console.options import DAY, Airports, AsOf, Csv
from offblock.console.output import WIDEST, advise, duration, print_table, progress

if TYPE_CHECKING:
    from offblock.records.ledger import Entry

app = typer.Typer()


Select = Annotated[
    list[str] | None,
    typer.Option(
        "--select",
        "-s",
        metavar="NAME",
        help="Do only this: a task such as delay, or an asset such as marts/flights. A + before it "
        "adds what it reads, and after it what reads it. May be repeated.",
    ),
]
FullRefresh = Annotated[
    bool, typer.Option("--full-refresh", help="Rebuild growing tables whole, even if up to date.")
]


def _day(name: str, text: str) -> Any:
    return typer.Option(name, formats=DAY, metavar="DATE", help=text)


@app.command()
def run(
    airport: Airports = None,
    as_of: AsOf = None,
    select: Select = None,
    full_refresh: FullRefresh = False,
) -> None:
    """The nightly job: build, check, train, score and publish."""
    home = Home.locate()
    run_job(home, "nightly", as_of, airport or (), select or (), full_refresh=full_refresh)
    first = "bookings actions`, `offblock bookings scores" if _is_bookings_only(home) else "board"
    advise(f"Next: `offblock {first}`, `offblock sql QUERY`, `offblock status` or `offblock ui`.")


@app.command()
def build(
    airport: Airports = None,
    as_of: AsOf = None,
    select: Select = None,
    full_refresh: FullRefresh = False,
    first: Annotated[datetime | None, _day("--from", "Backfill: the first day to rebuild.")] = None,
    last: Annotated[datetime | None, _day("--to", "Backfill: the last day to rebuild.")] = None,
) -> None:
    """Build, check and publish the marts, with no training."""
    days = {
        name: f"{day:%Y-%m-%d}" for name, day in (("first_day", first), ("last_day", last)) if day
    }
    home, codes = Home.locate(), airport or ()
    run_job(home, "build", as_of, codes, select or (), full_refresh=full_refresh, **days)
    mart = "load_factor_curves" if _is_bookings_only(home) else "flights"
    advise(f'Next: `offblock sql "select * from marts.{mart} limit 5"`, or `offblock run`.')


def _is_bookings_only(home: Home) -> bool:
    from offblock.records import ledger

    return ledger.is_bookings_only(
        {task: own.status for task, own in ledger.standing(home).items()}
    )


def run_job(
    home: Home,
    job: str,
    as_of: str | None,
    codes: Sequence[str],
    select: Sequence[str] = (),
    **options: object,
) -> None:
    """Run the job and say how each task did. Raises unless all are published or skipped."""
    from offblock.base import clock, settings
    from offblock.records import predictions

    if job == "nightly" and as_of:
        predictions.require_may_issue(home, clock.parse_as_of(as_of))
    instant = clock.iso(clock.parse_as_of(as_of)) if as_of else ""
    config = {"as_of": instant, "airports": list(map(settings.airport_code, codes)), **options}
    started = time.monotonic()
    with progress() as say:
        from offblock.defs.launch import launch

        launched = launch(home, job, config, select, say)

    results = launched.entry.tasks if launched.entry else {}
    if launched.entry and results:
        _show_seconds(launched.entry, time.monotonic() - started)
        _show(launched.entry)
    elif launched.made:
        print(f"Made {', '.join(launched.made)}.")
        advise("Nothing was published. For that, select a whole task, or add published/TASK.")
    elif not launched.failures:
        print("Nothing was made: the task has no data.")
    if failed := [task for task, result in results.items() if result.status == "failed"]:
        raise OffblockError(
            f"{', '.join(failed)} failed, and the last good version stays published. "
            "Fix the cause above (`offblock loads` retracts a bad file), then run again."
        )
    if launched.failures:
        raise OffblockError("\n".join(launched.failures))
    if degraded := [task for task, result in results.items() if result.status == "degraded"]:
        advise(f"{', '.join(degraded)} is published but incomplete, for the reason above.")
        raise typer.Exit(3)


def _show_seconds(entry: "Entry", total: float) -> None:
    """A row for each task that had data. The airports' trainings are added up."""
    took = {task: defaultdict[str, float](float) for task in entry.seconds if task}
    for task, own in took.items():
        for step, seconds in entry.seconds[task].items():
            own[step.partition("_")[0]] += seconds
    took = {task: own for task, own in took.items() if own.keys() - {"read", "build"}}
    steps = max(map(list, took.values()), key=len, default=[])
    steps += sorted({step for own in took.values() for step in own} - set(steps))
    rows = [
        [
            task,
            *(f"{own[step]:.1f}" if step in own else "" for step in steps),
            f"{sum(own.values()):.1f}",
        ]
        for task, own in took.items()
    ]
    if rows:
        advise("\n".join(["", *tables.lay_out(["seconds", *steps, "all"], rows, WIDEST)]))
    rest = duration(total - sum(sum(own.values()) for own in took.values()))
    advise(f"It took {duration(total)}, with {rest} for starting, tidying and delivering.\n")


def _show(entry: "Entry") -> None:
    print(f"As of {entry.as_of}:")
    for task, result in entry.tasks.items():
        print(f"  {task}: {result.status}. {result.note}".rstrip().replace("\n", "\n    "))
        for finding in result.findings:
            if finding["status"] == "warned":
                example = ": ".join(finding["detail"].splitlines()[:2])
                print(f"    Warning, {finding['mart']}: {finding['rule']}. Found {example}")
    for task, result in entry.standing.items():
        if result.status == "failed" and result != entry.tasks.get(task) and result.as_of:
            print(f"  {task} still stands as failed, since {result.as_of}. See `offblock status`.")


@app.command()
def rescore(as_of: AsOf = None) -> None:
    """Refresh the board with what is known now, without training."""
    from offblock.base import clock

    instant = clock.iso(clock.parse_as_of(as_of)) if as_of else ""
    with progress() as say:
        from offblock.defs import launch

        note = launch.rescore(Home.locate(), instant, say)
    print(note)
    advise("Next: `offblock board`.")


@app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    add_help_option=False,
)
def dbt(context: typer.Context) -> None:
    """Plain dbt, on a development copy of the warehouse: `offblock dbt run -s flights`."""
    from offblock.workflows import development

    raise typer.Exit(development.invoke(Home.locate(), context.args or ["--help"], advise))


@app.command()
def audit(
    cutoffs: Annotated[int, typer.Option(min=1, help="How many cutoffs to travel back to.")] = 6,
    airport: Airports = None,
    csv: Csv = False,
) -> None:
    """The leak audit: rebuild features from only what was known, and require the same values."""
    from offblock.workflows.audit import audit_home
    from offblock_expectations.findings import failure_of

    with progress() as say:
        findings = audit_home(Home.locate(), airport or (), cutoffs, say)
    print_table(
        ["mart", "status", "detail"],
        ([f.mart, f.status, f.detail.partition("\n")[0]] for f in findings),
        csv,
    )
    if failure := failure_of(findings):
        raise OffblockError(failure)

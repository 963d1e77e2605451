"""`board`, `outlook` and `review`, and the backtests of the delay models and the outlook."""

from datetime import datetime
from typing import Annotated, Literal

import typer

from offblock.base.home import Home
from offblock.console.options import DAY, Airports, Csv, FirstDay, LastDay, Out
from offblock.console.output import advise, print_frame, progress, save_frame

app = typer.Typer()
backtest = typer.Typer()


@app.command()
def board(
    airport: Airports = None,
    search: Annotated[
        str,
        typer.Option("--search", "-q", metavar="TEXT", help="A flight, airline or destination."),
    ] = "",
    hours: Annotated[
        int | None, typer.Option(min=1, max=72, help="Only those due within so many hours.")
    ] = None,
    sort: Annotated[
        Literal["time", "risk"] | None,
        typer.Option(help="The order. Default: time, or risk with --limit."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Show only this many, the riskiest first.")
    ] = None,
    csv: Csv = False,
) -> None:
    """Departures to the end of tomorrow that have not left, with their risks."""
    from offblock.products.delay.printed_board import show_board

    show_board(Home.locate(), airport or [], limit, csv, search, hours, sort)


@app.command()
def outlook(
    airport: Airports = None,
    by_hour: Annotated[bool, typer.Option("--by-hour", help="A row for each hour.")] = False,
    csv: Csv = False,
) -> None:
    """How many departures will be late or cancelled, today and tomorrow."""
    from offblock.products.delay.printed_days import show_outlook

    show_outlook(Home.locate(), airport or [], by_hour, csv)


@app.command()
def review(
    airport: Annotated[
        str | None, typer.Option(metavar="IATA", help="The airport. Default: the busiest.")
    ] = None,
    day: Annotated[
        datetime | None,
        typer.Option("--date", formats=DAY, metavar="DATE", help="A local day. Default: the last."),
    ] = None,
    csv: Annotated[bool, typer.Option("--csv", help="Print only the hours, as CSV.")] = False,
) -> None:
    """A past day against its outlook, and where its minutes of delay came from."""
    from offblock.products.delay.printed_days import show_review

    show_review(Home.locate(), airport, day.date() if day else None, csv)


@backtest.command("outlook")
def backtest_outlook(
    airport: Annotated[str, typer.Option(metavar="IATA", help="The airport, or `all`.")],
    first: FirstDay,
    last: LastDay,
    out: Out = None,
    csv: Csv = False,
) -> None:
    """Each morning's count of late departures, and its range, against what happened."""
    from offblock.base import clock
    from offblock.products.delay.backtest_outlook import mornings, scores
    from offblock.warehouse.run import Run

    with progress() as say, Run(Home.locate(), clock.now(), say=say).writing("backtest") as run:
        days = mornings(run, airport, first.date(), last.date())
    print_frame(scores(days), csv)
    advise(
        "The range is meant to hold on 80% of days. The errors are in late departures a day, of "
        "the outlook and of the mean of the seven days before."
        + " The flights are simulated."
        * bool(days.is_simulated.any())
    )
    if out:
        save_frame(days, out)


@backtest.command("delay")
def backtest_delay(
    airport: Annotated[str, typer.Option(metavar="IATA", help="The airport, or `all`.")],
    first: FirstDay,
    last: LastDay,
    outcome: Annotated[
        Literal["departure", "arrival", "cancellation"], typer.Option(help="What to forecast.")
    ] = "departure",
    out: Out = None,
    brief: Annotated[bool, typer.Option("--brief", help="Print only the scores.")] = False,
    csv: Csv = False,
) -> None:
    """Delays or cancellations at 24 hours, 6 hours, 2 hours and 30 minutes ahead."""
    from offblock.base import clock
    from offblock.lifecycle.models.recipes import explained
    from offblock.products.delay.backtest import backtest as run_backtest
    from offblock.products.delay.backtest import evidence_tables
    from offblock.warehouse.run import Run
    from offblock_ml.delay.evidence import scores

    with progress() as say:
        with Run(Home.locate(), clock.now(), say=say).writing("backtest") as run:
            result = run_backtest(
                run, airport, first.date(), last.date(), outcome, not (brief or csv)
            )
        tables = evidence_tables(result, say)
    simulated = " The flights are simulated." if result.scope.is_simulated else ""
    advise(explained(f"The champion is {result.choice.recipe}. {result.choice.reason}{simulated}"))
    print_frame(scores(result.predictions), csv)
    for title, table in tables.items():
        print(f"\n{title}")
        print_frame(table, as_csv=False)
    if out:
        save_frame(result.predictions, out)

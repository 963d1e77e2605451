"""`predict`, `study` and `backtest booking-time`."""

import re
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Annotated

import typer

from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.console.options import DAY, Csv, FirstDay, LastDay, Out
from offblock.console.output import (
    advise,
    print_frame,
    print_table,
    progress,
    save_chart,
    save_frame,
)

app = typer.Typer()
backtest = typer.Typer()


@app.command()
def predict(
    carrier: str,
    origin: str,
    destination: str,
    day: Annotated[datetime, typer.Argument(formats=DAY, metavar="DATE")],
    departure: Annotated[str, typer.Argument(metavar="TIME", help="At the origin, as 17:30.")],
    choices: Annotated[int, typer.Option(min=0, help="How many better choices to list.")] = 5,
    csv: Csv = False,
) -> None:
    """The chance that a flight arrives late, as known at booking, and the better choices.

    For example: offblock predict B6 JFK LAX 2027-07-16 17:30
    """
    flight = carrier, origin, destination, day.date(), _clock(departure)
    show_prediction(Home.locate(), flight, choices, csv)


def show_prediction(
    home: Home, flight: tuple[str, str, str, date, time], choices: int = 5, csv: bool = False
) -> None:
    from offblock.products.booking_time.predict import predict as answer_for
    from offblock.warehouse.published import open_published

    with open_published(home) as con:
        answer = answer_for(con, *flight)
    _, origin, destination, day, _ = flight
    print_table(
        ["choice", "carrier", "flight_number", "route", "date", "time", "probability"]
        + ["notes"] * csv,
        (
            [
                "asked" if option is answer.flight else "better",
                *(option.carrier, option.flight_number, f"{origin}-{destination}".upper()),
                *(day, f"{option.departure:%H:%M}", option.probability),
            ]
            + [" ".join(answer.notes) if option is answer.flight else ""] * csv
            for option in [answer.flight, *answer.better[:choices]]
        ),
        csv,
    )
    advise(
        f"The chance of arriving 15 minutes or more late is {answer.flight.probability:.0%}. "
        f"{answer.comparison}"
    )
    for note in answer.notes:
        advise(note)


def _clock(text: str) -> time:
    if not (found := re.fullmatch(r"([01]?\d|2[0-3]):?([0-5]\d)(:00)?", text.strip())):
        raise OffblockError(f"{text!r} is not a time of day. Write it like 07:05 or 17:30.")
    return time(int(found[1]), int(found[2]))


@backtest.command("booking-time")
def backtest_booking_time(
    first: FirstDay,
    last: LastDay,
    embargo_days: Annotated[
        int | None,
        typer.Option(
            help="Outcomes are known only up to so many days before a flight. "
            "Default: the setting, which starts as BTS's publication lag."
        ),
    ] = None,
    out: Out = None,
    csv: Csv = False,
) -> None:
    """The booking-time champion against the plain logistic regression, forward in time."""
    with progress() as say:
        from offblock.base import clock
        from offblock.products.booking_time.backtest import backtest as test
        from offblock.warehouse.run import Run

        with Run(Home.locate(), clock.now(), say=say).writing("backtest") as run:
            found = test(run, first.date(), last.date(), embargo_days)
    print_frame(found.results, csv)
    advise(found.note)
    if out:
        save_frame(found.predictions, out)


@app.command()
def study(
    part: Annotated[
        str, typer.Argument(help="splits, cutoffs, significance or learners.")
    ] = "splits",
    first: Annotated[
        datetime | None,
        typer.Option("--from", formats=DAY, metavar="DATE", help="Default: a year before --to."),
    ] = None,
    last: Annotated[
        datetime | None,
        typer.Option("--to", formats=DAY, metavar="DATE", help="Default: the last day learned."),
    ] = None,
    chart: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Save the ROC and cutoff curves.")
    ] = None,
    csv: Csv = False,
) -> None:
    """Study the plain booking-time model: a random 60/40 split beside a split by date."""
    if part not in ("splits", "cutoffs", "significance", "learners"):
        raise OffblockError(f"{part!r} is none of splits, cutoffs, significance and learners.")
    from offblock.products.booking_time import learning
    from offblock.warehouse.connection import scalar
    from offblock.warehouse.published import open_published
    from offblock_ml.booking_time.study import splits
    from offblock_ml.booking_time.study import study as study_of

    with progress() as say:
        with open_published(Home.locate()) as con:
            newest = "select max(flight_date) from marts.booking_time_labels"
            end = last.date() if last else scalar(con, newest) or date.max
            start = first.date() if first else end - timedelta(365)
            examples = learning.plain_examples(con, start, end)
        if not splits(examples):
            raise OffblockError(
                f"{len(examples):,} flights with a known arrival are too few to split. Load BTS "
                "flights and run `offblock build`, or widen --from and --to."
            )
        say(f"studying {len(examples):,} flights, {examples.days.min()} to {examples.days.max()}")
        found = study_of(examples)
        if part == "learners":
            from offblock_ml.booking_time.learners import compare

            table = compare(examples)
        else:
            table = getattr(found, part)
    print_frame(table, csv)
    if chart:
        from offblock.products.booking_time import charts

        save_chart(charts.study(found.splits, found.cutoffs), chart)

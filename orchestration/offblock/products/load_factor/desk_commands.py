"""The `bookings` commands of an analyst's day: scores, actions, overrides and the review."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.console.options import DAY, Csv, Dates, Encoding
from offblock.console.output import advise, print_table

bookings = typer.Typer(
    help="Load-factor scores, today's actions, overrides and a simulator.", no_args_is_help=True
)
overrides = typer.Typer()
bookings.add_typer(overrides, name="overrides")

IN_THE_MARTS = "Commands and pages show it now; the marts and the hand-off, after `offblock run`."


class Action(StrEnum):
    close = "close"
    keep_open = "keep-open"
    fare_change = "fare-change"


class Part(StrEnum):
    summary = "summary"
    routes = "routes"
    overrides = "overrides"


def _departing(text: str) -> Any:
    return typer.Option("--date", formats=DAY, metavar="DATE", help=text)


def _print(rows: Sequence[Mapping[str, Any]], columns: Sequence[str], csv: bool) -> None:
    """A table for reading leaves out the columns that are empty."""
    shown = [name for name in columns if csv or any(row[name] is not None for row in rows)]
    if shown:
        print_table(shown, ([row[name] for name in shown] for row in rows), csv)


@bookings.command()
def scores(
    departing: Annotated[datetime | None, _departing("Default: the last date scored.")] = None,
    csv: Csv = False,
) -> None:
    """The newest decision-day score of each flight on one departure date, the fullest first."""
    show_scores(Home.locate(), departing.date() if departing else None, csv)


def show_scores(home: Home, day: date | None = None, csv: bool = False) -> None:
    from offblock.products.load_factor.actions import desk
    from offblock.products.load_factor.overrides import scores as scored
    from offblock.products.load_factor.overrides import with_newest
    from offblock.products.load_factor.scope import SCORES, STANDING_REVISION
    from offblock.warehouse.connection import records, scalar

    brief = """departure_date flight_no route bookings capacity probability should_close close_class
        close_through_class close_gain override expected_load low_load high_load pickup_probability
        model revision note is_simulated"""
    with desk(home) as con:
        latest = f"""select arg_max(departure_date, (issue_id, departure_date))
            from {SCORES} where probability is not null"""
        rows = records(
            con,
            f"""from {scored()} where departure_date = ? {STANDING_REVISION}
            order by probability desc, flight_no, route""",
            day or scalar(con, latest),
        )
        columns = con.sql(f"from {with_newest(SCORES)}").columns
        if not csv:
            columns = [name for name in brief.split() if name in columns]
        if not csv and all(row["is_by_rule"] for row in rows):
            columns.remove("pickup_probability")
        note = scalar(con, "select note from marts.builds where task = 'load_factor'")
    _print(rows, columns, csv)
    if not rows:
        advise(f"No flight on {day} has a score." if day else note or "`offblock run` scores them.")


@bookings.command()
def actions(
    departing: Annotated[datetime | None, _departing("Only this departure date.")] = None,
    search: Annotated[str, typer.Option(help="A flight, route, city or market.")] = "",
    limit: Annotated[int | None, typer.Option(min=1, help="Show only the first so many.")] = None,
    csv: Csv = False,
) -> None:
    """What to close or reopen today, with the most at stake first."""
    show_actions(Home.locate(), departing.date() if departing else None, search, limit, csv)


def show_actions(
    home: Home,
    day: date | None = None,
    search: str = "",
    limit: int | None = None,
    csv: bool = False,
) -> None:
    from offblock.base import clock
    from offblock.pages.formats import count
    from offblock.products.load_factor.actions import chosen, desk, ranked, summary
    from offblock.products.load_factor.scope import ACTIONS, DECISIONS
    from offblock.warehouse import declarations
    from offblock.warehouse.connection import records, scalar

    brief = """rank departure_date flight_no route action fare_class through_class revenue_gain
        probability override reason"""
    with desk(home) as con:
        rows = chosen(ranked(con), search, day)
        legs = scalar(con, f"select count(*) from {DECISIONS}")
        builds = records(con, "from marts.builds where task = 'load_factor'")
    shown = rows[:limit]
    if not csv:
        money = ({"revenue_gain": r["revenue_gain"] and round(r["revenue_gain"])} for r in shown)
        shown = [row | own for row, own in zip(shown, money, strict=True)]
    _print(shown, declarations.mart(ACTIONS).column_names if csv else brief.split(), csv)
    if not (builds and builds[0]["scores_as_of_at"]):
        advise("No flight has been scored. `offblock load bookings`, then `offblock run`.")
        return
    as_of = clock.iso(builds[0]["scores_as_of_at"])
    simulated = "simulated " * any(row["is_simulated"] for row in rows)
    advise(f"As of {as_of}, of {count(legs, f'{simulated}leg')} on sale: {summary(rows)}")
    advise("Flights that reach their decision day today are in `offblock bookings scores`.")


@bookings.command()
def override(
    departing: Annotated[datetime, typer.Argument(formats=DAY, metavar="DATE")],
    flight_no: str,
    action: Annotated[Action, typer.Option(help="What was done. To reopen is to keep open.")],
    route: Annotated[str | None, typer.Option(help="The leg, if the number has several.")] = None,
    note: Annotated[str, typer.Option(help="Why, and by whom.")] = "",
) -> None:
    """Record an analyst's decision or fare action. A flight's newest one stands."""
    from offblock.products.load_factor.actions import desk
    from offblock.products.load_factor.overrides import Wanted, record

    home, day = Home.locate(), departing.date()
    with desk(home) as con:
        entries = record(home, con, [Wanted(day, flight_no, route, action.value, note)])
    for entry in entries:
        print(f"Override {entry['override_id']}: {action} {entry['flight_no']} on {day}.")
    advise(IN_THE_MARTS if entries else "That override stands already.")


@overrides.callback(invoke_without_command=True)
def list_overrides(
    context: typer.Context,
    departing: Annotated[datetime | None, _departing("Only this departure date.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Also those replaced or withdrawn.")
    ] = False,
    csv: Csv = False,
) -> None:
    """List the overrides that stand, or import or withdraw some."""
    if context.invoked_subcommand:
        return
    from offblock.products.load_factor.actions import desk
    from offblock.warehouse.connection import records

    columns = ["override_id", "departure_date", "flight_no", "route", "action", "note"]
    columns += ["recorded_at", *["is_standing", "withdrawn_at"] * everything]
    with desk(Home.locate()) as con:
        rows = records(
            con,
            """from load_factor_overrides
            where (is_standing or $1) and coalesce(departure_date = $2, true) order by 1""",
            everything,
            departing.date() if departing else None,
        )
    _print(rows, columns, csv)
    if not rows:
        advise("No override stands. `offblock bookings override` records one.")


@overrides.command("import")
def import_overrides(
    file: Annotated[Path, typer.Argument(help="Has date, flight_no and action; route and note.")],
    dates: Dates = None,
    encoding: Encoding = None,
) -> None:
    """Record every row of a table as an override, or none if one is at fault."""
    from offblock.products.load_factor import override_files
    from offblock.products.load_factor.actions import desk
    from offblock.products.load_factor.overrides import record

    home = Home.locate()
    options = {"dates": dates, "encoding": encoding}
    wanted = override_files.read(file, {name: str(own) for name, own in options.items() if own})
    with desk(home) as con:
        entries = record(home, con, wanted)
    repeats = len(wanted) - len(entries)
    print(f"Overrides recorded: {len(entries):,}." + f" {repeats:,} stood already." * bool(repeats))
    if entries:
        advise(IN_THE_MARTS)


@overrides.command("withdraw")
def withdraw_overrides(
    numbers: Annotated[list[int], typer.Argument(metavar="OVERRIDE_ID...")],
) -> None:
    """Take overrides back. The one before stands again, or else the score."""
    from offblock.products.load_factor.actions import desk
    from offblock.products.load_factor.overrides import withdraw

    home = Home.locate()
    with desk(home) as con:
        withdraw(home, con, numbers)
    print(f"Withdrawn: {', '.join(map(str, numbers))}.")
    advise(IN_THE_MARTS)


@bookings.command()
def review(
    month: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m"], metavar="YYYY-MM", help="Default: the newest flown."),
    ] = None,
    part: Annotated[Part | None, typer.Option(help="Only this table. For CSV: routes.")] = None,
    csv: Csv = False,
) -> None:
    """How a month's issued scores and overrides turned out, by departure date."""
    from offblock.pages.formats import count
    from offblock.products.load_factor import review as reviews
    from offblock.products.load_factor.actions import desk

    with desk(Home.locate()) as con:
        if not (months := reviews.months(con)):
            raise OffblockError(f"No scored flight has flown yet. {reviews.UNSCORED}")
        found = reviews.of(con, month.date() if month else months[0])
    if not (found.flights or found.overrides):
        raise OffblockError(
            f"No scored flight flew in {found.month:%Y-%m}. Some did from {months[-1]:%Y-%m} to "
            f"{months[0]:%Y-%m}. {reviews.UNSCORED}"
        )
    simulated = "simulated " * found.is_simulated
    advise(f"{found.month:%B %Y}: {count(found.flights, f'{simulated}flight')} flew with a score.")
    titles = {
        Part.summary: "The scores against what came, less the flights overridden",
        Part.routes: "By route, the most mistakes first",
        Part.overrides: "What followed the overrides",
    }
    for each in [part or Part.routes] if part or csv else Part:
        rows = getattr(found, each.value)
        if not csv:
            print(f"\n{titles[each]}:{'' if rows else ' none.'}")
        _print(rows, [name for row in rows[:1] for name in row if name != "leg_id"], csv)
    advise(f"\n{reviews.MEANING}")

"""Prints the demo's answer to each of the four questions, under the command that gives it."""

from datetime import date, time

from offblock.base.home import Home
from offblock.cli.commands.querying import show_query
from offblock.cli.demo.history import AIRPORT
from offblock.products.airlines.commands import show_ranking
from offblock.products.airlines.fastest import fastest
from offblock.products.booking_time.commands import show_prediction
from offblock.products.delay.printed_board import show_board
from offblock.warehouse.published import open_published

SHOWN_ROWS = 3


def show(home: Home) -> None:
    _heading(f"Which departures will leave late? Real flights from {AIRPORT}", "board")
    show_board(home, [AIRPORT], SHOWN_ROWS, csv=False)

    _heading("Which flights, 21 days out, will fill? Simulated bookings", "bookings scores")
    show_query(
        home,
        f"""select departure_date, flight_no, route, bookings, capacity, probability, should_close
        from marts.load_factor_scores qualify departure_date = max(departure_date) over ()
        order by probability desc limit {SHOWN_ROWS}""",
    )

    _heading("Will this booking arrive late? Real flights", "predict DL JFK LAX 2014-03-14 19:00")
    show_prediction(home, ("DL", "JFK", "LAX", date(2014, 3, 14), time(19)), choices=2)

    _heading("Which airline is fastest? Real flights", "fastest JFK LAX")
    with open_published(home) as con:
        show_ranking(fastest(con, "JFK", "LAX"))


def _heading(title: str, command: str) -> None:
    line = f"{title} (`offblock {command}`)"
    print(f"\n{line}\n{'=' * len(line)}")

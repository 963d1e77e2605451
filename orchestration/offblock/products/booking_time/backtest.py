"""Train on what was known before the first booking, then score the later flights."""

from dataclasses import dataclass
from datetime import date, timedelta

import pandas as pd

from offblock.base import clock
from offblock.base.errors import OffblockError
from offblock.products import facts
from offblock.products.booking_time import learning, scope
from offblock.warehouse import reference
from offblock.warehouse.run import Run
from offblock.warehouse.sandbox import Sandbox, sandbox
from offblock_ml.booking_time.recipes import lineup
from offblock_ml.examples import as_days, fit, probability
from offblock_ml.metrics import block_bootstrap, log_losses, summary
from offblock_ml.selection import choose

KEY = [
    "flight_id",
    "flight_date",
    "carrier",
    "flight_number",
    "origin",
    "destination",
    "scheduled_departure_at",
]
# After every flight that a file can hold, so that each test flight's outcome is seen.
END_OF_TIME = date(2200, 1, 1)


@dataclass(frozen=True)
class Backtest:
    predictions: pd.DataFrame
    results: pd.DataFrame
    note: str


def backtest(run: Run, first: date, last: date, embargo_days: int | None = None) -> Backtest:
    """The weights are frozen at the first flight's cutoff, while the features keep updating."""
    clock.require_in_order(first, last)
    chosen = scope.settings_of(run.home)
    if embargo_days is not None:
        if not 1 <= embargo_days <= scope.LONGEST_EMBARGO_DAYS:
            raise OffblockError(f"--embargo-days must be from 1 to {scope.LONGEST_EMBARGO_DAYS}.")
        chosen = chosen.model_copy(update={"embargo_days": embargo_days})
    cutoff = first - timedelta(chosen.embargo_days)
    facts.update(run)
    with run.connect() as con:
        reference.add_holidays(con, "US")
    run.say("booking_time: building features")
    with sandbox(run) as box:
        query = f"""select distinct flight_date from facts.fct_arrivals where is_late is not null
            and flight_id in (select flight_id from {scope.TIMETABLE})"""
        flown = sorted(day for (day,) in box.con.execute(query).fetchall())
        wanted = [scope.Wanted(day, chosen.embargo_days) for day in flown if first <= day <= last]
        test = _rows(box, wanted, END_OF_TIME)
        end = max((day for day in flown if day < cutoff), default=cutoff)
        train = _rows(box, scope.training_days(box.con, chosen, end), cutoff)
    loaded = f"from {flown[0]} to {flown[-1]}" if flown else "nowhere: load a BTS file"
    if test.empty:
        raise OffblockError(
            f"No flight from {first} to {last} has both a departure and an arrival. "
            f"Arrivals run {loaded}."
        )
    if train.empty:
        raise OffblockError(
            f"No arrival was known by {cutoff}, {chosen.embargo_days} days before --from. "
            f"Arrivals run {loaded}. Start later, or shorten --embargo-days."
        )
    run.say("booking_time: training")
    recipes, examples = lineup(chosen.embargo_days), learning.examples_of(train)
    choice, inputs = choose(recipes, examples), learning.examples_of(test).features
    chances = {n: probability(fit(make(), examples), inputs) for n, make in recipes.recipes.items()}
    chances = {"champion": chances[choice.recipe], **chances}
    labels = test.is_late.to_numpy(bool)
    gain = log_losses(labels, chances["champion"]) - log_losses(labels, chances["logistic"])
    keys = test[KEY].assign(flight_date=test.flight_date.dt.date)
    return Backtest(
        pd.concat(keys.assign(model=n, probability=p, is_late=labels) for n, p in chances.items()),
        pd.DataFrame(
            {"model": name, "flights": len(test), **summary(labels, each)}
            for name, each in chances.items()
        ),
        f"Trained on {len(train):,} flights known by {cutoff}, with an embargo of "
        f"{chosen.embargo_days} days. The champion is {choice.recipe}. {choice.reason} "
        f"In the test, its log loss less logistic's is "
        f"{block_bootstrap(gain, as_days(test.flight_date))}.",
    )


def _rows(box: Sandbox, wanted: list[scope.Wanted], known_by: date) -> pd.DataFrame:
    box.set_as_of(clock.midnight(known_by))
    box.set_days(scope.TASK, [each.day for each in wanted])
    scope.ask(box.con, wanted)
    box.build("marts.booking_time_features", "marts.booking_time_labels")
    return learning.labelled_rows(box.con)

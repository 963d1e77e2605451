"""Littlewood's rule: a cheap seat is worth selling only while its fare is above the dearer fare
times the chance that a dearer customer would have taken that seat.

The chance is averaged over the seats that the class would sell before the decision is next looked
at, so closing gains those seats times (chance x dearer fare - fare). A customer is displaced
only once sales stop, which for an airline that overbooks is past the last seat.
"""

import numpy as np
import pandas as pd
from scipy.stats import norm

from offblock_ml.examples import Floats

# How the demand splits between classes is itself random. These are equally likely deviations.
SPLITS = norm.ppf((np.arange(5) + 0.5) / 5)
CHUNK_ROWS = 5000


def still_to_book(legs: pd.DataFrame, demand: Floats, classes: pd.DataFrame) -> Floats:
    """The bookings to come, given equally likely values of each leg's passengers per seat. Those
    who will not show up book too, and take a place under the booking limit."""
    shows = classes.groupby("leg").show_ratio.first().reindex(range(len(legs)), fill_value=1)
    final = demand * (legs.capacity.to_numpy(float) / shows.to_numpy(float))[:, None]
    return np.asarray(np.maximum(final - legs[["bookings"]].to_numpy(float), 0))


def price(legs: pd.DataFrame, to_come: Floats, classes: pd.DataFrame) -> pd.DataFrame:
    """For each leg with two fares or more in its cheapest cabin: closing the cheapest class that is
    not known to be closed (`close_*`), and reopening the closed one below it (`reopen_*`). Where
    the same holds for the classes that come next, `*_through_class` is the last of them.

    `legs` has `bookings` and `capacity`, and `to_come` has equally likely values of each one's
    remaining demand. `classes` is as marts.load_factor_classes, with `leg` for a leg's position.
    """
    ladder = _ladder(legs, to_come, classes)
    if ladder.empty:
        return pd.DataFrame(index=legs.index[:0])
    ladder = _with_dearer(ladder)
    chunks = (ladder.iloc[n : n + CHUNK_ROWS] for n in range(0, len(ladder), CHUNK_ROWS))
    ladder = pd.concat(_weighed(chunk, to_come) for chunk in chunks)
    on_sale, closed = ladder[~ladder.is_closed], ladder[ladder.is_closed].iloc[::-1]
    closing = _first(on_sale, on_sale.probability >= on_sale.threshold)
    reopening = _first(closed.assign(gain=-closed.gain), closed.probability < closed.threshold)
    priced = pd.DataFrame(index=ladder.leg.unique()).assign(
        is_open=on_sale.drop_duplicates("leg").set_index("leg").is_open
    )
    priced = priced.join([closing.add_prefix("close_"), reopening.add_prefix("reopen_")])
    priced = priced.fillna({"close_probability": 0, "close_threshold": 1})
    return priced.set_axis(legs.index[priced.index])


def _ladder(legs: pd.DataFrame, to_come: Floats, classes: pd.DataFrame) -> pd.DataFrame:
    """The classes of each leg's cheapest cabin by fare, with their shares of the demand to come."""
    leg = classes.leg
    has_past = classes.usual_sales.groupby(leg).transform("sum") > 0
    individuals = classes.bookings - classes.group_bookings
    total = classes.usual_sales.where(has_past, individuals).groupby(leg).transform("sum")
    shares = {
        name: (classes[usual].where(has_past, individuals) / total).fillna(0)
        for name, usual in (("share", "usual_demand"), ("next_share", "usual_next_demand"))
    }
    rows = classes.assign(**shares, is_closed=classes.is_open.eq(False).fillna(False).astype(bool))
    cabin = rows.groupby(["leg", "cabin"])
    seats = cabin.capacity.transform("max").astype(float)
    bookings, capacity = (legs[name].to_numpy(float)[leg] for name in ("bookings", "capacity"))
    elsewhere = rows.share.groupby(leg).transform("sum") - cabin.share.transform("sum")
    rows["seats_left"] = np.where(
        seats < capacity,
        seats * rows.booking_limit_ratio - cabin.bookings.transform("sum"),
        capacity * rows.booking_limit_ratio - bookings - elsewhere * to_come.mean(axis=1)[leg],
    )
    # A class that only groups book is not on public sale.
    is_for_groups = (rows.share == 0) & (rows.group_bookings > 0) & (individuals == 0)
    rows = rows[(rows.fare > 0) & (rows.fare_class != "") & ~is_for_groups]
    rows = rows.sort_values(["leg", "fare", "fare_class"])
    rows = rows[rows.cabin == rows.groupby("leg").cabin.transform("first")]
    rows = rows[rows.groupby("leg").fare.transform("nunique") > 1]
    # One that is closed above an open one is closed for reasons of its own.
    is_above_open = (~rows.is_closed).groupby(rows.leg).cummax()
    return rows[~(rows.is_closed & is_above_open)]


def _with_dearer(ladder: pd.DataFrame) -> pd.DataFrame:
    """Adds the share of the classes above each, and their mean fare: its own, if there are none."""
    weights = ladder.share + 1e-9
    own = ladder.assign(dearer_share=weights, dearer_fare=weights * ladder.fare)
    by_fare = own.groupby(["leg", "fare"])[["dearer_share", "dearer_fare"]].sum().iloc[::-1]
    above = by_fare.groupby("leg").cumsum().groupby("leg").shift()
    rows = ladder.join(above, on=["leg", "fare"])
    dearer_fare = (rows.dearer_fare / rows.dearer_share).fillna(rows.fare)
    return rows.assign(dearer_fare=dearer_fare, dearer_share=rows.dearer_share.fillna(0))


def _weighed(rows: pd.DataFrame, to_come: Floats) -> pd.DataFrame:
    """Adds what closing each class gains, against having it open."""
    demand = to_come[rows.leg.to_numpy(int)][:, :, None]
    high_share, low_share, seats = (
        each.to_numpy(float)[:, None, None]
        for each in (rows.dearer_share, rows.next_share, rows.seats_left.clip(lower=0))
    )
    spread = np.sqrt(demand * high_share * np.maximum(1 - high_share, 0))
    high = np.maximum(demand * high_share + spread * SPLITS, 0)
    low = np.minimum(np.maximum(demand * low_share, 1e-3), seats)
    displaced = (np.minimum(high, seats) - np.minimum(high, seats - low)).mean(axis=(1, 2))
    sold = low.mean(axis=(1, 2))
    chance = np.divide(displaced, sold, out=np.ones(len(sold)), where=sold > 0).clip(0, 1)
    # With no dearer class to keep the seats for, closing is only refusing.
    chance[rows.dearer_share == 0] = 0
    gain = (sold * (chance * rows.dearer_fare - rows.fare)).round(2)
    return rows.assign(probability=chance, threshold=rows.fare / rows.dearer_fare, gain=gain)


def _first(rows: pd.DataFrame, pays: pd.Series) -> pd.DataFrame:
    """Each leg's first class, with the last of the later ones for which acting pays as well."""
    is_later = rows.leg.duplicated()
    run = rows[is_later & (pays | ~is_later).groupby(rows.leg).cummin()]
    first = rows[~is_later].set_index("leg").rename(columns={"fare_class": "class"})
    first = first[["class", "fare", "probability", "threshold", "gain"]]
    return first.assign(through_class=run.groupby("leg").fare_class.last())

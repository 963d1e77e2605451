"""Lays out one column's lineage in lanes: what is read on the left, the column on the right."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby

from offblock.web.lineage.graph import Graph

GAP, ROW, HEAD, MARGIN, LETTER = 110, 22, 30, 14, 7.4


@dataclass(frozen=True)
class Box:
    table: str
    x: float
    y: float
    width: float
    height: float
    rows: dict[str, float]
    """The height at which each of its columns is written."""
    curves: dict[str, list[str]] = field(default_factory=dict)
    """The SVG paths that lead to each of its columns."""


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    boxes: list[Box]


def table_of(column: str) -> str:
    return column.rpartition(".")[0]


def upstream(graph: Graph, column: str) -> list[str]:
    """The column and all that it rests on, the nearest first."""
    found = [column]
    for each in found:
        found += [parent for parent in graph.get(each, ()) if parent not in found]
    return found


def draw(graph: Graph, column: str) -> Drawing:
    """Lay out what the column reads, the facts behind that, and their raw columns."""
    lanes, links = [[column]], list[dict[str, set[str]]]()
    while True:
        step = {each: _landmarks(graph, each, is_first=not links) for each in lanes[-1]}
        if not (behind := set().union(*step.values())):
            break
        lanes.append(sorted(behind))
        links.append(step)
    height = max(map(_height, lanes))
    placed, x = list[list[Box]](), 1.0
    for lane in reversed(lanes):
        placed.insert(0, _boxes(lane, x))
        x += placed[0][0].width + GAP
    for step, right, left in zip(links, placed, placed[1:], strict=False):
        starts = {name: y for box in left for name, y in box.rows.items()}
        x1, x2 = left[0].x + left[0].width, right[0].x
        middle = (x1 + x2) / 2
        for box in right:
            for name, y2 in box.rows.items():
                box.curves[name] = [
                    f"M{x1},{y1} C{middle},{y1} {middle},{y2} {x2},{y2}"
                    for y1 in sorted(starts[parent] for parent in step[name])
                ]
    return Drawing(x - GAP + 1, height, [box for lane in placed for box in lane])


def _landmarks(graph: Graph, column: str, is_first: bool) -> set[str]:
    stops: tuple[str, ...] = () if column.startswith("facts.") else ("facts.fct_",)
    stops += ("features.", "marts.") if is_first else ()
    return _nearest(graph, column, lambda each: each not in graph or each.startswith(stops))


def _nearest(graph: Graph, column: str, is_stop: Callable[[str], bool]) -> set[str]:
    seen, waiting = set[str](), list(graph.get(column, ()))
    while waiting:
        if (each := waiting.pop()) not in seen:
            seen.add(each)
            waiting += [] if is_stop(each) else graph[each]
    return set(filter(is_stop, seen))


def _height(lane: list[str]) -> float:
    return len(lane) * ROW + len(set(map(table_of, lane))) * (HEAD + MARGIN + 6)


def _boxes(lane: list[str], x: float) -> list[Box]:
    width = round(24 + LETTER * max(len(part) for each in lane for part in each.rsplit(".", 1)))
    boxes, y = [], 1.0
    for table, columns in groupby(lane, table_of):
        rows = {column: y + HEAD + ROW * (place + 0.5) for place, column in enumerate(columns)}
        boxes.append(Box(table, x, y, width, HEAD + ROW * len(rows) + 6, rows))
        y += boxes[-1].height + MARGIN
    return boxes

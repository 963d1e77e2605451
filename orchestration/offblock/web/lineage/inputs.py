"""What one SQL expression is made from.

A column that only picks, orders or groups rows gives no value. It is kept as a weak input, which
is shown only if nothing else leads back to the data, as for a count or a holiday's name.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from sqlglot import exp

# These tables come with Offblock or are its bookkeeping, so they are not the data.
BUILT_IN = ("reference.", "control.")
# The value is the first argument's. The others say which row's, or when it is null.
PICKING = (exp.ArgMax, exp.ArgMin, exp.Nullif)
PICKING_NAMES = ("arg_max_null", "arg_min_null")
RANKING = (exp.RowNumber, exp.Rank, exp.DenseRank, exp.PercentRank, exp.CumeDist, exp.Ntile)


class Input(NamedTuple):
    column: str
    """Of a stored table, as `schema.table.column`."""
    is_weak: bool = False
    field: tuple[str, ...] = ()
    """The field of a struct that it went into."""


Inputs = frozenset[Input]
NONE: Inputs = frozenset()


def weak(inputs: Inputs) -> Inputs:
    return frozenset(Input(each.column, is_weak=True) for each in inputs)


def has_data(inputs: Inputs) -> bool:
    return any(not (each.is_weak or each.column.startswith(BUILT_IN)) for each in inputs)


def shown(inputs: Inputs) -> set[str]:
    is_enough = has_data(inputs)
    return {each.column for each in inputs if not (each.is_weak and is_enough)}


def of_field(inputs: Inputs, names: Iterable[str]) -> Inputs:
    for name in names:
        own = (each for each in inputs if each.field[:1] in ((), (name,)))
        inputs = frozenset(each._replace(field=each.field[1:]) for each in own)
    return inputs


class Reader(NamedTuple):
    resolve: Callable[[exp.Expr], Inputs | None]
    """Gives the inputs of a column or a subquery, and None for anything else."""
    windows: dict[str, exp.Expr]

    def of(self, node: exp.Expr | None) -> Inputs:
        if node is None:
            return NONE
        if (found := self.resolve(node)) is not None:
            return found
        if isinstance(node, exp.PropertyEQ) and isinstance(node.parent, exp.Struct):
            own = self.of(node.expression)
            return frozenset(each._replace(field=(node.name, *each.field)) for each in own)
        if isinstance(node, exp.Dot) and isinstance(node.expression, exp.Identifier):
            return of_field(self.of(node.this), [node.expression.name])
        if isinstance(node, exp.Window):
            return self._windowed(node)
        if isinstance(node, exp.Case):
            conditions = [node.this, *(branch.this for branch in node.args["ifs"])]
            values = [node.args.get("default"), *(b.args["true"] for b in node.args["ifs"])]
            return self._chosen(values, conditions)
        if isinstance(node, exp.If):
            return self._chosen([node.args["true"], node.args.get("false")], [node.this])
        if isinstance(node, exp.Filter):
            return self._chosen([node.this], [node.expression])
        parts = list(node.iter_expressions())
        is_named = isinstance(node, exp.Anonymous) and node.name.lower() in PICKING_NAMES
        if is_named or isinstance(node, PICKING) or (isinstance(node, exp.Order) and node.this):
            return self.of(parts[0]) | weak(self.of_all(parts[1:]))
        return self.of_all(parts)

    def of_all(self, nodes: Iterable[exp.Expr | None]) -> Inputs:
        return NONE.union(*map(self.of, nodes))

    def _chosen(self, values: list[exp.Expr | None], conditions: list[exp.Expr | None]) -> Inputs:
        """The inputs of a choice. Its conditions count only if the values are all constants."""
        own, deciding = self.of_all(values), self.of_all(conditions)
        return own | (weak(deciding) if has_data(own) else deciding)

    def _windowed(self, node: exp.Window) -> Inputs:
        frames = [node, self.windows.get(node.alias, node)]
        order = self.of_all(frame.args.get("order") for frame in frames)
        groups = self.of_all(key for f in frames for key in f.args.get("partition_by") or ())
        is_rank = isinstance(node.this, RANKING)
        return self.of(node.this) | (order if is_rank else weak(order)) | weak(groups)

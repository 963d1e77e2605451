"""Finds the input columns behind each output of one query.

sqlglot parses the SQL. Its own lineage follows neither `union all by name` nor `columns(...)`,
which the models use, so the names are resolved here.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace

import sqlglot
from sqlglot import exp

from offblock.web.lineage.inputs import (
    BUILT_IN,
    NONE,
    Input,
    Inputs,
    Reader,
    has_data,
    of_field,
    weak,
)

Relation = dict[str, Inputs]


class UnknownColumnError(Exception):
    """The SQL names a column or a table that nothing provides."""


def outputs(
    sql: str,
    stored: Mapping[str, list[str]],
    counts: Collection[str] = (),
    types: Mapping[str, str] | None = None,
) -> Relation:
    """`stored` has the column names of each `schema.table` that the query may read.

    Those in `counts` have only weak inputs, and so are weak inputs themselves. `types` names the
    fields of those that hold structs.
    """

    def read(column: str) -> Inputs:
        kind = (types or {}).get(column, "")
        fields = (
            exp.DataType.build(kind, "duckdb").find_all(exp.ColumnDef) if "struct" in kind else ()
        )
        paths: list[tuple[str, ...]] = [(each.name,) for each in fields] or [()]
        return frozenset(Input(column, column in counts, path) for path in paths)

    tables = {table: {n: read(f"{table}.{n}") for n in names} for table, names in stored.items()}
    return _query(sqlglot.parse_one(sql, dialect="duckdb"), tables, None)


@dataclass
class _Scope:
    """The names that one `select` can see."""

    tables: dict[str, Relation]
    outer: "_Scope | None"
    sources: dict[str, Relation] = field(default_factory=dict)
    star: Relation = field(default_factory=dict)
    selected: Relation = field(default_factory=dict)
    windows: dict[str, exp.Expr] = field(default_factory=dict)

    def add(self, source: exp.Expr, join: exp.Join | None = None) -> None:
        relation = self._relation(source)
        names = source.alias_column_names
        if names:
            values = list(relation.values())
            relation = dict(zip([*names, *list(relation)[len(names) :]], values, strict=False))
        self.sources[source.alias_or_name] = relation
        if join:
            relation = self.sources[source.alias_or_name] = self._looked_up(relation, join)
        is_full = join is not None and join.side in ("FULL", "RIGHT")
        for name, inputs in () if join and join.kind in ("SEMI", "ANTI") else relation.items():
            if is_full or name not in self.star:
                self.star[name] = self.star.get(name, NONE) | inputs

    def _looked_up(self, relation: Relation, join: exp.Join) -> Relation:
        """Add a join's keys as weak inputs of the columns that it looks up."""
        both = replace(self, star=relation | self.star)
        keys = both.inputs(join.args.get("on")).union(
            *(both.star[name.name] for name in join.args.get("using") or ())
        )
        return {name: _with_keys(inputs, keys) for name, inputs in relation.items()}

    def _relation(self, source: exp.Expr) -> Relation:
        if isinstance(source, exp.Subquery | exp.Lateral):
            return _query(source.this, self.tables, self)
        if isinstance(source, exp.Table) and isinstance(source.this, exp.Identifier):
            name = f"{source.db}.{source.name}" if source.db else source.name
            if name not in self.tables:
                raise UnknownColumnError(name)
            return self.tables[name]
        # A table function, or a list of values.
        return dict.fromkeys(source.alias_column_names or ["range"], self.inputs(source))

    def inputs(self, expression: exp.Expr | None) -> Inputs:
        return Reader(self._resolve, self.windows).of(expression)

    def _resolve(self, node: exp.Expr) -> Inputs | None:
        if isinstance(node, exp.Query):
            return NONE.union(*_query(node, self.tables, self).values())
        if isinstance(node, exp.Column):
            return NONE if node.is_star else self._column([part.name for part in node.parts])
        return NONE if isinstance(node, exp.Columns) else None

    def _column(self, parts: list[str]) -> Inputs:
        """The inputs of a dotted name. What follows the column's name is a field of a struct."""
        first = parts[0]
        if len(parts) > 1 and parts[1] in self.sources.get(first, {}):
            return of_field(self.sources[first][parts[1]], parts[2:])
        for relation in (self.star, self.selected):
            if first in relation:
                return of_field(relation[first], parts[1:])
        if len(parts) == 1 and first in self.sources:
            row = self.sources[first].items()
            return frozenset(i._replace(field=(n, *i.field)) for n, inputs in row for i in inputs)
        if self.outer:
            return self.outer._column(parts)
        raise UnknownColumnError(".".join(parts))

    def select(self, item: exp.Expr) -> Iterator[tuple[str, Inputs]]:
        if isinstance(item, exp.Star | exp.Column) and item.is_star:
            yield from self._starred(item).items()
        elif each := item.find(exp.Columns):
            if each.this.is_string:
                chosen = {n: i for n, i in self.star.items() if re.search(each.this.name, n)}
            else:
                chosen = self._starred(each.this)
            yield from ((name, inputs | self.inputs(item)) for name, inputs in chosen.items())
        elif _is_spread(item) and (fields := {i.field[0] for i in self.inputs(item) if i.field}):
            yield from ((name, of_field(self.inputs(item), [name])) for name in sorted(fields))
        else:
            yield item.output_name or item.sql(), self.inputs(item)

    def _starred(self, item: exp.Expr) -> Relation:
        is_qualified = isinstance(item, exp.Column)
        relation = self.sources[item.text("table")] if is_qualified else self.star
        options = (item.this if is_qualified else item).args
        excluded = {column.name for column in options.get("except_") or ()}
        replaced = {each.alias: self.inputs(each) for each in options.get("replace") or ()}
        renamed = {each.this.name: each.alias for each in options.get("rename") or ()}
        return {
            renamed.get(name, name): replaced.get(name, inputs)
            for name, inputs in relation.items()
            if name not in excluded
        }


def _is_spread(item: exp.Expr) -> bool:
    """Whether it unnests structs into a column for each field."""
    return isinstance(item, exp.Explode | exp.Unnest) and "recursive" in item.sql().lower()


def _step(step: exp.CTE, tables: dict[str, Relation], outer: _Scope | None) -> Relation:
    """The outputs of a CTE. A recursive one is read until its inputs can spread no further."""

    def named(query: exp.Expr, known: dict[str, Relation]) -> Relation:
        relation = _query(query, known, outer)
        return dict(zip(step.alias_column_names or relation, relation.values(), strict=True))

    reads = {table.name for table in step.this.find_all(exp.Table) if not table.db}
    if not (step.parent and step.parent.args.get("recursive") and step.alias in reads):
        return named(step.this, tables)
    found = named(step.this.left, tables)
    for _ in range(len(found) + 1):
        found = named(step.this, tables | {step.alias: found})
    return found


def _with_keys(inputs: Inputs, keys: Inputs) -> Inputs:
    """Add the keys as weak inputs, unless it has data or nearer keys already."""
    has_keys = any(each.is_weak and not each.column.startswith(BUILT_IN) for each in inputs)
    of_data = frozenset(key for key in keys if not key.is_weak and has_data(frozenset([key])))
    return inputs if has_keys or has_data(inputs) else inputs | weak(of_data)


def _query(query: exp.Expr, tables: dict[str, Relation], outer: _Scope | None) -> Relation:
    tables = dict(tables)
    for step in query.ctes if isinstance(query, exp.Query) else ():
        tables[step.alias] = _step(step, tables, outer)
    if isinstance(query, exp.Subquery):
        return _query(query.this, tables, outer)
    if isinstance(query, exp.SetOperation):
        left, right = (_query(side, tables, outer) for side in (query.left, query.right))
        if not query.args.get("by_name"):
            right = dict(zip(left, right.values(), strict=True))
        both = left | {name: left.get(name, inputs) | inputs for name, inputs in right.items()}
        # A constant on each side says where a row came from, so it rests on what names the row.
        return {
            n: inputs or _with_keys(inputs, next(iter(both.values()))) for n, inputs in both.items()
        }
    scope = _Scope(tables, outer)
    scope.windows = {window.name: window for window in query.args.get("windows") or ()}
    if first := query.args.get("from_"):
        scope.add(first.this)
    for join in query.args.get("joins") or ():
        scope.add(join.this, join)
    aggregates = []
    for item in query.expressions:
        for name, inputs in list(scope.select(item)):
            # A union by position counts a repeated name too.
            unique = f"{name}_{len(scope.selected)}" if name in scope.selected else name
            scope.selected[unique] = inputs
            aggregates += [unique] * bool(item.find(exp.AggFunc))
    return _grouped(query, scope, aggregates) if aggregates else scope.selected


def _grouped(query: exp.Expr, scope: _Scope, aggregates: list[str]) -> Relation:
    """Give each count the inputs that its rows are grouped by, or failing that, filtered by."""
    keys = scope.inputs(query.args.get("group")) or NONE.union(
        *(inputs for name, inputs in scope.selected.items() if name not in aggregates)
    )
    keys = keys if has_data(keys) else scope.inputs(query.args.get("where"))
    return scope.selected | {name: _with_keys(scope.selected[name], keys) for name in aggregates}

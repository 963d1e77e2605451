"""Finds the input columns behind each output of one query.

sqlglot parses the SQL. Its own lineage follows neither `union all by name` nor `columns(...)`,
which the models use, so the names are resolved here.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import sqlglot
from sqlglot import exp

Inputs = frozenset[str]
"""Columns of stored tables, each as `schema.table.column`."""
Relation = dict[str, Inputs]


class UnknownColumnError(Exception):
    """The SQL names a column or a table that nothing provides."""


def outputs(sql: str, stored: Mapping[str, list[str]]) -> Relation:
    """`stored` has the column names of each `schema.table` that the query may read."""
    tables = {
        table: {name: frozenset([f"{table}.{name}"]) for name in names}
        for table, names in stored.items()
    }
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

    def add(self, source: exp.Expr, is_visible: bool = True, is_full: bool = False) -> None:
        relation = self._relation(source)
        names = source.alias_column_names
        if names:
            values = list(relation.values())
            relation = dict(zip([*names, *list(relation)[len(names) :]], values, strict=False))
        self.sources[source.alias_or_name] = relation
        for name, inputs in relation.items() if is_visible else ():
            if is_full or name not in self.star:
                self.star[name] = self.star.get(name, frozenset()) | inputs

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

    def inputs(self, expression: exp.Expr) -> Inputs:
        found: set[str] = set()
        for node in expression.walk(prune=_is_boundary):
            if node.arg_key == "partition_by":
                continue
            if isinstance(node, exp.Query):
                found.update(*_query(node, self.tables, self).values())
            elif isinstance(node, exp.Column) and not node.is_star:
                found |= self._column([part.name for part in node.parts])
            elif isinstance(node, exp.Window) and node.alias in self.windows:
                found |= self.inputs(self.windows[node.alias])
        return frozenset(found)

    def _column(self, parts: list[str]) -> Inputs:
        first = parts[0]
        if len(parts) > 1 and parts[1] in self.sources.get(first, {}):
            return self.sources[first][parts[1]]
        # What follows a column's name is a field of a struct.
        for relation in (self.star, self.selected):
            if first in relation:
                return relation[first]
        if len(parts) == 1 and first in self.sources:
            return frozenset().union(*self.sources[first].values())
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


def _is_boundary(node: exp.Expr) -> bool:
    """A window's partition groups rows, as `group by` does, and gives no value."""
    return isinstance(node, exp.Query | exp.Columns) or node.arg_key == "partition_by"


def _query(query: exp.Expr, tables: dict[str, Relation], outer: _Scope | None) -> Relation:
    tables = dict(tables)
    for step in query.ctes if isinstance(query, exp.Query) else ():
        relation = _query(step.this, tables, outer)
        names = step.alias_column_names or relation
        tables[step.alias] = dict(zip(names, relation.values(), strict=True))
    if isinstance(query, exp.Subquery):
        return _query(query.this, tables, outer)
    if isinstance(query, exp.SetOperation):
        left, right = (_query(side, tables, outer) for side in (query.left, query.right))
        if not query.args.get("by_name"):
            right = dict(zip(left, right.values(), strict=True))
        return left | {name: left.get(name, inputs) | inputs for name, inputs in right.items()}
    scope = _Scope(tables, outer)
    scope.windows = {window.name: window for window in query.args.get("windows") or ()}
    if first := query.args.get("from_"):
        scope.add(first.this)
    for join in query.args.get("joins") or ():
        scope.add(join.this, join.kind not in ("SEMI", "ANTI"), join.side in ("FULL", "RIGHT"))
    for item in query.expressions:
        for name, inputs in list(scope.select(item)):
            # A union by position counts a repeated name too.
            unique = f"{name}_{len(scope.selected)}" if name in scope.selected else name
            scope.selected[unique] = inputs
    return scope.selected

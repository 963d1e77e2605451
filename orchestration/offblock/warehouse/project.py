"""All that dbt builds for a home: Offblock's own project, and the user's if there is one."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from offblock.warehouse import dbt, declarations
from offblock.warehouse.dbt import Parsed
from offblock.warehouse.nodes import DbtTest, Node, Reader
from offblock_expectations.declarations import Table

CORE, PROJECT = "core", "project"


@dataclass(frozen=True)
class Project:
    """A user's nodes run apart from Offblock's, which no hook or macro of theirs can reach."""

    own: Parsed
    nodes: dict[str, Node]
    """By `schema.name`, each after its parents."""
    tests: list[DbtTest]
    users: Parsed | None = None
    user_tables: dict[str, Table] = field(default_factory=dict)
    """The user's tables that are published, as far as their YAML describes them."""
    fault: str = ""
    """What is wrong with the user's files. `users` is then their last good version, if any."""

    @cached_property
    def tables(self) -> dict[str, Table]:
        return declarations.tables() | self.user_tables

    def of_task(self, task: str) -> list[Node]:
        return [node for node in self.nodes.values() if node.task == task]

    def marts(self, task: str) -> list[Table]:
        return [t for t in self.tables.values() if (t.schema, t.task) == ("marts", task)]

    def feature_marts(self, task: str) -> list[Table]:
        return [table for table in self.marts(task) if table.requests]

    def user_features(self, task: str) -> list[Table]:
        return [table for table in self.feature_marts(task) if table.file]

    def ancestors(self, names: Iterable[str], *, only_scoped: bool = False) -> set[str]:
        """The tables that these read, directly or not. `only_scoped` stops at any other table."""
        found, waiting = set[str](), list(names)
        while waiting:
            node = self.nodes.get(waiting.pop())
            for name in node.parents if node else ():
                is_wanted = not only_scoped or (name in self.nodes and self.nodes[name].is_scoped)
                if is_wanted and name not in found:
                    found.add(name)
                    waiting.append(name)
        return found

    def upstream_tasks(self, task: str) -> set[str]:
        """The other tasks whose models this one reads."""
        read = self.ancestors(node.qualified for node in self.of_task(task))
        tasks = {self.nodes[name].task for name in read if name in self.nodes}
        marts = (self.tables[n] for n in read if n in self.tables and n.startswith("marts."))
        return (tasks | {table.task for table in marts}) - {task, "shared"}

    def parsed(self, part: Node | DbtTest) -> Parsed:
        return self.users if part.file and self.users else self.own

    def compiled(self, nodes: Collection[Node]) -> dict[str, str]:
        """Each model's SQL, by `schema.name`."""
        sql: dict[str, str] = {}
        for parsed in {self.parsed(node) for node in nodes}:
            own = {node.unique_id: node.selector for node in nodes if self.parsed(node) == parsed}
            sql |= parsed.compiled(own)
        return {node.qualified: sql[node.unique_id] for node in nodes}


@cache
def read_own(parsed: Parsed) -> Project:
    reader = Reader(dbt.manifest(parsed))
    nodes = reader.nodes(declarations.variables())
    tests = [replace(test, task=nodes[test.parents[0]].task) for test in reader.tests()]
    return Project(parsed, nodes, tests)

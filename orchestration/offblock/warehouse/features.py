"""A feature mart together with the features that a user has added to it."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from offblock.warehouse import declarations
from offblock.warehouse.connection import identifier
from offblock.warehouse.project import Project
from offblock_expectations.declarations import Column, Table


@dataclass(frozen=True)
class Features:
    mart: Table
    added: tuple[Table, ...] = ()

    @classmethod
    def of(cls, project: Project, name: str) -> "Features":
        mart = declarations.mart(name)
        return cls(mart, tuple(project.user_features(mart.task)))

    def used_in(self, names: Collection[str]) -> "Features":
        """Without the user's tables that give none of these inputs."""
        return replace(self, added=tuple(t for t in self.added if {*t.model_inputs} & {*names}))

    @property
    def tables(self) -> list[str]:
        return [table.qualified for table in (self.mart, *self.added)]

    @property
    def inputs(self) -> list[str]:
        """The allow-list: no other column may reach a model."""
        return [column.name for column in self.columns]

    @property
    def columns(self) -> list[Column]:
        own = (self.mart, *self.added)
        return [c for table in own for c in table.columns if c.name in table.model_inputs]

    @property
    def added_inputs(self) -> list[str]:
        return [name for table in self.added for name in table.model_inputs]

    @property
    def relation(self) -> str:
        """SQL for the mart with the added inputs beside it. A row that they lack has nulls."""
        keys, joined = ", ".join(self.mart.named("key")), self.mart.qualified
        for table in self.added:
            names = map(identifier, table.model_inputs)
            finite = (f"if(isfinite({n}::double), {n}::double, null) as {n}" for n in names)
            own = f"select {keys}, {', '.join(finite)} from {table.qualified}"
            joined = f"(from {joined} left join ({own}) using ({keys}))"
        return joined

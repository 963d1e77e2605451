"""A read-only SQLAlchemy dialect for DuckDB, as small as Great Expectations allows.

Great Expectations reads a result after it has released the connection, by which time DuckDB's
own cursor has dropped it. This cursor therefore holds the rows itself.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import duckdb
from sqlalchemy import Connection, exc, types
from sqlalchemy.dialects import registry
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.sql.compiler import SQLCompiler

URL = "duckdb://"


class _Cursor:
    rowcount = -1

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        self._rows: Iterator[Any] = iter(())
        self.description: list[tuple[Any, ...]] | None = None

    def execute(self, statement: str, parameters: Sequence[Any] = ()) -> None:
        result = self._connection.execute(statement, parameters)
        self.description = [(name, str(kind), *rest) for name, kind, *rest in result.description]
        self._rows = iter(result.fetchall())

    def fetchone(self) -> Any:
        return next(self._rows, None)

    def fetchmany(self, size: int = 1) -> list[Any]:
        return list(islice(self._rows, size))

    def fetchall(self) -> list[Any]:
        return list(self._rows)

    def close(self) -> None:
        """The rows outlive the cursor."""


class Borrowed:
    """A DB-API face on a connection that stays its owner's to commit and close."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection

    def cursor(self) -> _Cursor:
        return _Cursor(self._connection)

    def close(self) -> None:
        """Left to the owner."""

    commit = rollback = close


class _Compiler(SQLCompiler):
    def visit_mul_binary(self, binary: Any, operator: Any, **options: Any) -> str:
        """A mean is asked for as `avg(1.0 * column)`, and DuckDB does not multiply booleans."""
        sides = (self.process(side, **options) for side in (binary.left, binary.right))
        return " * ".join(f"({side})::double" for side in sides)


class Dialect(DefaultDialect):
    statement_compiler = _Compiler
    name = driver = "duckdb"
    supports_statement_cache = True
    supports_native_boolean = True
    supports_native_decimal = True

    @classmethod
    def import_dbapi(cls) -> Any:
        return duckdb

    def get_columns(
        self, connection: Connection, table_name: str, schema: str | None = None, **kw: Any
    ) -> list[Any]:
        """Names only: the suites check types in DuckDB's own terms."""
        try:
            described = connection.exec_driver_sql(f'describe "{table_name}"').fetchall()
        except exc.DBAPIError as error:
            raise exc.NoSuchTableError(table_name) from error
        return [
            {"name": row[0], "type": types.NullType(), "nullable": True, "default": None}
            for row in described
        ]


registry.register("duckdb", __name__, "Dialect")

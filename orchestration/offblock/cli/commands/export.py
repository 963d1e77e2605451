"""`export`."""

from pathlib import Path
from typing import Annotated

import typer

from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.console.options import Csv
from offblock.console.output import print_table

app = typer.Typer()


@app.command()
def export(
    folder: Path,
    marts: Annotated[list[str] | None, typer.Argument(help="Default: every mart.")] = None,
    csv: Csv = False,
) -> None:
    """Write published marts as Parquet files, all from one version, for other engines."""
    from offblock.base.store import atomically
    from offblock.warehouse.connection import identifier, literal, scalar
    from offblock.warehouse.published import open_published

    written = []
    with open_published(Home.locate()) as con:
        listed = (
            "select distinct table_name from duckdb_tables() where schema_name = 'marts' order by 1"
        )
        known = [name for (name,) in con.execute(listed).fetchall()]
        names = [name.removeprefix("marts.") for name in marts or known]
        if unknown := [name for name in names if name not in known]:
            raise OffblockError(f"There is no mart {unknown[0]!r}. They are: {', '.join(known)}.")
        for name in names:
            path = folder / f"{name}.parquet"
            with atomically(path) as scratch:
                options = "format parquet, compression zstd"
                rows = scalar(
                    con, f"copy marts.{identifier(name)} to {literal(scratch)} ({options})"
                )
            written.append([path, rows])
    print_table(["file", "rows"], written, csv)

"""Mirrors the registry into the work file, reading only the records that are new to it."""

import json
from dataclasses import asdict
from typing import Any

from offblock.base.home import Home
from offblock.lifecycle.models import decisions, registry
from offblock.warehouse import declarations, tables
from offblock.warehouse.connection import Connection, scalar


def sync(home: Home, con: Connection, task: str) -> None:
    con.execute("begin")
    for last in decisions.standing(home, task):
        own = "where task = ? and scope = ?"
        key = (task, last.scope)
        listed = con.execute(f"select version from marts.model_versions {own}", key).fetchall()
        added = registry.versions(home, *key, without={name for (name,) in listed})
        _append(con, "model_versions", [asdict(version) for version in added])
        con.execute(
            f"""update marts.model_versions
            set is_champion = version = ?, is_in_shadow = version in ? {own}""",
            [last.version, ["", *(last.trial.shadows.values() if last.trial else ())], *key],
        )
        known = scalar(con, f"select max(decision_id) from marts.model_decisions {own}", *key)
        made = list(decisions.newest_first(home, *key, after=known or 0))[::-1]
        _append(con, "model_decisions", [asdict(decision) for decision in made])
        _append(con, "model_contests", [row for decision in made for row in _entrants(decision)])
    con.execute("commit")


def _entrants(decision: decisions.Decision) -> list[dict[str, Any]]:
    contest = decision.contest
    return [
        asdict(decision) | contest | metrics | {"recipe": name, "is_winner": name == contest["won"]}
        for name, metrics in contest.get("metrics", {}).items()
    ]


def _append(con: Connection, mart: str, rows: list[dict[str, Any]]) -> None:
    names = declarations.mart(mart).column_names
    cells = [{name: _cell(row.get(name)) for name in names} for row in rows]
    tables.append(con, f"marts.{mart}", cells)


def _cell(value: Any) -> Any:
    return json.dumps(value) if isinstance(value, dict) else value

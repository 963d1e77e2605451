"""The questions that Offblock answers, a package each.

A product may have a `task.py` with a `TASK`, which owns the dbt folders of its name, a
`commands.py` with a Typer `app` and `backtest`, and a `pages.py` with `ROUTES`. Each is found by
its place.
"""

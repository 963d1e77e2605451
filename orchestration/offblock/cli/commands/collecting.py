"""`init`, `doctor`, `pull`, `collect` and `simulate`."""

import os
import textwrap
from typing import Annotated

import typer

from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.console.options import Airports, Csv
from offblock.console.output import advise, print_table, progress

app = typer.Typer()


@app.command()
def init(
    airport: Airports = None,
    project: Annotated[
        bool,
        typer.Option("--project", help="Add a dbt project of your own, at project/ in the home."),
    ] = False,
) -> None:
    """Write the settings, with every source off, and show each source's terms."""
    if project:
        _add_project(Home.locate())
    if airport or not project:
        _write_settings(Home.locate(), airport or ["IST"])


def _add_project(home: Home) -> None:
    from offblock.warehouse import user_project

    if (home.project / "dbt_project.yml").exists():
        advise(f"{home.project} is a project already, and is left as it is.")
        return
    user_project.create(home)
    print(f"Made {home.project}. Its README says what goes where.")
    advise("Next: add project/models/marts/NAME.sql, then `offblock build`.")


def _write_settings(home: Home, codes: list[str]) -> None:
    from offblock.base import airports, store
    from offblock.ingest import template

    chosen = list(dict.fromkeys(airports.find(code) for code in codes))
    text = template.render(chosen)
    if home.settings_file.exists():
        advise(f"{home.settings_file} exists, and is left as it is. A new one would read:\n")
        print(text)
        return
    with store.atomically(home.settings_file) as scratch:
        scratch.write_text(text, encoding="utf-8")
    print(f"Wrote {home.settings_file}. Every source is off until you set its enabled = true.")
    for service in template.offered(chosen):
        print(
            f"\n{service.name}\n{textwrap.indent(textwrap.fill(template.about(service), 96), '  ')}"
        )
    advise("\nNext: enable sources, try them with `offblock doctor`, then `offblock collect`.")


@app.command()
def doctor(csv: Csv = False) -> None:
    """Try each enabled source, and name any field that differs from its contract."""
    from offblock.ingest import bts, config
    from offblock.ingest.doctor import examine

    home, verdicts = Home.locate(), {}
    has_bts = bts.settings_of(home).enabled
    with progress() as say:
        for source in config.enabled(home) if has_bts else config.require_enabled(home):
            say(f"trying {source.name}")
            verdicts[source.name] = examine(source)
        if has_bts:
            say("trying bts")
            verdicts["bts"] = bts.examine(home)
    print_table(
        ["source", "state", "detail"],
        (
            [name, state, detail]
            for name, (state, details) in verdicts.items()
            for detail in details or ["The reply fits the contract."]
        ),
        csv,
    )
    if unwell := [name for name, (state, _) in verdicts.items() if state != "ok"]:
        raise OffblockError(
            f"Needs attention: {', '.join(unwell)}. A source that only differs is still worth "
            "collecting: replies are stored whole, and a later parser can read them again."
        )


@app.command()
def pull(csv: Csv = False) -> None:
    """Pull once whatever is due from the enabled sources."""
    from offblock.base import clock
    from offblock.ingest import config, poll_state, polling

    home, results = Home.locate(), []
    with progress() as say:
        for source in config.require_enabled(home):
            if hold := poll_state.read(home, source.name).hold_at(clock.now()):
                results.append(polling.Result(source.name, "", "", "refused", hold))
            results += polling.poll(source, say=say)
    print_table(
        ["source", "airport", "subject", "outcome", "note"],
        ([r.source, r.airport, r.subject, r.outcome, r.note] for r in results),
        csv,
    )
    if unwell := dict.fromkeys(result.source for result in results if result.is_problem):
        raise OffblockError(
            f"Incomplete: {', '.join(unwell)}. What came is stored, and the rest will be tried "
            "again. `offblock doctor` looks closer."
        )
    advise("Next: `offblock run` for a board." if results else "Nothing is due yet.")


@app.command()
def collect() -> None:
    """Keep collecting, and run the nightly job, until stopped. `ui` does the same, with a UI."""
    from offblock.defs.instance import DEFINITIONS, become
    from offblock.ingest import config

    home = Home.locate()
    sources = config.require_enabled(home)
    if missing := [n for source in sources for n in source.service.secrets if not os.getenv(n)]:
        raise OffblockError(f"Set {' and '.join(missing)} in the environment first.")
    names = ", ".join(source.name for source in sources)
    advise(f"Collecting from {names} into {home.root}. See `offblock status`. Ctrl-C stops it.")
    become(home, "dagster-daemon", "run", "-m", DEFINITIONS, "--log-level", "warning")


@app.command()
def simulate(
    port: Annotated[int, typer.Option(help="Port on 127.0.0.1.")] = 8700,
    seed: int = 0,
) -> None:
    """Serve a simulated Istanbul in every service's format, to try collecting offline."""
    from datetime import timedelta

    from offblock.base import clock
    from offblock.simulators.istanbul import server, world

    today = clock.now().date()
    days = world.simulate(today - timedelta(15), today + timedelta(30), seed=seed)
    with server.Server(days, port) as running:
        print(running.settings(), flush=True)
        advise("Save these settings as offblock.toml in a home of their own. Ctrl-C stops it.")
        running.serve_forever()

"""A user's say in which version is the champion. The choice holds until it is released."""

from offblock.base import clock
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.lifecycle.models import decisions, registry
from offblock.lifecycle.models.decisions import Decision
from offblock.lifecycle.models.registry import Version
from offblock.records import lock
from offblock.warehouse import versions, work
from offblock.warehouse.run import Run


def promote(home: Home, name: str, why: str) -> Version:
    with lock.writer(home, "offblock models promote"):
        return _hold(home, registry.named(home, name), "chosen", why or "Chosen by a user.")


def roll_back(home: Home, task: str | None, scope: str | None, why: str) -> Version:
    """Go back to the version that the champion replaced. Doing it again goes further back."""
    with lock.writer(home, "offblock models rollback"):
        last = _the_one(decisions.standing(home), task, scope, "model")
        for decision in decisions.newest_first(home, last.task, last.scope):
            before = decision.previous_version
            is_arrival = decision.version == last.version and decision.action != "rolled_back"
            if is_arrival and before and before != last.version:
                reason = why or f"A user rolled back from {last.version}."
                return _hold(home, registry.named(home, before), "rolled_back", reason)
        raise OffblockError(f"{last.version} is the first champion, so there is no earlier one.")


def release(home: Home, task: str | None, scope: str | None) -> Version:
    with lock.writer(home, "offblock models release"):
        held = [each for each in decisions.standing(home) if each.is_held]
        version = registry.named(home, _the_one(held, task, scope, "held model").version)
        reason = "A user handed the choice back to the nightly job."
        decisions.decide(home, version, clock.now(), "released", reason)
        return version


def _hold(home: Home, version: Version, action: str, reason: str) -> Version:
    from offblock.lifecycle.models.serving import loaded

    run = Run(home, clock.now())
    try:
        loaded(run, version, judge_inputs=_is_built(run, version.task))
    except OffblockError as error:
        cause = str(error).removesuffix(registry.REMEDY)
        raise OffblockError(f"{cause}It cannot serve, so the champion stays as it is.") from None
    decisions.decide(home, version, clock.now(), action, reason, is_held=True)
    return version


def _is_built(run: Run, task: str) -> bool:
    """What an edit does to the features shows only once they are built. That run then judges."""
    work.prepare(run.home)
    with run.connect() as con:
        built = versions.read(con)
    nodes = (run.project.nodes[table.qualified] for table in run.project.feature_marts(task))
    return all(built[node.qualified].code in ("", node.code) for node in nodes)


def _the_one(among: list[Decision], task: str | None, scope: str | None, what: str) -> Decision:
    found = [each for each in among if each.is_about(task, scope)]
    if len(found) == 1:
        return found[0]
    options = "; ".join(f"--task {d.task} --scope {d.scope}" for d in found or among)
    if found:
        raise OffblockError(f"There is more than one {what}. Say which: {options}.")
    raise OffblockError(
        f"There is no such {what}. Choose from: {options}." if among else f"There is no {what} yet."
    )

"""The record of alerts. Raising one and resolving it are each an entry."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from offblock.base import clock, store
from offblock.base.home import Home
from offblock.lifecycle.monitors.base import Breach, Topic


@dataclass(frozen=True)
class Alert:
    task: str
    alert_id: int
    monitor: str
    scope: str
    subject: str
    is_simulated: bool
    raised_at: str
    since_date: str
    message: str
    advice: str
    observed: float | None
    expected: float | None
    resolved_at: str | None = None

    @property
    def topic(self) -> Topic:
        return Topic(self.monitor, self.scope, self.subject, self.is_simulated)

    def resolved(self, at: datetime) -> "Alert":
        return replace(self, resolved_at=max(clock.iso(at), self.raised_at))


def history(home: Home, task: str = "*") -> list[Alert]:
    """Every alert as it now stands, oldest first within a task."""
    folders = sorted(home.records.glob(f"alerts/{task}/"))
    entries = (Alert(**entry) for folder in folders for entry in store.Journal(folder).entries())
    return list({(alert.task, alert.alert_id): alert for alert in entries}.values())


def still_open(home: Home, task: str = "*") -> list[Alert]:
    return [alert for alert in history(home, task) if alert.resolved_at is None]


def reconcile(
    home: Home,
    task: str,
    at: datetime,
    breaches: Mapping[Topic, Breach],
    was_looked_at: Callable[[Topic], bool],
    tell: Callable[[Alert], None],
) -> None:
    """Raise each breach that has no open alert, and resolve those that were looked for in vain."""
    known = history(home, task)
    opened = {alert.topic: alert for alert in known if alert.resolved_at is None}
    changes = [
        alert.resolved(at)
        for topic, alert in opened.items()
        if topic not in breaches and was_looked_at(topic)
    ]
    new = [topic for topic in breaches if topic not in opened]
    for number, topic in enumerate(new, len(known) + 1):
        told = asdict(breaches[topic]) | {"since_date": str(breaches[topic].since_date)}
        changes.append(Alert(task, number, raised_at=clock.iso(at), **asdict(topic), **told))
    for alert in changes:
        # Told first: after a crash between the two, a message comes twice and is not lost.
        tell(alert)
        store.Journal(home.records / "alerts" / task).append(asdict(alert))

"""`core` has marts and no model."""

from datetime import timedelta

from offblock.base import clock
from offblock.products.task import CORE, Task
from offblock.warehouse.run import Run


class CoreTask(Task):
    name = CORE
    has_model = False
    domains = ("flights", "flights_as_of", "weather", "weather_as_of")

    def collect(self, run: Run) -> None:
        """Pull whatever is due, unless the run looks into the past, and pack the finished days."""
        from offblock.ingest import polling, pulls

        with run.step(CORE, "collecting"):
            if not run.is_as_of_given and polling.poll_all(run.home, run.say):
                # What has just arrived is known only now.
                run.as_of = max(run.as_of, clock.parse_as_of(None) + timedelta(seconds=1))
                run.note()
            pulls.tidy(run.home, clock.now())


TASK = CoreTask()

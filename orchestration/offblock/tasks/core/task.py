"""`core` has marts and no model."""

from offblock.tasks.base import CORE, Task


class CoreTask(Task):
    name = CORE
    has_model = False
    domains = ("flights", "flights_as_of", "weather", "weather_as_of")


TASK = CoreTask()

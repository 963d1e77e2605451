"""The questions that Offblock answers. Each is a package whose `task.py` has a `TASK`.

A task owns the dbt models in the folders of its name. Tasks fail apart: each is built, checked,
trained, scored and published by itself, after `core`, which holds the flights and the weather.
"""

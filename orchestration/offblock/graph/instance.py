"""The Dagster instance of a home, which the commands and the UI share."""

from pathlib import Path

from offblock.home import Home

CONFIG = """\
telemetry:
  enabled: false
# One run can wait for the writer lock while another holds it. More would only use memory.
concurrency:
  runs:
    max_concurrent_runs: 3
retention:
  schedule:
    purge_after_days: 30
  sensor:
    purge_after_days: 3
"""


def prepare(home: Home) -> Path:
    """The folder to use as DAGSTER_HOME. Its `dagster.yaml` is the user's to edit."""
    home.dagster.mkdir(parents=True, exist_ok=True)
    if not (config := home.dagster / "dagster.yaml").exists():
        config.write_text(CONFIG, encoding="utf-8")
    return home.dagster

"""The Dagster instance of a home, which the commands, the daemon and the UI share."""

import os
import signal
import sysconfig
from pathlib import Path
from typing import NoReturn

from offblock.base import cluster, store
from offblock.base.home import Home
from offblock.warehouse import user_project

DEFINITIONS = "offblock.defs.definitions"
# Enough for every sensor at once, so that a slow source holds up no other.
THREADS = 16
OURS = "# Offblock keeps this file up to date. To edit it, delete this line.\n"
CONFIG = """\
telemetry:
  enabled: false
run_monitoring:
  enabled: true
  poll_interval_seconds: 60
  start_timeout_seconds: 300
sensors:
  use_threads: true
  num_workers: {threads}
concurrency:
  runs:
    max_concurrent_runs: {runs}
retention:
  schedule:
    purge_after_days: 30
  sensor:
    purge_after_days: 3
"""
IN_POSTGRES = f"""\
storage:
  postgres:
    postgres_url:
      env: {cluster.POSTGRES_URL}
"""


def prepare(home: Home) -> Path:
    """The folder to use as DAGSTER_HOME."""
    # One run can wait for the writer lock while another holds it. More would only use memory.
    folder, runs, storage = home.dagster, 3, ""
    if cluster.is_enabled(home):
        folder, runs, storage = home.dagster / "cluster", 16, IN_POSTGRES
    config = folder / "dagster.yaml"
    wanted = OURS + CONFIG.format(runs=runs, threads=THREADS) + storage
    found = config.read_text(encoding="utf-8") if config.exists() else OURS
    if found.startswith(OURS) and found != wanted:
        with store.atomically(config) as scratch:
            scratch.write_text(wanted, encoding="utf-8")
    return folder


def become(home: Home, program: str, *arguments: str) -> NoReturn:
    """Replace this process by one of the environment's programs, working on the home's instance."""
    user_project.load(home)  # Parsed here, so that the code server starts in time.
    folder = prepare(home)
    os.chdir(folder)
    os.environ.update(OFFBLOCK_HOME=str(home.root), DAGSTER_HOME=str(folder))
    # Sensors are evaluated in these servers, whose threads would otherwise go by the cores.
    for server in ("GRPC", "CODE_SERVER"):
        os.environ.setdefault(f"DAGSTER_{server}_MAX_WORKERS", str(THREADS))
    # Started in the background, a process inherits an ignored SIGINT. Dagster would then ignore
    # SIGTERM too.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    path = str(Path(sysconfig.get_path("scripts"), program))
    os.execv(path, [path, *arguments])

"""What a command costs in a process of its own: time, CPU and peak memory."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

OFFBLOCK = Path(sys.executable).with_name("offblock")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float
    out: str

    def __str__(self):
        return f"{self.seconds:.1f} s (CPU {self.cpu_seconds:.1f} s), {self.gigabytes:.2f} GB"


def measure(*command):
    started = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        out = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(out)
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - started, cpu, usage.ru_maxrss / 1e6, out)

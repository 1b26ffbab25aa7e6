"""Running a command line, and what it cost."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

BIN = Path(sys.executable).parent


class Cost(NamedTuple):
    cpu: float
    wall: float
    peak_mb: float
    output: str


def measured(command, environment=None):
    began = time.monotonic()
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        process = subprocess.Popen(command, stdout=output, env=os.environ | (environment or {}))
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise RuntimeError(f"{command[0]} exited with {process.returncode}")
        output.seek(0)
        return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - began, usage.ru_maxrss / 1024, output.read())


def monitor_command(folder, urls, settings=""):
    """Write a config with the defaults, but for `details`, `host_delay` and `settings`, and give its command."""
    compileall.compile_dir(Path(__file__).parent.parent / "monitor", quiet=1)  # as installing a wheel does
    config = Path(folder, "config.toml")
    sources = "".join(f'[[source]]\nurl = "{url}"\n' for url in urls)
    config.write_text(f'[defaults]\ndetails = false\nhost_delay = "0s"\n{settings}{sources}')
    return [BIN / "monitor", "--config", config]


def disk_mb(folder):
    return sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file()) / 2**20

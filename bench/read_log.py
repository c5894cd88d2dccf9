#!/usr/bin/env python3
"""Times `flashover qualify` on an event log that is made large by repeating its tasks.

It prints the command's speed, by its processor time, and its peak memory, at two sizes.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TASK = b'{"Event":"SparkListenerTask'


def enlarge(sample: Path, size: float, copy: Path) -> None:
    """The tasks come again at the end. Spark's ids for them are not read, so they may repeat."""
    shutil.copyfile(sample, copy)
    with copy.open("ab") as out:
        while out.tell() < size:
            with sample.open("rb") as lines:  # not kept, as a child inherits our peak memory
                out.writelines(line for line in lines if line.startswith(TASK))


def measure(log: Path, plain_size: int, label: str) -> None:
    command = [sys.executable, "-m", "flashover", "qualify", "--json", str(log)]
    with tempfile.TemporaryFile() as out:
        actions = [(os.POSIX_SPAWN_DUP2, out.fileno(), 1)]
        *_, usage = os.wait4(
            os.posix_spawn(command[0], command, os.environ, file_actions=actions), 0
        )
        out.seek(0)
        tasks = json.load(out)["applications"][0]["tasks"]
    seconds = usage.ru_utime + usage.ru_stime
    print(
        f"{label:6}{plain_size / 1e6:6.0f} MB {tasks:8} tasks {seconds:6.2f} s "
        f"{plain_size / 1e6 / seconds:5.0f} MB/s  peak {usage.ru_maxrss / 1024:.0f} MiB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="an event log that is not compressed")
    parser.add_argument("--gigabytes", type=float, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "log")
        for size in (options.gigabytes * 1e8, options.gigabytes * 1e9):
            enlarge(options.log, size, log)
            measure(log, log.stat().st_size, "plain")
        subprocess.run(["zstd", "-1", "--quiet", log], check=True)
        measure(log.with_suffix(".zst"), log.stat().st_size, "zstd")


if __name__ == "__main__":
    main()

"""Starts the process in which originals and candidates run, and keeps it within its limits.

It guards against accidents, such as a loop or a crash. It is no sandbox.
"""

import argparse
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from flashover import pipes
from flashover.insight.native import InsightError
from flashover.insight.progress import Progress
from flashover.insight.slices import import_roots
from flashover.rewrites.folder import Rewrite
from flashover.submit import spark_environment

_SECRET = re.compile("KEY|TOKEN|SECRET|PASSW|CREDENTIAL|AUTH", re.IGNORECASE)
_OF_ANOTHER_SPARK = re.compile("PYSPARK_(GATEWAY|SUBMIT).*|SPARK_(REMOTE|CONNECT.*|API_MODE)")
_CAUSE_OF_DEATH = re.compile(
    r"SIG[A-Z]+ .*|\S*/bin/java: .*|.*(JAVA_HOME|nsufficient memory).*|^\S*Error.*", re.MULTILINE
)
_SECONDS, _GIGABYTES = 600, 4


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--timeout",
        type=positive,
        default=_SECONDS,
        metavar="SECONDS",
        help="limit of each check (%(default)s)",
    )
    add(
        "--memory",
        type=positive,
        default=_GIGABYTES,
        metavar="GB",
        help="limit of each process (%(default)s)",
    )


class Lab:
    """One child serves for as long as the jars and the folders of modules stay the same."""

    def __init__(
        self, seconds: int = _SECONDS, gigabytes: int = _GIGABYTES, hidden: Sequence[str] = ()
    ) -> None:
        """hidden: variables of the environment that hold keys, whatever their names."""
        self.seconds = seconds
        self.label = ""
        self._gigabytes, self._hidden = gigabytes, hidden
        self._child: subprocess.Popen[bytes] | None = None
        self._places: list[Path] = []

    def __enter__(self) -> "Lab":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def about(self, rewrite: Rewrite, verb: str, **more: Any) -> Any:
        return self.ask(rewrite.file, rewrite.jars, verb, rewrite=asdict(rewrite), **more)

    def ask(self, file: Path, jars: Sequence[str], verb: str, **request: Any) -> Any:
        """Raises InsightError, also if the child dies or takes too long."""
        if missing := [path for path in (file, *map(Path, jars)) if not path.is_file()]:
            raise InsightError(f"{missing[0]} is missing")
        places = [*([file] if file.suffix == ".jar" else import_roots(file)), *map(Path, jars)]
        child = self._child if self._child and places == self._places else self._start(places)
        assert child.stdin and child.stdout
        limit, progress = threading.Timer(self.seconds, _kill, [child]), Progress()
        limit.start()
        try:
            with suppress(BrokenPipeError):
                pipes.write(child.stdin, [verb.encode(), json.dumps(request, default=str).encode()])
            while (message := pipes.read(child.stdout))[:1] == [b"doing"]:
                progress.show(f"{self.label}{message[1].decode()}")
            is_late = not limit.is_alive()
        finally:
            limit.cancel()
            progress.clear()
        if message[:1] == [b"done"]:
            return json.loads(message[1])
        if message[:1] == [b"refused"]:
            raise InsightError(message[1].decode())
        log = Path(self._scratch.name, "log").read_text(errors="replace")
        self.close()
        if is_late:
            raise InsightError(f"it was stopped after {self.seconds} s (see --timeout)")
        cause = _CAUSE_OF_DEATH.search(log)
        raise InsightError(f"the process that ran it died{f': {cause[0]}' if cause else ''}")

    def _start(self, places: list[Path]) -> subprocess.Popen[bytes]:
        self.close()
        environment = {
            name: value
            for name, value in spark_environment().items()
            if not (_SECRET.search(name) or _OF_ANOTHER_SPARK.match(name) or name in self._hidden)
        }
        modules = [*filter(Path.is_dir, places), *filter(None, [os.environ.get("PYTHONPATH")])]
        environment |= {"PYTHONPATH": os.pathsep.join(map(str, modules)), "TZ": "UTC"}
        environment |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
        self._scratch = tempfile.TemporaryDirectory(prefix="flashover-", ignore_cleanup_errors=True)
        words = [self._scratch.name, self._gigabytes, *filter(Path.is_file, places)]
        with Path(self._scratch.name, "log").open("wb") as log:
            self._child = subprocess.Popen(
                [sys.executable, "-m", "flashover.rewrites.lab", *map(str, words)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=environment | {"TMPDIR": self._scratch.name},
                start_new_session=True,
            )
        self._places = places
        return self._child

    def close(self) -> None:
        if child := self._child:
            self._child = None
            _kill(child)
            with suppress(BrokenPipeError), child:
                pass
            self._scratch.cleanup()


def _kill(child: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError):
        os.killpg(child.pid, signal.SIGKILL)

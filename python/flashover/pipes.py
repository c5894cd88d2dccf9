"""What the processes that the plugin starts have in common.

The jar holds them as the package flashover_jar. Each reads requests from its standard input until
that ends. Both sides write lists of bytes, behind their counts and sizes.
"""

import importlib
import os
import signal
import sys
from collections.abc import Callable, Sequence
from typing import IO, Any

_PYSPARK_ZIP = "/pyspark/python/lib/pyspark.zip"


def open_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Takes the standard streams, since a user's module may read or print."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # in a shell, that is for the user's own program
    # Python compiles a zip's files anew each time, and pip may have installed the same ones.
    folders = {os.path.realpath(entry) for entry in sys.path}
    for entry in [entry for entry in sys.path if entry.endswith(_PYSPARK_ZIP)]:
        if os.path.realpath(entry.removesuffix(_PYSPARK_ZIP)) in folders:
            sys.path.remove(entry)
    return requests, answers


def read(stream: IO[bytes]) -> list[bytes]:
    def size() -> int:
        return int.from_bytes(stream.read(4), "big")

    return [stream.read(size()) for _ in range(size())]


def write(stream: IO[bytes], items: Sequence[bytes]) -> None:
    stream.write(len(items).to_bytes(4, "big"))
    for item in items:
        stream.write(len(item).to_bytes(4, "big") + item)
    stream.flush()


def settle_in(version: str, working_folder: str, files: str, *archives: str) -> None:
    """Gives the user's code the surroundings that it has in Spark's own worker."""
    from pyspark import SparkFiles

    if version != f"{sys.version_info.major}.{sys.version_info.minor}":
        raise RuntimeError(f"it was pickled by Python {version}, and the workers run another")
    if os.path.isdir(working_folder) and sys.path[0] == os.getcwd():
        os.chdir(working_folder)
        sys.path[0] = working_folder
    SparkFiles._root_directory, SparkFiles._is_running_on_worker = files, True
    for path in (files, *(os.path.join(files, name) for name in archives)):
        if path not in sys.path:
            sys.path.insert(1, path)
    importlib.invalidate_caches()


def rewrite_in(source: str) -> Callable[..., Any]:
    """The function of a rewrite.py."""
    space: dict[str, Any] = {"__name__": "rewrite"}
    exec(compile(source, "rewrite.py", "exec"), space)
    if not callable(function := space.get("rewrite")):
        raise ValueError("rewrite.py defines no function called rewrite")
    return function  # type: ignore[no-any-return]

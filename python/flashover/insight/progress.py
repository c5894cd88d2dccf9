"""Says on standard error how long work is going."""

import shutil
import sys
import time

from flashover.insight.formats import printable

_SECONDS_ON_TERMINAL = 0.25
_SECONDS_IN_FILE = 10


class Progress:
    """A terminal's line is rewritten, and a file gets a new one now and then."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._last = time.monotonic()

    def show(self, text: str) -> None:
        pause = _SECONDS_ON_TERMINAL if self._is_terminal else _SECONDS_IN_FILE
        if time.monotonic() - self._last < pause:
            return
        self._last = time.monotonic()
        line = printable(text)
        if self._is_terminal:
            width = shutil.get_terminal_size().columns - 1
            print(f"\r\x1b[K{line[-width:]}", end="", file=sys.stderr, flush=True)
        else:
            print(line, file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._is_terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def warn(text: str) -> None:
    print(f"flashover: {printable(text)}", file=sys.stderr, flush=True)

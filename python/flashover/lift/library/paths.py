"""The parts of os.path that only look at text."""

from typing import Any

from ..registry import defer, implements


def _check(path: Any) -> None:
    if path is None:
        raise TypeError
    if not isinstance(path, str):
        defer()


@implements("os.path.basename")
def basename(p: Any) -> Any:
    """Of a str."""
    _check(p)
    return p[p.rfind("/") + 1 :]


@implements("os.path.dirname")
def dirname(p: Any) -> Any:
    """Of a str."""
    _check(p)
    folder = p[: p.rfind("/") + 1]
    return folder.rstrip("/") or folder


@implements("os.path.split")
def split(p: Any) -> Any:
    """Of a str."""
    return dirname(p), basename(p)


@implements("os.path.splitext")
def splitext(p: Any) -> Any:
    """Of a str."""
    if "." not in basename(p).lstrip("."):
        return p, ""
    dot = p.rfind(".")
    return p[:dot], p[dot:]

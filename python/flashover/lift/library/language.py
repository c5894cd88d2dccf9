"""What the lifter's own steps call."""

from typing import Any

from ..registry import implements


@implements("method.find")
def find_method(owner: Any, name: str) -> None:
    if owner is None:
        raise AttributeError

"""hashlib's functions."""

from collections.abc import Callable
from typing import Any

from ..registry import builtin, implements


def _constructor(result_words: int) -> Callable[..., Any]:
    def new(data: bytes = b"", /, *, usedforsecurity: bool = True) -> Any:
        """Has update, digest and hexdigest."""
        return builtin("digest.new")(result_words, data)

    return new


for _name, _words in {
    "md5": 4,
    "sha1": 5,
    "sha224": 7,
    "sha256": 8,
    "sha384": 12,
    "sha512": 16,
}.items():
    implements(f"hashlib.{_name}")(_constructor(_words))


@implements("digest.hexdigest")
def hexdigest(self: Any, /) -> Any:
    """int(text, 16) % n is compiled too, though the int outgrows 64 bits."""
    return self.digest().hex()

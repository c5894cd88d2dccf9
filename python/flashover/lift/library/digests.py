"""hashlib's functions, and the constants that their standards derive for them."""

import math
import struct
from collections.abc import Callable
from typing import Any

from ..registry import builtin, implements


def _root_bits(n: int, degree: int, bits: int) -> int:
    """The low 32 bits of the root times 2 ** bits."""
    root = 0
    for bit in reversed(range(bits + 4)):
        if (root | 1 << bit) ** degree <= n << bits * degree:
            root |= 1 << bit
    return root & 0xFFFFFFFF


def _words(values: list[int]) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)


_PRIMES = [n for n in range(2, 312) if all(n % d for d in range(2, math.isqrt(n) + 1))]
_COUNTING = bytes.fromhex("0123456789abcdef fedcba9876543210 f0e1d2c3")
_MD5 = _COUNTING[:16] + _words([int(abs(math.sin(n)) * 2**32) for n in range(1, 65)])
_SHA1 = _COUNTING + _words([_root_bits(n, 2, 30) for n in (2, 3, 5, 10)])
_SHA256 = _words(
    [_root_bits(p, 2, 32) for p in _PRIMES[:8]] + [_root_bits(p, 3, 32) for p in _PRIMES]
)


def _constructor(result_words: int, constants: bytes) -> Callable[..., Any]:
    def new(data: bytes = b"", /, *, usedforsecurity: bool = True) -> Any:
        """Has update, digest and hexdigest."""
        return builtin("digest.new")(result_words, constants, data)

    return new


implements("hashlib.md5")(_constructor(4, _MD5))
implements("hashlib.sha1")(_constructor(5, _SHA1))
implements("hashlib.sha256")(_constructor(8, _SHA256))


@implements("digest.hexdigest")
def hexdigest(self: Any, /) -> Any:
    """int(text, 16) % n is compiled too, though the int outgrows 64 bits."""
    return self.digest().hex()

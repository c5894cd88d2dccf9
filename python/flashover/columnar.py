"""Runs columnar rewrites for the plugin; see pipes.py and docs/rewrites.md.

A request is two lists: the source, the schemas of the arguments and the result, and the arguments'
ticket; and the places of the user's files. The answer is what went wrong, or else an empty item and
the tickets of the values and of any rows to defer.
"""

import collections
import functools
import time
import traceback
from typing import Any

import numpy as np
import pyarrow as pa

from . import pipes
from .ml import shared
from .ml.batch import Batch

_DLPACK_CPU = 1
_DLPACK_INT, _DLPACK_FLOAT, _DLPACK_BOOL = 0, 2, 6
_PATIENCE_NANOS = 120 * 10**9

_owners: collections.deque[int] = collections.deque()
_function_of = functools.cache(pipes.rewrite_in)
_settle_in = functools.cache(pipes.settle_in)


def main() -> None:
    requests, answers = pipes.open_pipes()
    while request := pipes.read(requests):
        places = pipes.read(requests)
        try:
            _settle_in(*map(bytes.decode, places))
            answer = [b"", *_answer(*request)]
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f" (line {f.lineno})" for f in frames if f.filename == "rewrite.py"]
            text = f"{type(error).__name__}: {error}{''.join(lines[-1:])}"
            answer = [text.encode(errors="replace")]
        pipes.write(answers, answer)


def _new_owner() -> int:
    """The time. This process may serve another task before the last has taken its answer, so only
    old answers are withdrawn, as those of tasks that were killed."""
    now = time.monotonic_ns()
    while _owners and now - _owners[0] > _PATIENCE_NANOS:
        shared.withdraw_offers(_owners.popleft())
    _owners.append(now)
    return now


def _answer(source: bytes, arguments: bytes, result: bytes, ticket: bytes) -> list[bytes]:
    owner = _new_owner()
    schema, (wanted,) = (pa.ipc.read_schema(pa.py_buffer(text)) for text in (arguments, result))
    batch = Batch(next(shared.Shared.open_all(ticket)), schema)
    given = _function_of(source.decode())(*(batch[at] for at in range(len(schema))))
    parts = given if isinstance(given, tuple) else (given,)
    if len(parts) not in (1, 2):
        raise TypeError("rewrite must return the values, or those and the rows to defer")
    types = (wanted.type, pa.bool_())
    return [_offer(part, of, len(batch), owner) for part, of in zip(parts, types, strict=False)]


def _offer(values: Any, wanted: pa.DataType, rows: int, owner: int) -> bytes:
    is_text = wanted in (pa.string(), pa.binary())
    bits = 0 if is_text else wanted.bit_width
    is_arrow = hasattr(values, "__arrow_c_device_array__")
    if not is_arrow and hasattr(values, "__dlpack__") and not isinstance(values, np.ndarray):
        if values.__dlpack_device__()[0] == _DLPACK_CPU:
            return _offer(np.from_dlpack(values), wanted, rows, owner)
        code = _DLPACK_FLOAT if pa.types.is_floating(wanted) else _DLPACK_INT
        tensor = values.__dlpack__()
        return shared.offer_tensor(
            tensor, _DLPACK_BOOL if bits == 1 else code, max(bits, 8), rows, owner
        )
    if not is_arrow or isinstance(values, pa.Array):
        whole = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else pa.array(values)
        values = whole.cast(wanted)
    schema, array = values.__arrow_c_device_array__()
    if (found := pa.Field._import_from_c_capsule(schema).type) != wanted:
        raise TypeError(f"rewrite returned {found}, and the UDF returns {wanted}")
    return shared.offer_array(array, bits, rows, owner)


if __name__ == "__main__":
    main()

"""A batch in shared memory, by way of src/api/shared_batches.h."""

from __future__ import annotations

import ctypes
import weakref
from collections.abc import Iterator
from ctypes import c_int, c_int64, c_size_t, c_uint64, c_void_p
from functools import cache
from typing import Any

from ..library import Report, load

_ARROW_DEVICE_ARRAY_WORDS = 16


class BatchFacts(ctypes.Structure):
    _fields_ = (("rows", c_int64), ("bytes", c_int64), ("card", c_int64), ("widths", c_uint64))


class ColumnFacts(ctypes.Structure):
    _fields_ = (("null_count", c_int64), ("value_count", c_int64), ("values", c_void_p))


@cache
def _library() -> ctypes.CDLL:
    library = load()
    library.fo_batch_describe.restype = BatchFacts
    library.fo_batch_describe_column.restype = ColumnFacts
    return library


def _call(function: str, *arguments: object) -> bytes:
    report = Report()
    if _library()[function](*arguments, ctypes.byref(report)):
        raise RuntimeError(report.take(_library()))
    return report.take_bytes(_library())


def _pointer_in(capsule: object, name: bytes) -> c_void_p:
    prototype = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)
    return c_void_p(prototype(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, name))


def offer_array(capsule: object, bits: int, rows: int, owner: int) -> bytes:
    """The ticket for a copy of an ArrowDeviceArray."""
    array = _pointer_in(capsule, b"arrow_device_array")
    return _call("fo_array_offer", array, c_int(bits), c_int64(rows), c_int64(owner))


def offer_tensor(capsule: object, type_code: int, bits: int, rows: int, owner: int) -> bytes:
    tensor = _pointer_in(capsule, b"dltensor")
    return _call(
        "fo_tensor_offer", tensor, c_int(type_code), c_int(bits), c_int64(rows), c_int64(owner)
    )


def withdraw_offers(owner: int) -> None:
    _library().fo_batches_withdraw(c_int64(owner))


def _capsule(function: str, *arguments: Any) -> object:
    """The call keeps the interpreter's lock."""
    prototype = ctypes.PYFUNCTYPE(ctypes.py_object, *map(type, arguments))
    return prototype((function, _library()))(*arguments)


class Shared:
    def __init__(self, opener: str, *arguments: object) -> None:
        self._handle = c_void_p()
        _call(opener, *arguments, ctypes.byref(self._handle))
        weakref.finalize(self, _library().fo_batch_close, self._handle).atexit = False
        self.facts: BatchFacts = _library().fo_batch_describe(self._handle)

    @staticmethod
    def open_all(tickets: bytes) -> Iterator[Shared]:
        """Each ticket starts with its size."""
        start = 0
        while start < len(tickets):
            size = c_int64.from_buffer_copy(tickets, start).value
            yield Shared("fo_batch_open", tickets[start : start + size], c_size_t(size))
            start += size

    def downloaded(self) -> Shared:
        return Shared("fo_batch_download", self._handle)

    def column(self, index: int) -> ColumnFacts:
        facts: ColumnFacts = _library().fo_batch_describe_column(self._handle, c_int64(index))
        return facts

    def to_pyarrow(self, schema: Any) -> Any:
        """Of a batch on the host, without a copy."""
        import pyarrow as pa

        exported = (c_int64 * _ARROW_DEVICE_ARRAY_WORDS)()
        _call("fo_batch_to_arrow", self._handle, exported)
        return pa.RecordBatch._import_from_c(ctypes.addressof(exported), schema)

    def arrow_capsule(self, column: int = -1) -> object:
        """Of the whole batch, or of one column."""
        return _capsule("fo_batch_arrow_capsule", self._handle, c_int64(column))

    def tensor_capsule(self, index: int, type_code: int, bits: int) -> object:
        arguments = (self._handle, c_int64(index), c_int(type_code), c_int(bits))
        return _capsule("fo_batch_tensor_capsule", *arguments)

"""Runs a UDF through the C library, without Spark, and compares it with CPython.

    from udf.native import assert_native

    assert_native(lambda a, b: (a // b, a % b), "bigint, bigint", [(7, 2), (None, 1)])

FLASHOVER_TEST_LIBRARY names the libflashover.so, and FLASHOVER_TEST_DEVICE may be `gpu`; pytest's
--device sets the latter. This file needs only the standard library, so any Python can run it.
"""

import atexit
import ctypes
import datetime
import functools
import os
import struct
from pathlib import Path

from flashover.library import Report
from flashover.lift import lift

ROOT = Path(__file__).resolve().parents[2]
DONE, OUTPUT, INPUT, REPLAY = range(4)
BATCH_ROWS = 1000
EPOCH = datetime.date(1970, 1, 1)
FORMATS = {
    "boolean": "?",
    "tinyint": "b",
    "smallint": "h",
    "int": "i",
    "bigint": "q",
    "float": "f",
    "double": "d",
    "date": "i",
    "timestamp_ntz": "q",
}
VECTOR = (
    '(nested vector ("type" (required tinyint)) ("size" int) '
    '("indices" (nested array (required int))) ("values" (nested array (required double))))'
)
NESTED = {"vector": VECTOR, **{f"array<{name}>": f"(nested array {name})" for name in FORMATS}}


class NotCompiledError(Exception):
    """Its text is the reason that a user would read."""


class Deferred:
    def __repr__(self):
        return "DEFERRED"


DEFERRED = Deferred()


class Outcome(ctypes.Structure):
    _fields_ = (
        ("event", ctypes.c_int),
        ("count", ctypes.c_int64),
        ("tag", ctypes.c_int64),
        ("bytes", ctypes.c_void_p),
        ("size", ctypes.c_size_t),
        ("metrics", ctypes.c_void_p),
    )


@functools.cache
def library():
    path = os.environ.get("FLASHOVER_TEST_LIBRARY", ROOT / "build/release/libflashover.so")
    c = ctypes.CDLL(str(path))
    c.fo_give_bytes.restype = ctypes.c_void_p
    c.fo_give_bytes.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int64, ctypes.c_int64)
    for name, variable in (
        ("nvrtc", "NVRTC"),
        ("compiler", "COMPILER"),
        ("cacheDir", "TEST_CACHE"),
    ):
        value = os.environ.get(f"FLASHOVER_{variable}", "")
        c.fo_configure(name.encode(), value.encode(), ctypes.byref(Report()))
    atexit.register(c.fo_trim, ctypes.byref(Report()))  # which waits for compilers that still run
    return c


def call(name, *arguments, failure=RuntimeError):
    """Calls an entry point that takes a report last, and gives the report's text."""
    report = Report()
    status = getattr(library(), name)(*arguments, ctypes.byref(report))
    text = report.take(library())
    if status:
        raise failure(text)
    return text


def encode(types, row):
    """An UnsafeRow, behind its size."""
    nulls, slots, tail = 0, b"", b""
    for position, (kind, value) in enumerate(zip(types, row, strict=True)):
        if value is None:
            nulls |= 1 << position
            slots += bytes(8)
        elif kind in FORMATS:
            number = (value - EPOCH).days if kind == "date" else value
            if kind == "timestamp_ntz":
                number = (value - datetime.datetime(1970, 1, 1)) // value.resolution
            slots += struct.pack(FORMATS[kind], number).ljust(8, b"\0")
        else:
            data = bytes_of(kind, value)
            slots += struct.pack("II", len(data), 8 + 8 * len(types) + len(tail))
            tail += data + bytes(-len(data) % 8)
    return struct.pack("QQ", 8 + len(slots) + len(tail), nulls) + slots + tail


def bytes_of(kind, value):
    if kind == "vector":
        is_dense = not hasattr(value, "indices")
        head = (1, None, None) if is_dense else (0, value.size, value.indices.tolist())
        types = ["tinyint", "int", "array<int>", "array<double>"]
        return encode(types, (*head, value.values.tolist()))[8:]
    if kind not in NESTED:
        return value.encode() if kind == "string" else value
    nulls = sum(1 << at for at, item in enumerate(value) if item is None)
    items = b"".join(struct.pack(FORMATS[kind[6:-1]], 0 if x is None else x) for x in value)
    head = struct.pack("q", len(value)) + nulls.to_bytes((len(value) + 63) // 64 * 8, "little")
    return head + items + bytes(-len(items) % 8)


def decode(types, data):
    while data:
        size, nulls = struct.unpack_from("QQ", data)
        row, data = data[8 : 8 + size], data[8 + size :]
        yield [None if nulls >> at & 1 else field(kind, row, at) for at, kind in enumerate(types)]


def field(kind, row, position):
    if kind in FORMATS:
        (number,) = struct.unpack_from(FORMATS[kind], row, 8 + 8 * position)
        return EPOCH + datetime.timedelta(number) if kind == "date" else number
    size, offset = struct.unpack_from("II", row, 8 + 8 * position)
    data = bytes(row[offset : offset + size])
    return data.decode() if kind == "string" else data


def split(types):
    return [name.strip() for name in types.split(",")] if isinstance(types, str) else list(types)


def described(types):
    return " ".join(NESTED.get(name, name) for name in types)


def segment(chain, types, result, kind="pickle"):
    """Its second output is true, and so tells a compiled row from a deferred one."""
    columns = " ".join(f"(column {n})" for n in range(len(types)))
    unit = lift(*chain, has_vectors="vector" in (*types, result)).text
    udf = f"(call PythonUDF {described([result])} (with {unit} (kind {kind})) {columns})"
    return f"(segment (types {described(types)}) (output {udf} (literal boolean 1)))".encode()


def refusal(function, types, result="string"):
    """Why the function is not compiled, or None. This starts no C compiler, so it is quick."""
    try:
        call("fo_check", segment([function], split(types), result), failure=NotCompiledError)
    except NotCompiledError as reason:
        return str(reason)
    return None


def show(function, types, result="string"):
    """The function's IR and C."""
    return call("fo_show", segment([function], split(types), result), failure=NotCompiledError)


def pull(operators, rows, outputs):
    """Steps the last operator until it gives output, and gives its outcome; or None at the end."""
    *earlier, operator = operators
    while True:
        outcome = Outcome()
        if warning := call("fo_step", operator, ctypes.byref(outcome)):
            raise RuntimeError(warning)  # such as a kernel that failed to compile
        if outcome.event in (DONE, OUTPUT):
            return outcome if outcome.event == OUTPUT else None
        if outcome.event == REPLAY:
            answer = encode([*outputs, "boolean"], (None, False, False))
            give(operator, [answer] * outcome.count)
        elif earlier and pull(earlier, rows, outputs):
            library().fo_give_batch(operator, earlier[-1])
        elif not earlier and rows:
            give(operator, rows[:BATCH_ROWS])
            del rows[:BATCH_ROWS]
        else:
            library().fo_give_end(operator)


def give(operator, rows):
    data = b"".join(rows)
    ctypes.memmove(library().fo_give_bytes(operator, len(data), len(rows), 0), data, len(data))


def run(function, types, rows, result="string", kind="pickle"):
    """Each row's result, or DEFERRED. `function` may be a list, which is then a chain."""
    types = split(types)
    description = segment(
        function if isinstance(function, list) else [function], types, result, kind
    )
    return run_operators([description], types, rows, result)


def run_operators(middle, types, rows, result):
    """The last of these descriptions is a segment with the outputs that `segment` gives."""
    outputs = [result, "boolean"]
    call("fo_check", middle[-1], failure=NotCompiledError)
    descriptions = (
        f"(from-rows (types {described(types)}))".encode(),
        *middle,
        f"(to-rows (types {described(outputs)}))".encode(),
    )
    task, operators, results = ctypes.c_void_p(), [], []
    call(
        "fo_task_open", os.environ.get("FLASHOVER_TEST_DEVICE", "cpu").encode(), ctypes.byref(task)
    )
    try:
        for text in descriptions:
            operators.append(ctypes.c_void_p())
            call("fo_open", task, text, ctypes.byref(operators[-1]))
        waiting = [encode(types, row) for row in rows]
        while outcome := pull(operators, waiting, outputs):
            data = memoryview(ctypes.string_at(outcome.bytes, outcome.size))
            results += [value if kept else DEFERRED for value, kept in decode(outputs, data)]
    finally:
        for operator in operators:
            library().fo_close(operator)
        library().fo_task_close(task)
    return results


def assert_native(function, types, rows, result=None, share=1.0, same=None):
    """Every row has CPython's result or is deferred, and one on which CPython raises is deferred.

    Of the other rows, at least `share` are not deferred. Without a `result` type, what is compared
    is repr() of the result. `same(got, expected)` replaces the comparison of their reprs."""
    rows = list(rows)
    results = run(function if result else [function, repr], types, rows, result or "string")
    answered, deferred = 0, []
    for row, got in zip(rows, results, strict=True):
        try:
            expected = function(*row) if result else repr(function(*row))
        except Exception as error:
            assert got is DEFERRED, f"{row!r}: got {got!r}, but Python raises {error!r}"
            continue
        answered += 1
        if got is DEFERRED:
            deferred.append(row)
        else:
            is_same = same(got, expected) if same else repr(got) == repr(expected)
            assert is_same, f"{row!r}:\n     got {got!r}\nexpected {expected!r}"
    message = f"{len(deferred)} of {answered} rows were deferred, such as {deferred[:5]!r}"
    assert answered - len(deferred) >= share * answered, message
    return results


def compile_without_optimizing():
    """For a process that tests the front end, where the C compiler would take most of the time."""
    call("fo_configure", b"compiler", b'sh\n-c\nexec cc "$@" -O0\ncc')

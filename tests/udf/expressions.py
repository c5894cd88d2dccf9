"""Checks many expressions against CPython with one compile."""

import importlib

from udf.native import assert_native

# A subclass comes before its base.
CAUGHT = (
    *("UnicodeDecodeError", "UnicodeEncodeError", "ValueError"),
    *("TypeError", "AttributeError", "IndexError", "KeyError", "OverflowError"),
)
MODULES = ("base64", "hashlib", "string", "unicodedata", "urllib.parse", "zlib")


def assert_expressions(parameters, expressions, rows, share=1.0, **constants):
    """`parameters` is like "s string, i int". Each row goes to each expression on its own, so one
    that defers hides nothing of the others. The class of an exception counts as a result."""
    names, types = zip(*(pair.split() for pair in parameters.split(",")), strict=True)
    lines = [f"def evaluate(case, {', '.join(names)}):", "  try:"]
    lines += [f"    if case == {n}: result = {text}" for n, text in enumerate(expressions)]
    lines += ["    return ascii(result)"]
    lines += [f"  except {name}: return '{name}'" for name in CAUGHT]
    namespace = {name.rpartition(".")[2]: importlib.import_module(name) for name in MODULES}
    namespace |= {"__name__": "__main__", **constants}
    exec("\n".join(lines), namespace)
    rows = list(rows)
    cases = [(n, *row) for n in range(len(expressions)) for row in rows]
    return assert_native(namespace["evaluate"], ["int", *types], cases, "string", share)

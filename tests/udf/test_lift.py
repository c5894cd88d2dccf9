"""What the lifter refuses, and what it learns without running the user's code."""

import collections
import datetime
import decimal
import enum
import importlib
import logging
import os
import pickle
import random
import sys
import time
import warnings

import pytest
from pyspark import Broadcast, cloudpickle
from pyspark.accumulators import INT_ACCUMULATOR_PARAM, Accumulator

from flashover.lift import fingerprint, lift
from udf import language_cases
from udf.native import DEFERRED, assert_native, refusal, run


class Size(enum.IntEnum):
    SMALL = 1


class Text(str):
    pass


class Anything:
    def __eq__(self, other):
        return True


class Watchful:
    """Records every way in which its code could be run."""

    touched = False

    def __getattr__(self, name):
        Watchful.touched = True

    def __bool__(self):
        Watchful.touched = True
        return True

    @property
    def __class__(self):
        Watchful.touched = True
        return int


COUNTS = collections.defaultdict(int)
PAIR = collections.namedtuple("Pair", "a b")(1, 2)
NESTED = {"sizes": [Size.SMALL]}
TEXT = Text("a")
TOTAL = Accumulator(-1, 0, INT_ACCUMULATOR_PARAM)
LOG = logging.getLogger(__name__)
SEEN = []
CYCLE = []
CYCLE.append(CYCLE)


def writes_global(n):
    global SEEN
    SEEN = n


def counter():
    count = 0

    def bump(n):
        nonlocal count
        count += n

    return bump


def opens_file(n):
    with open("file") as file:
        return file


def imports_unloaded(n):
    import antigravity

    return antigravity


def cleans_up(n):
    def items():
        try:
            yield 1
        finally:
            log.append(n)

    log = []
    return next(items()), log


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda n: print(n), "print writes a message"),
        (lambda n: LOG.info(n), "logging.Logger writes a message"),
        (lambda n: os.environ["HOME"], "os.environ does input or output"),
        (lambda n: random.random(), "random.random is random"),
        (lambda n, draw=random.randint: draw(0, n), "is random"),
        (lambda n, draw=random.random: draw(), "random.random is random"),
        (lambda n: time.time(), "time.time reads the clock"),
        (lambda n: datetime.datetime.now(), "datetime.datetime.now reads the clock"),
        (lambda n: TOTAL.add(n), "an accumulator keeps state"),
        (lambda n: pytest.approx(n), "pytest.approx is from another library"),
        (lambda n: COUNTS[n], "collections.defaultdict does not behave like a plain dict"),
        (lambda n: str(PAIR), "Pair does not behave like a plain tuple"),
        (lambda n: str(NESTED), "Size does not behave like a plain int"),
        (lambda n: TEXT, "Text does not behave like a plain str"),
        (lambda n, wildcard=Anything(): n in [wildcard], "Anything is not compiled"),  # noqa: B008
        (lambda n: Text(n), "making an instance of"),
        (lambda n: SEEN.append(n), "changes a list that outlives the call"),
        (lambda n: len(CYCLE), "nested more than"),
        (lambda n: n & 2**64, "more than 64 bits"),
        (lambda n: "\ud800", "lone surrogate"),
        (lambda n: undefined, "the name undefined is not defined"),  # noqa: F821
        (writes_global, "assigning to the global SEEN"),
        (counter(), "assigning to the nonlocal count"),
        (opens_file, "open does input or output"),
        (imports_unloaded, "antigravity is imported inside the function"),
        (cleans_up, "a yield under a finally"),
    ],
)
def test_refusal_names_the_cause(function, reason):
    assert reason in refusal(function, "bigint")


def complains(text):
    try:
        return int(text)
    except ValueError as error:
        print("bad", text, file=sys.stderr)
        logging.getLogger("rows").warning("%s", error)
        LOG.info(text)
        warnings.warn(text, stacklevel=1)
        return -1


def complains_and_remembers(n):
    if n < 0:
        print(n)
        SEEN.append(n)
    return len(SEEN)


def test_a_message_on_a_rare_path_defers_its_row():
    assert run(complains, "string", [("7",), ("x",)], "bigint") == [7, DEFERRED]
    assert "outlives the call" in refusal(complains_and_remembers, "bigint")
    assert "print writes" in refusal(lambda n: None if n is None else print(n) or n, "bigint")


def test_refusal_names_the_users_line_and_not_the_librarys():
    def key(n):
        return print(n)

    line = key.__code__.co_firstlineno + 1
    assert f"in key, line {line}:" in refusal(lambda n: max(range(n), key=key), "bigint")
    assert "in <lambda>, line" in refusal(lambda n: max(range(n), key=print), "bigint")


def test_runs_none_of_the_users_code():
    watchful = Watchful()
    for function in (lambda n: watchful.size, lambda n: 1 if watchful else 0, lambda n: [watchful]):
        assert refusal(function, "bigint")
    assert not Watchful.touched


def test_refuses_constants_past_the_limit():
    text = "x" * (17 << 20)
    assert "constants take more than 16 MB" in refusal(lambda n: text[n], "bigint")


def test_refuses_under_another_decimal_context():
    with decimal.localcontext() as context:
        context.prec = 5
        assert "changes the context of decimal" in refusal(lambda n: n, "bigint")


def test_a_base_class_of_decimals_errors_is_not_passed_over():
    def parse(text):
        try:
            return decimal.Decimal(text)
        except decimal.DecimalException:
            return "decimal"
        except Exception:
            return "other"

    assert_native(parse, "string", [("abc",), ("1.5",)], share=0.5)


def test_chain_passes_results_unconverted():
    chain = [lambda n: (n, n / 2), lambda pair: pair[::-1]]
    assert run([*chain, repr], "bigint", [(3,)]) == ["(1.5, 3)"]


def test_reports_the_imported_modules_that_it_reads(tmp_path, monkeypatch):
    (tmp_path / "rates.py").write_text("RATE = 3\n")
    (tmp_path / "fares.py").write_text("import rates\ndef toll(n): return n * rates.RATE\n")
    monkeypatch.syspath_prepend(tmp_path)
    try:
        modules = lift(importlib.import_module("fares").toll).modules
        assert modules == {name: fingerprint(name) for name in ("rates", "fares")}
        (tmp_path / "rates.py").write_text("RATE = 4\n")
        assert fingerprint("rates") != modules["rates"]
    finally:
        del sys.modules["rates"], sys.modules["fares"]


def test_lifts_what_was_pickled_by_value():
    """As a UDF from a script or notebook arrives: its classes and helpers are copies."""
    cloudpickle.register_pickle_by_value(language_cases)
    try:
        names = ("constants", "objects", "named_tuples", "annotations")
        pickled = cloudpickle.dumps([getattr(language_cases, name) for name in names])
    finally:
        cloudpickle.unregister_pickle_by_value(language_cases)
    language_cases.check(cloudpickle.loads(pickled))


def test_reads_a_broadcast_variable(tmp_path):
    (tmp_path / "value").write_bytes(pickle.dumps({1: "one"}))
    names = Broadcast(path=str(tmp_path / "value"))
    assert_native(lambda n, shared=names: (names.value.get(n), len(shared.value)), "bigint", [(1,)])


def test_a_local_table_is_a_constant_only_if_it_is_never_changed():
    def reads(n):
        names, odd = {1: "one", 2: "two"}, [1, 3, 5]
        return names.get(n), [i for i in range(n) if i in odd]

    def changes(n):
        names, odd, even = {1: "one"}, [1, 3, 5], [0, 2, 4]
        alias = names
        alias[n] = "new"
        (lambda: odd.append(n))()
        [even][0].append(n)
        return names.get(n), len(odd), len(even)

    assert '(const 1 (dict (int 1) (str "one")' in lift(reads).text
    assert "list.extend" not in lift(reads).text
    assert_native(lambda n: (reads(n), changes(n)), "bigint", [(1,), (4,), (2,)])

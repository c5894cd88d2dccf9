"""Accepted rewrites in a job. tests/rewrites has the workflow that leads to them."""

import json
import zlib
from itertools import count

import pytest
from pyspark.sql import functions as F

from compare import assert_same, total
from flashover.fingerprint import Reach
from flashover.rewrites.folder import ACCEPTANCE, Folder, Rewrite
from flashover.session import explanation
from flashover.testing import settings

ROWS = [(n, None if n % 9 == 8 else "é" * (n % 3) + str(n)) for n in range(60)]
NUMBERS = count()

# Each leaves the multiples of ten to the original.
TRIPLING = {
    "sql": "if(n % 10 = 0, raise_error('defer'), 3 * n)",
    "python": "def rewrite(n):\n    assert n % 10\n    return 3 * n\n",
    "columns": """import numpy
def rewrite(n):
    n = numpy.asarray(n)
    return 3 * n, n % 10 == 0""",
    "java": """import dev.flashover.udf.*;
        public class Rewrite implements ColumnarFunction {
          public Column evaluate(Column[] n) {
            Column rest = n[0].mod(Scalar.fromInt(10));
            return n[0].mul(Scalar.fromInt(3)).deferUnless(rest.castTo("boolean"));
          }
        }""",
    "c": """FO_FUNCTION int64_t rewrite(fo_call *call, int64_t n) {
        if (n % 10 == 0) fo_defer(call);
        return 3 * n;
    }""",
    "cuda": """FO_KERNEL(rewrite) {
        FO_EACH (i, args.rows) {
            int64_t n = FO_VALUES(int64_t, args.arguments[0])[i];
            FO_VALUES(int64_t, args.result)[i] = 3 * n;
            args.deferred[i] = n % 10 == 0;
        }
    }""",
}
REVERSING = {
    "columns": """import pyarrow.compute
def rewrite(text):
    return pyarrow.compute.utf8_reverse(text.to_pyarrow())""",
    "c": """FO_FUNCTION fo_text rewrite(fo_call *call, fo_text text) {
        uint8_t *out = fo_alloc(call, text.size);
        for (int32_t i = 0; out && i < text.size; i++) {
            if (text.data[i] > 127) fo_defer(call);
            out[text.size - 1 - i] = text.data[i];
        }
        return fo_text_of(out, text.size);
    }""",
}
# It moves the first argument out of its parent, as Arrow's interface allows.
MOVING = """import org.apache.spark.unsafe.Platform;
    public class Rewrite implements dev.flashover.udf.ArrowFunction {
      public void evaluate(long arguments, long values, long deferred) {
        long first = Platform.getLong(null, Platform.getLong(null, arguments + 48));
        Platform.copyMemory(null, arguments, null, values, 128);
        Platform.copyMemory(null, first, null, values, 80);
        Platform.putLong(null, first + 64, 0);
      }
    }"""


def functions(factor=3):
    """Made here so that they are pickled whole. zlib keeps them from compiling."""

    def tripled(n):
        if n == 1000:
            raise ValueError("too large")
        return factor * n + len(zlib.compress(b"")) * 0

    def reversed_text(text):
        return text and zlib.decompress(zlib.compress(text[::-1].encode())).decode()

    return tripled, reversed_text


TRIPLED, REVERSED = functions()


@pytest.fixture
def accepted(tmp_path):
    """accepted(function, kind, source): the settings of a job that has this rewrite."""

    def accept(function, kind, source, arguments="n bigint", returns="bigint", **more):
        reach = Reach(function)
        original = {"language": "python", "known_as": reach.known_as}
        rewrite = Rewrite("job.py:udf", arguments, returns, kind, source=source, **more)
        folder = Folder(tmp_path / str(next(NUMBERS)) / "faster")
        folder.save(rewrite)
        record = {"original": original | {"fingerprints": reach.fingerprints}}
        record |= {"devices": rewrite.devices, "accepted_by": "tester"}
        folder.write(ACCEPTANCE, rewrite.terms | record)
        return {"spark.flashover.rewrites": str(folder.path.parent)}

    return accept


@pytest.fixture
def rows(table):
    return table("id bigint, text string", ROWS)


def calling(rows, function, column="id", returns="bigint"):
    return lambda: rows.filter("id != 7").select("text", F.udf(function, returns)(column))


@pytest.mark.parametrize(
    "kind",
    [
        pytest.param(
            kind,
            marks=[pytest.mark.smoke] * (kind in ("columns", "cuda"))
            + [pytest.mark.lines] * (kind == "java"),
        )
        for kind in TRIPLING
    ],
)
def test_each_kind_answers_and_the_original_takes_what_it_defers(spark, rows, accepted, kind):
    conf = accepted(TRIPLED, kind, TRIPLING[kind])
    frame = assert_same(spark, calling(rows, TRIPLED), conf=conf)
    assert total(frame, "replayedRows") == 6
    assert "uses the rewrite faster (" in explanation(frame)
    assert "accepted by tester" in explanation(frame)


@pytest.mark.slow
def test_tasks_that_share_a_python_process_each_get_their_answer(spark, accepted):
    conf = accepted(TRIPLED, "columns", TRIPLING["columns"])
    numbers = spark.range(1, 401, numPartitions=80)
    frame = assert_same(spark, lambda: numbers.select(F.udf(TRIPLED, "bigint")("id")), conf=conf)
    assert total(frame, "replayedRows") == 40


@pytest.mark.parametrize("kind", REVERSING)
def test_text_and_nulls(spark, rows, accepted, kind):
    conf = accepted(REVERSED, kind, REVERSING[kind], "text string", "string", nulls="null")
    frame = assert_same(spark, calling(rows, REVERSED, "text", "string"), native=None, conf=conf)
    foreign = sum("é" in (text or "") for n, text in ROWS if n != 7)
    assert "uses the rewrite" in explanation(frame)
    assert total(frame, "replayedRows") == (foreign if kind == "c" else 0)


def test_a_function_in_the_jvm_gets_arrow_arrays(spark, rows, accepted):
    same = functions(1)[0]
    frame = assert_same(spark, calling(rows, same), conf=accepted(same, "java", MOVING))
    assert total(frame, "replayedRows") == 0


def test_the_original_raises_for_a_deferred_row(spark, accepted):
    conf = accepted(TRIPLED, "sql", TRIPLING["sql"])
    large = spark.range(998, 1002).selectExpr("id", "'' text")
    with settings(spark, conf), pytest.raises(Exception, match="ValueError: too large"):
        calling(large, TRIPLED)().collect()


def test_where_limits_a_rewrite(spark, rows, accepted):
    conf = accepted(TRIPLED, "sql", "3 * least(n, 49)", where="n < 50")
    assert total(assert_same(spark, calling(rows, TRIPLED), conf=conf), "replayedRows") == 10


def test_a_changed_original_or_another_type_has_no_rewrite(spark, rows, accepted):
    conf = accepted(TRIPLED, "sql", "-1")
    assert_same(spark, calling(rows, functions(4)[0]), native=False, conf=conf)
    assert_same(spark, calling(rows, TRIPLED, F.col("id").cast("int")), native=False, conf=conf)


@pytest.mark.parametrize("file", ["rewrite.sql", ACCEPTANCE])
def test_what_was_edited_after_acceptance_is_ignored(spark, rows, accepted, tmp_path, file):
    conf = accepted(TRIPLED, "sql", "-1")
    path = next(tmp_path.rglob(file))
    later = json.loads(next(tmp_path.rglob(ACCEPTANCE)).read_text()) | {"format": 2}
    path.write_text("-2" if file == "rewrite.sql" else json.dumps(later))
    assert_same(spark, calling(rows, TRIPLED), native=False, conf=conf)


def test_line_ends_and_a_mark_change_nothing(spark, rows, accepted, tmp_path):
    conf = accepted(TRIPLED, "sql", "3\n* n\n")
    next(tmp_path.rglob("rewrite.sql")).write_bytes("\ufeff3\r\n* n\r\n".encode())
    assert_same(spark, calling(rows, TRIPLED), conf=conf)


@pytest.mark.parametrize(
    ("kind", "source"),
    [("c", "not C"), ("columns", "def rewrite(n):\n    return [1]"), ("cuda", None)],
)
def test_one_that_fails_or_lacks_its_device_gives_way(spark, rows, accepted, device, kind, source):
    devices = [device] if source else [{"cpu": "gpu", "gpu": "cpu"}[device]]
    conf = accepted(TRIPLED, kind, source or TRIPLING[kind], devices=devices)
    frame = assert_same(spark, calling(rows, TRIPLED), native=None, conf=conf)
    assert total(frame, "replayedRows") == len(ROWS) - 1

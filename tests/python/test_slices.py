"""Taking a UDF out of a job, and telling it from another."""

import runpy
from textwrap import dedent

import pytest

from flashover.fingerprint import Reach, forget_files
from flashover.insight.slices import UnknownError
from flashover.insight.sources import Source

JOB = """
from __future__ import annotations
import re
try:
    import absent_module as codec
except ImportError:
    import json as codec
from pyspark.sql.functions import udf as wrap

RATES = {"a": 1}
for letter in "bc":
    RATES[letter] = 2
RATES.update(d=3)

class Scale:
    by = 10

def main(limit):
    offset = 5

    def rate(key: Unknown):
        "The rate."
        return RATES[re.sub(" ", "", key)] * Scale.by + offset + len(codec.dumps(0))

    made = wrap(rate)
    cut = wrap(lambda text: text[:limit])
    return made
"""


@pytest.fixture
def written(tmp_path):
    def write(text):
        path = tmp_path / f"job{len(list(tmp_path.iterdir()))}.py"
        path.write_text(dedent(text))
        forget_files()
        return path

    return write


def made(path, name):
    source = Source(path)
    (site,) = source.named(name)
    return source.made(site)


def test_a_slice_is_the_jobs_own_function(written):
    path = written(JOB)
    function = made(path, "made").func
    assert [function(key) for key in ("a", "c ", "d")] == [16, 26, 36]
    of_the_job = runpy.run_path(path, run_name="__main__")["main"](1).func
    assert Reach(function).fingerprints == Reach(of_the_job).fingerprints
    assert len(Reach(function).fingerprints) == 2


def test_the_job_does_not_run(written):
    assert made(written(JOB + "raise SystemExit\n"), "rate").func("a") == 16


@pytest.mark.parametrize(
    ("text", "name", "why"),
    [
        (JOB, "cut", "it uses limit"),
        ("s = SparkSession.builder\nrows = s.sql('x')\ndef f(): return rows", "f", "line 1"),
        ("x = 1 / 0\ndef f(): return x", "f", "ZeroDivisionError"),
    ],
)
def test_what_only_the_job_has_is_named(written, text, name, why):
    with pytest.raises(UnknownError, match=why):
        made(written(text), name)


def test_each_way_to_make_a_udf_is_found(written):
    text = """
        @F.udf
        def a(x): ...
        @pandas_udf("int")
        def b(x): ...
        c = F.udf(lambda x: x, "int")
        d = udf(returnType="int")(helper)
        spark.udf.register("e", module.function)
        df.select(udf(f=g)("x"), udf(h, IntegerType())("x"))
        atexit.register("no", udf)
    """
    assert [site.names[0] for site in Source(written(text)).sites] == [*"abc", "helper", *"egh"]


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("import re\n", "import re  # a comment\n\n\n", True),
        ('"The rate."', '"Its rate."', True),
        ("key: Unknown", "key: str", True),
        ("offset = 5", "offset = 6", False),
        ("d=3", "d=4", False),
        ("by = 10", "by = 11", False),
        ("+ offset", "- offset", False),
    ],
)
def test_a_fingerprint_follows_what_a_function_computes(written, old, new, is_same):
    before, after = (
        Reach(made(written(text), "rate").func) for text in (JOB, JOB.replace(old, new))
    )
    assert (before.fingerprints[0] == after.fingerprints[0]) == is_same


def test_a_function_of_an_installed_package_is_known_by_its_code():
    assert pytest.approx.__code__ in Reach(pytest.approx).codes
    assert (
        pytest.approx.__code__
        not in Reach(eval("lambda: f", {"f": pytest.approx, "__name__": "job"})).codes
    )


def test_the_fingerprint_of_source_is_the_same_on_every_python(written):
    """Accepted rewrites hold these, so it may never change."""
    assert Reach(made(written(JOB), "rate").func).fingerprints[0] == (
        "source-1d480a57c829191c8e6246d15edbfed4c46fda3fb80f695f35d84e040fe9a884"
    )

"""Each function of this folder, compiled and in the JVM itself, on generated rows."""

import os
import re
import subprocess
from pathlib import Path

import pyspark
import pytest

import flashover
from jvm_jars import jar_of, main_jar

OPENED = (
    "java.lang.invoke",
    "java.net",
    "java.nio",
    "java.util",
    "sun.nio.ch",
    "sun.util.calendar",
)
LEAST_NATIVE = 0.65

REASONS = {
    "draws": "scala.util.Random.nextInt, which is not deterministic",
    "fillsCache": "which is shared state",
    "prints": "it calls scala.Predef.println, which does I/O",
    "readsClock": "System.currentTimeMillis, which is not deterministic",
    "readsFile": "the lazy value cases.Refused.settings calls scala.io.",
    "readsVariable": "it reads cases.Refused.threshold, which is mutable shared state",
    "reflects": "Class.forName, which uses reflection",
    "refusedLastValue": "it may read an earlier row's org.apache.hadoop.io.Text",
    "refusedSometimesShared": "it writes cases.Aliasing$Box.wide, which is shared state",
    "variablePattern": "a regular expression is not a constant",
    "writesArray": "it writes a constant array, which is shared state",
    "writesCaptured": "it writes scala.runtime.IntRef.elem, which is shared state",
    "writesVariable": "it writes cases.Refused.calls, which is shared state",
}


def outcomes(device, scratch, suites, jars):
    spark = Path(pyspark.__file__).with_name("jars") / "*"
    command = [
        *("java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8"),
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED),
        "-Duser.timezone=America/Los_Angeles",
        f"-Dflashover.cacheDir={scratch}/kernels",
        f"-Dflashover.nvrtc={os.environ.get('FLASHOVER_NVRTC', '')}",
        '-Dflashover.compiler=sh\n-c\nexec cc "$@" -O0\ncc',  # or it takes most of the time
        *("-cp", ":".join(map(str, [flashover.jar_path(), *jars, spark]))),
        *("dev.flashover.bridge.Differential", device, ".", *(f"cases.{s}" for s in suites)),
    ]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stderr[-3000:]
    found = [line.split("\t", 2) for line in re.findall(r"^\w+\.\w+\t.*", done.stdout, re.M)]
    assert {name.split(".")[0] for name, _, _ in found} == set(suites)
    return found


def faults(found):
    for name, outcome, detail in found:
        if reason := REASONS.get(name.split(".")[1]):
            is_sound = outcome == "refused" and reason in detail
        else:
            native, deferred = map(int, detail.split()[:2]) if outcome == "same" else (0, 1)
            is_sound = native > LEAST_NATIVE * (native + deferred)
        if not is_sound:
            yield f"{name}: {outcome} {detail}"


def test_the_language(device, tmp_path):
    assert not list(
        faults(outcomes(device, tmp_path, ["Language", "Aliasing", "Refused"], [main_jar()]))
    )


@pytest.mark.slow
def test_the_libraries(device, tmp_path):
    scala = "Scala212" if pyspark.__version__ < "4" else "Scala213"
    suites = ["Texts", "Collections", "Quantities", "Everyday", "Pipelines", scala]
    jars = [main_jar(), jar_of(*(f"{name}.scala" for name in suites), against=[main_jar()])]
    assert not list(faults(outcomes(device, tmp_path, [*suites, "JavaCases"], jars)))

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from flashover.rewrites.child import Lab
from flashover.rewrites.folder import Rewrite
from flashover.rewrites.verify import verify
from rewrites.planted import PLANTED

ORIGINALS = Path(__file__).with_name("originals.py")


def rewrite(name, arguments, returns, source, kind="sql", **more):
    return Rewrite(f"{ORIGINALS}:{name}", arguments, returns, kind, source=source, **more)


def twins(fault):
    name, arguments, returns, wrong, right, kind = PLANTED[fault]
    return [rewrite(name, arguments, returns, source, kind) for source in (wrong, right)]


@pytest.mark.slow
@pytest.mark.parametrize("fault", PLANTED)
def test_a_planted_fault_is_found_and_its_twin_passes(lab, fault):
    wrong, right = (verify(lab, one, [], []) for one in twins(fault))
    assert (wrong["verdict"], right["verdict"]) == ("differs", "agrees"), (wrong, right)


def test_the_row_that_differs_is_the_smallest(lab):
    found = verify(lab, twins("division towards zero")[0], [], [])["difference"]
    assert found["row"] == {"a": "-1"}
    assert (found["original"], found["candidate"]) == ("gives -1", "gives 0")


def test_evidence_names_the_devices_and_the_branches_not_reached(lab):
    limited = rewrite("discount", "a int", "int", "0", where="a < 86400")
    found = verify(lab, limited, [], [])
    assert (found["verdict"], "cpu" in found["devices"]) == ("agrees", True), found
    assert {check["zone"] for check in found["checks"]} == {"UTC", "America/St_Johns"}
    assert (found["coverage"]["reached"], found["coverage"]["branches"]) == (2, 4)


@pytest.mark.parametrize(
    ("candidate", "reason"),
    [
        (rewrite("absent", "a int", "int", "a"), "has no UDF or function called absent"),
        (rewrite("weeks", "int", "int", "a"), "the arguments need names"),
        (rewrite("weeks", "a int", "whole", "a"), "'whole', cannot be read"),
        (rewrite("weeks", "a int", "int", "a) + (a"), "Spark does not take the SQL"),
        (rewrite("weeks", "a int", "int", "raise_error('defer')"), "answered no row"),
        (rewrite("weeks", "a int", "int", "int x = y;", "c"), "undeclared"),
        (rewrite("shuffled", "a int", "double", "a"), "different answers for the same arguments"),
    ],
)
@pytest.mark.slow
def test_what_cannot_be_checked_says_why(lab, candidate, reason):
    found = verify(lab, candidate, [], [])
    assert found["verdict"] == "unchecked"
    assert reason in found["reason"]


@pytest.mark.slow
def test_a_tolerance_lets_floats_differ(lab):
    wrong = twins("a short constant")[0]
    assert verify(lab, replace(wrong, rtol=1e-8, atol=1e-300), [], [])["verdict"] == "agrees"


@pytest.mark.slow
def test_a_sample_finds_what_nothing_else_does(lab, tmp_path):
    wrong = rewrite("size", "s string", "int", "length(s) + int(crc32(s) <=> 1554180325)")
    sample = tmp_path / "rows [1].csv"
    sample.write_bytes('\ufeffid,S\r\n1,"a,\nb"\r\n2,secret\r\n'.encode())
    assert verify(lab, wrong, [], [])["verdict"] == "agrees"
    found = verify(lab, wrong, [], [str(sample)])
    assert (found["difference"]["row"], found["is_private"]) == ({"s": "'secret'"}, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "source", "reason"),
    [
        (
            "c",
            "FO_FUNCTION double rewrite(fo_call *c, double x) { return *(volatile double *)8; }",
            "SIGSEGV",
        ),
        ("columns", "def rewrite(x):\n    while True: pass", "stopped after 40 s"),
        ("columns", "def rewrite(x):\n    bytearray(5 << 30)", "MemoryError"),
        ("columns", "import os\ndef rewrite(x):\n    os.environ['OPENAI_API_KEY']", "KeyError"),
    ],
)
def test_a_candidate_runs_within_limits_and_without_keys(monkeypatch, kind, source, reason):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    with Lab(seconds=40) as lab:
        found = verify(lab, rewrite("doubled", "x double", "double", source, kind), [], [])
    assert found["verdict"] == "unchecked"
    assert reason in found["reason"]


@pytest.mark.parametrize(
    ("words", "status"),
    [
        pytest.param(["--sql", "length(s)"], 0, marks=pytest.mark.slow),
        pytest.param(["--sql", "length(trim(s))"], 1, marks=pytest.mark.slow),
        ([], 2),
        (["--c", "absent.c"], 2),
        (["--sql", "s", "--rtol", "-1"], 2),
    ],
)
def test_the_status_is_the_verdict(words, status):
    command = [sys.executable, "-m", "flashover", "verify", f"{ORIGINALS}:size", "--json"]
    done = subprocess.run(
        [*command, "--args", "s string", "--returns", "int", *words], capture_output=True
    )
    assert done.returncode == status
    assert json.loads(done.stdout)["verdict"] == ("agrees", "differs", "unchecked")[status]

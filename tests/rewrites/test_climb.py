"""The loop, with the real SDKs and a scripted endpoint. test_migrate.py adds the real Spark."""

import json

import pytest

from flashover.insight.native import InsightError
from flashover.rewrites.acceptance import accept
from flashover.rewrites.climb import Climb, Terms
from flashover.rewrites.folder import ACCEPTANCE, MANIFEST
from flashover.rewrites.models import Model, ModelError
from flashover.rewrites.scaffold import folder_for
from rewrites.scripted import SILENCE, block, scripted

KEY = "made-up-key-123"
IDENTITY = {"language": "python", "known_as": "f", "fingerprints": ["one"]}
UDF = IDENTITY | {"id": "f", "arguments": "a int", "returns": "int", "jars": [], "reason": "zlib"}
UDF["source"] = "def f(a):\n    return connect(password='hunter2')\n"


class Judge:
    """Stands in for Spark: a candidate is its own verdict, such as `wrong` or `right 5`."""

    identity = IDENTITY

    def about(self, rewrite, verb, **_):
        words = rewrite.source.split()
        if verb == "time":
            times = {"speedup": float(words[1]), "original_seconds": 1, "rewrite_seconds": 1}
            return {"rows": 9, "repeats": "the examples", "devices": {"cpu": times}}
        if verb != "verify":
            return self.identity
        if words[0] == "right":
            return {"verdict": "agrees", "original": IDENTITY, "devices": {"cpu": ""}}
        row = {"row": {"a": "4711"}, "original": "gives 1", "candidate": "gives 2"}
        place = {"side": "cpu", "zone": "UTC", "input": "one batch"}
        return {
            "verdict": "differs",
            "difference": row | place,
            "is_private": words[0] == "private",
        }


@pytest.fixture
def folder(tmp_path):
    return folder_for(UDF | {"original": f"{tmp_path}/job.py:f"}, tmp_path / "rewrites")


@pytest.fixture
def climb(folder, monkeypatch):
    """climb(*script): how things stand after a run, and the requests that it made."""
    monkeypatch.setenv("THE_KEY", KEY)

    def run(*script, api="openai", attempts=9, tokens=100_000, shares_data=False, udf=UDF):
        with scripted(*script) as server:
            model = Model(api, server.url, "tiny", "THE_KEY", seconds=1)
            terms = Terms(model, attempts, tokens, 3.0, shares_data)
            return Climb(Judge(), folder, udf, [], terms).run(), server.requests

    return run


@pytest.mark.parametrize("api", ["openai", "anthropic"])
def test_a_failing_row_goes_back_to_the_model(climb, folder, api):
    standing, requests = climb(block("sql", "wrong"), block("python", "right 5"), api=api)
    assert (standing["state"], standing["tokens"]) == ("ready for review", 2000)
    assert "a = 4711" in requests[1]["messages"][-1]["content"]
    assert "hunter2" not in str(requests)
    rewrite = folder.load()
    assert (rewrite.kind, rewrite.source, rewrite.written_by) == (
        "python",
        "right 5\n",
        "the model tiny",
    )
    assert "+right 5" in (folder.path / "review.diff").read_text()
    assert folder.read(ACCEPTANCE) is None


def test_nonsense_rate_limits_and_time_outs_are_outlasted(climb):
    standing, requests = climb("Certainly!", 429, 503, SILENCE, block("sql", "right 5"))
    assert (standing["state"], standing["attempts"]) == ("ready for review", 2)
    assert "no fenced block" in requests[-1]["messages"][-1]["content"]


def test_a_small_gain_climbs_and_the_best_is_kept(climb, folder):
    script = block("sql", "right 1.5"), block("python", "right 2.5"), block("c", "right 2")
    standing, requests = climb(*script, attempts=3)
    assert (standing["kind"], standing["speedups"]) == ("columns", {"cpu": 2.5})
    assert ["fo_defer" in str(request) for request in requests] == [False, False, True]


def test_one_that_is_not_faster_is_rejected(climb, folder):
    assert climb(block("sql", "right 1.02"), attempts=1)[0]["state"] == "not faster"
    with pytest.raises(InsightError, match="it has not passed"):
        accept(Judge(), folder, "tester")


def test_the_budget_of_tokens_holds(climb):
    standing, requests = climb(*[block("sql", f"wrong {n}") for n in range(9)], tokens=3500)
    assert (standing["why"], len(requests)) == ("its tokens are spent", 3)


@pytest.mark.parametrize("failure", [[401], [429] * 4, [b"<html>"], [b"{}"]])
def test_a_run_resumes_after_a_failure_that_shows_no_key(climb, failure):
    with pytest.raises(ModelError) as raised:
        climb(block("sql", "wrong"), *failure)
    assert KEY not in str(raised.value)
    standing, requests = climb(block("sql", "right 5"))
    assert (standing["attempts"], len(requests)) == (2, 1)
    assert climb()[1] == []


@pytest.mark.parametrize("shares_data", [False, True])
def test_the_users_rows_leave_only_when_asked(climb, folder, shares_data):
    _, requests = climb(block("sql", "private"), block("sql", "right 5"), shares_data=shares_data)
    assert ("4711" in str(requests)) == shares_data
    assert not any("4711" in file.read_text() for file in folder.path.iterdir())


def test_the_users_own_candidate_is_judged_first_and_never_lost(climb, folder):
    folder.write_text("rewrite.sql", "wrong but mine")
    climb(block("sql", "right 5"))
    assert "wrong but mine" in (folder.path / "attempts.json").read_text()


def test_acceptance_needs_evidence_for_just_this_candidate_and_original(climb, folder):
    climb(block("sql", "right 5"))
    changed = Judge()
    changed.identity = IDENTITY | {"fingerprints": ["two"]}
    with pytest.raises(InsightError, match="the original has changed"):
        accept(changed, folder, "tester")
    accepted = accept(Judge(), folder, "tester")
    assert (accepted["accepted_by"], accepted["rtol"], accepted["devices"]) == (
        "tester",
        1e-12,
        ["cpu"],
    )
    assert climb()[0]["state"] == "accepted"
    folder.write(MANIFEST, folder.read(MANIFEST) | {"rtol": 0.5})
    with pytest.raises(InsightError, match="it has not passed"):
        accept(Judge(), folder, "tester")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": 2}, "a later Flashover"),
        ({"rtoll": 1}, "has rtoll"),
        ({"rtol": "1e-9"}, "rtol must be a number"),
        ({"kind": "rust"}, "kind must be"),
        ({"original": "job.py"}, "FILE.py:NAME"),
    ],
)
def test_a_bad_manifest_names_its_fault(folder, change, words):
    path = folder.path / MANIFEST
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InsightError, match=words):
        folder.load()

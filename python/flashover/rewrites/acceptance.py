"""Puts a rewrite into effect, and records who did so on which evidence."""

import argparse
import getpass
import os
from pathlib import Path

from flashover.insight.formats import printable
from flashover.insight.native import InsightError, Json
from flashover.rewrites import speed, verify
from flashover.rewrites.child import Lab
from flashover.rewrites.folder import ACCEPTANCE, BASELINE, Folder, Rewrite


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="of a rewrite that is verified and timed")
    parser.add_argument("--by", metavar="NAME", help="who accepts it; by default, your login")


def run(options: argparse.Namespace) -> int:
    folder = Folder(options.folder)
    with Lab() as lab:
        accepted = accept(lab, folder, options.by or getpass.getuser())
    lines = [*verify.describe(accepted["evidence"]), *speed.describe(accepted["baseline"])]
    lines += [f"Accepted by {accepted['accepted_by']}. For a job to use it:"]
    lines += [f"  --conf spark.flashover.rewrites={folder.path.parent}"]
    print(*map(printable, lines), sep="\n")
    return 0


def accept(lab: Lab, folder: Folder, person: str) -> Json:
    rewrite = folder.load()
    evidence, baseline = speed.evidence_for(folder, rewrite), folder.read(BASELINE) or {}
    if baseline.get("candidate") != rewrite.terms:
        raise InsightError(
            f"it has not been timed, as it stands: flashover migrate bench {folder.path}"
        )
    faster = [d for d, ratio in speed.speedups(baseline).items() if ratio >= speed.LEAST_SPEEDUP]
    if not (devices := [device for device in faster if device in evidence["devices"]]):
        raise InsightError("it is not faster than the original")
    if not is_same_original(lab.about(rewrite, "identify"), evidence["original"]):
        raise InsightError(f"the original has changed since: flashover verify {folder.path}")
    accepted = rewrite.terms | {"original": evidence["original"], "devices": devices}
    accepted |= {"accepted_by": person, "accepted_at": verify.stamp(rewrite)["at"]}
    accepted |= {"written_by": rewrite.written_by, "evidence": evidence, "baseline": baseline}
    folder.write(ACCEPTANCE, accepted)
    os.utime(folder.path.parent)  # by which a running session sees it
    return accepted


def is_same_original(one: Json, other: Json) -> bool:
    return not set(one["fingerprints"]).isdisjoint(other["fingerprints"])


def lapse(folder: Folder, rewrite: Rewrite, original: Json) -> str | None:
    """Why the folder's acceptance, if it has one, does not cover this."""
    accepted = folder.read(ACCEPTANCE)
    if accepted and not is_same_original(accepted["original"], original):
        return "the original has changed since the rewrite was accepted"
    if accepted and any(accepted.get(name) != value for name, value in rewrite.terms.items()):
        return "the rewrite has changed since it was accepted"
    return None


def assert_holds(folder: str | os.PathLike[str]) -> None:
    """For a test: the rewrite agrees with its original, and neither has changed since it was
    accepted. It starts a Spark of its own, and writes nothing."""
    __tracebackhide__ = True
    place = Folder(Path(folder))
    rewrite = place.load()
    with Lab() as lab:
        result = verify.verify(lab, rewrite, place.examples, [])
    if "original" in result and (why := lapse(place, rewrite, result["original"])):
        raise AssertionError(f"{why}, so jobs ignore it. Verify it, and accept it again.")
    if result["verdict"] != "agrees":
        raise AssertionError("\n".join(verify.describe(result)))

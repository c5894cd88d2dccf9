"""Times a verified rewrite beside its original, and writes or checks the folder's baseline."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from flashover.insight.native import InsightError, Json
from flashover.rewrites import child
from flashover.rewrites.child import Lab
from flashover.rewrites.folder import BASELINE, EVIDENCE, Folder, Rewrite
from flashover.rewrites.verify import add_sample_option, stamp

# Less than this is within the noise of two timings.
LEAST_SPEEDUP = 1.1

_SHARE_OF_BASELINE = 0.5


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, help="of a rewrite that `flashover verify` has passed")
    add("--check", action="store_true", help="fail below half of the baseline's speed-up")
    add_sample_option(parser)
    child.add_options(parser)


def run(options: argparse.Namespace) -> int:
    folder = Folder(options.folder)
    with Lab(options.timeout, options.memory) as lab:
        timing = of_folder(lab, folder, options.sample)
    print(*describe(timing), sep="\n")
    if not options.check:
        folder.write(BASELINE, timing)
    faults = shortfalls(timing, folder.read(BASELINE) or {})
    if faults:
        raise InsightError("; ".join(faults))
    return 0


def of_folder(lab: Lab, folder: Folder, samples: Sequence[str]) -> Json:
    rewrite = folder.load()
    return measure(lab, rewrite, evidence_for(folder, rewrite), folder.examples, samples)


def evidence_for(folder: Folder, rewrite: Rewrite) -> Json:
    evidence = folder.read(EVIDENCE) or {}
    if evidence.get("verdict") != "agrees" or evidence.get("candidate") != rewrite.terms:
        raise InsightError(f"it has not passed, as it stands: flashover verify {folder.path}")
    return evidence


def measure(
    lab: Lab, rewrite: Rewrite, evidence: Json, examples: Sequence[Path], samples: Sequence[str]
) -> Json:
    if not (devices := list(evidence["devices"])):
        raise InsightError(f"it runs on no device: {'; '.join(evidence['not_on'].values())}")
    timing = lab.about(rewrite, "time", examples=examples, samples=samples, devices=devices)
    return dict(timing) | stamp(rewrite)


def speedups(timing: Json) -> dict[str, float]:
    return {device: times["speedup"] for device, times in timing.get("devices", {}).items()}


def shortfalls(timing: Json, baseline: Json) -> list[str]:
    now, before = speedups(timing), speedups(baseline)
    if max(now.values()) < LEAST_SPEEDUP:
        return ["it is not faster than the original"]
    return [
        f"on the {device.upper()} its speed-up has fallen from {was}x to {now[device]}x"
        for device, was in before.items()
        if now.get(device, was) < _SHARE_OF_BASELINE * was
    ]


def describe(timing: Json) -> Iterator[str]:
    for device, times in timing["devices"].items():
        yield (
            f"{device.upper()}: {times['speedup']:.1f}x, from {times['original_seconds']:.2f} s to "
            f"{times['rewrite_seconds']:.2f} s on {timing['rows']:,} rows that repeat "
            f"{timing['repeats']}"
        )

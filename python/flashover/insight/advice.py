"""What to try next, from the profile of a run."""

from collections.abc import Iterator

from flashover.insight.application import ASKED, task_time
from flashover.insight.formats import duration, fraction, percent, size
from flashover.insight.native import Json

# A kind of work, the part of the task time from which it matters, and what to do then.
_BY_KIND = (
    (
        "compiling",
        0.1,
        "waits for kernels to compile. Later runs find them in spark.flashover.cacheDir, so keep "
        "that folder.",
    ),
    (
        "reading",
        0.4,
        "reads files. Faster storage, fewer columns or partition filters would help more than a "
        "faster device.",
    ),
    (
        "io_wait",
        0.4,
        "waits for storage, the network or a free core. A faster device would not shorten that.",
    ),
    (
        "copying",
        0.3,
        "converts rows and copies them. Remove what stays on Spark between native operators, and "
        "collect fewer rows.",
    ),
    (
        "waiting_for_gpu",
        0.25,
        "waits for a turn on the card. Raise spark.flashover.concurrentGpuTasks if its memory "
        "allows.",
    ),
    ("task_overhead", 0.3, "starts and ends tasks. Use fewer partitions, or larger files."),
)
_WORTH_A_WORD = 0.1
_MOST_OF_A_KIND = 3
_SKEW = 5


def advice(application: Json) -> Iterator[str]:
    whole = task_time(application)
    if not application["versions"] and application["accelerator"] != "Flashover":
        yield "This run did not use Flashover. `flashover qualify` estimates what it would gain."
        return
    for kind, least, text in _BY_KIND:
        if fraction(ms := application["time_ms"].get(kind, 0), whole) >= least:
            yield f"{percent(ms, whole)} of the task time {text}"
    for fallback in application["fallbacks"][:_MOST_OF_A_KIND]:
        if fraction(fallback["time_ms"], whole) >= _WORTH_A_WORD:
            yield (
                f"{percent(fallback['time_ms'], whole)} of the task time stayed on Spark, in "
                f"{fallback['operator']}: {fallback['reason']}."
            )
    for replay in application["replays"][:_MOST_OF_A_KIND]:
        if replay["cause"] != ASKED and fraction(replay["time_ms"], whole) >= _WORTH_A_WORD:
            yield (
                f"Spark took {duration(replay['time_ms'])} to answer {replay['rows']:,} rows of "
                f"{replay['operator']}, for {replay['cause']}. Filter those rows out, or handle "
                "that case."
            )
    yield from _on_resources(application)


def _on_resources(application: Json) -> Iterator[str]:
    busy, working = application["gpu_busy_ms"], application["working_ms"]
    if 0 < fraction(busy, working) < 2 * _WORTH_A_WORD:
        yield (
            f"The card had work for at most {percent(busy, working)} of the time. The CPU may be "
            "enough: `flashover compare` measures both."
        )
    if application["spilled_bytes"]:
        yield (
            f"Tasks spilled {size(application['spilled_bytes'])}. Give them more memory, "
            "or more partitions."
        )
    if fraction(application["gc_time_ms"], task_time(application)) >= _WORTH_A_WORD:
        yield (
            f"The JVM collected garbage for {duration(application['gc_time_ms'])} of task time. "
            "Give it a larger heap."
        )
    if application["failed_tasks"]:
        yield (
            f"{application['failed_tasks']} tasks failed or were killed, and their time is counted."
        )
    for stage in application["stages"]:
        longest, mean = stage["longest_task_ms"], task_time(stage) / stage["tasks"]
        if longest > _SKEW * mean and fraction(longest, working) >= 2 * _WORTH_A_WORD:
            yield (
                f"One task of stage {stage['id']} took {duration(longest)}, against a mean of "
                f"{duration(mean)}. Look for a skewed key or file."
            )

"""Finds the event logs among files, folders and zip archives, and feeds them to the library."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from flashover.insight.native import EventLog, InsightError, Json, event_log
from flashover.insight.progress import Progress, warn

Entry = Path | zipfile.Path

_PIECE = 1 << 20
_SPARKS_PART = re.compile(r"events_(\d+)_([^.]*)")
_DATABRICKS_PART = re.compile(r"eventlog(-\d{4}-\d\d-\d\d--\d\d-\d\d)?(\.gz)?")
_UNREADABLE = (InsightError, OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass
class Log:
    """The files of one application, in order."""

    name: str
    files: Sequence[Entry]
    warnings: list[str] = field(default_factory=list)


def _rolling(folder: Entry, parts: dict[int, Entry]) -> Log:
    """A compacted file stands for all before it, and has lost the jobs that had finished."""
    compacted = [number for number, file in parts.items() if file.name.endswith(".compact")]
    first = max(compacted, default=1)
    kept = [parts[number] for number in sorted(parts) if number >= first or not compacted]
    log = Log(str(folder), kept)
    if compacted:
        log.warnings.append("Spark has compacted the log, so its earlier jobs are missing")
    if (missing := max(parts) - first + 1 - len(kept)) > 0:
        log.warnings.append(f"{missing} of the rolling log's files are missing")
    return log


def _in_folder(folder: Entry, seen: set[Path]) -> Iterator[Log]:
    listed: list[Entry] = list(folder.iterdir())
    listed.sort(key=lambda entry: entry.name)
    entries = [e for e in listed if not e.name.startswith((".", "appstatus_", "__MACOSX"))]
    rolling: dict[str, dict[int, Entry]] = defaultdict(dict)
    for entry in entries:
        if (part := _SPARKS_PART.match(entry.name)) and entry.is_file():
            rolling[part[2]][int(part[1])] = entry
    dated = [e for e in entries if _DATABRICKS_PART.fullmatch(e.name) and e.is_file()]
    yield from (_rolling(folder, parts) for parts in rolling.values())
    if dated:  # the current file has no date
        yield Log(str(folder), sorted(dated, key=lambda e: "-" not in e.name))
    for entry in entries:
        if entry not in dated and not (_SPARKS_PART.match(entry.name) and entry.is_file()):
            yield from find(entry, seen)


def find(entry: Entry, seen: set[Path]) -> Iterator[Log]:
    """What cannot be listed comes as a log too, so that reading it names the fault."""
    try:
        if isinstance(entry, Path):
            if entry.resolve() in seen:
                return
            seen.add(entry.resolve())
        if entry.is_dir():
            yield from _in_folder(entry, seen)
            return
        if isinstance(entry, Path) and entry.suffix == ".zip" and zipfile.is_zipfile(entry):
            yield from _in_folder(zipfile.Path(entry), seen)
            return
    except _UNREADABLE:
        pass
    yield Log(str(entry), [entry])


def _feed(log: Log, reader: EventLog, progress: Progress) -> None:
    """A file that fails is a warning, unless they all do."""
    failures = []
    for file in log.files:
        try:
            total = file.stat().st_size if isinstance(file, Path) else 0
            with file.open("rb") as stream:
                for count, piece in enumerate(iter(lambda: stream.read(_PIECE), b"")):
                    reader.feed(piece)
                    progress.show(f"{file}: {count}{f' of {total // _PIECE}' * bool(total)} MB")
        except InsightError:
            pass  # ending the file says why
        except _UNREADABLE as error:
            failures.append((file, getattr(error, "strerror", None) or str(error)))
        try:
            reader.end_file(file.name)
        except InsightError as error:
            failures.append((file, str(error)))
    if len({str(file) for file, _ in failures}) == len(log.files):
        raise InsightError(failures[0][1])
    log.warnings += [f"{file.name}: {why}" for file, why in failures]


def read_all(paths: Iterable[str], sum_up: Callable[[EventLog], Json]) -> Json:
    """Gives the applications, and the errors of what could not be read. Prints the faults."""
    applications: list[Json] = []
    errors: list[Json] = []
    progress = Progress()
    seen: set[Path] = set()

    def fail(name: str, why: str) -> None:
        progress.clear()
        errors.append({"log": name, "error": why})
        warn(f"{name}: {why}")

    for path in paths:
        local = Path(re.sub("^file:(//)?", "", path)).expanduser()
        is_new = local.absolute().resolve() not in seen if local.exists() else True
        is_remote = "://" in str(path) and not path.startswith("file:")
        logs = [] if is_remote else list(find(local, seen))
        if is_new and not logs:
            why = "it holds no event log" if local.exists() else "copy it to this machine first"
            fail(path, why)
        for log in logs:
            try:
                with event_log() as reader:
                    _feed(log, reader, progress)
                    application = {"log": log.name, **sum_up(reader)}
            except InsightError as error:
                fail(log.name, str(error))
                continue
            progress.clear()
            application["warnings"] += log.warnings
            for warning in application["warnings"]:
                warn(f"warning: {log.name}: {warning}")
            applications.append(application)
    return {"format": 1, "applications": applications, "errors": errors}

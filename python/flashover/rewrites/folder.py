"""A rewrite's folder, and the files in it."""

import hashlib
import json
import math
import os
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from flashover.insight.native import InsightError, Json

FORMAT = 1
MANIFEST, EXAMPLES = "rewrite.json", "examples.jsonl"
EVIDENCE, BASELINE, ATTEMPTS = "evidence.json", "baseline.json", "attempts.json"
ACCEPTANCE = "accepted.json"
FILES = {
    "sql": "rewrite.sql",
    "python": "rewrite.py",
    "columns": "rewrite.py",
    "java": "Rewrite.java",
    "c": "rewrite.c",
    "cuda": "rewrite.cu",
}
DEVICES = ("cpu", "gpu")

_MOST_BYTES = 4 << 20
_CHOICES: dict[str, tuple[Any, ...]] = {"kind": (None, *FILES), "nulls": ("original", "null")}


@dataclass(frozen=True)
class Rewrite:
    """The fields of rewrite.json, and the source. Paths here are absolute."""

    original: str
    arguments: str
    returns: str
    kind: str | None = None
    where: str | None = None
    nulls: str = "original"
    rtol: float = 1e-12
    atol: float = 0.0
    devices: list[str] = field(default_factory=lambda: list(DEVICES))
    jars: list[str] = field(default_factory=list)
    written_by: str | None = None
    source: str = ""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name in _CHOICES:
                fits, wanted = value in _CHOICES[name], " or ".join(map(json.dumps, _CHOICES[name]))
            elif name in ("rtol", "atol"):
                fits = type(value) in (int, float) and math.isfinite(value) and value >= 0
                wanted = "a number from 0 up"
            elif name in ("devices", "jars"):
                fits = isinstance(value, list) and all(isinstance(item, str) for item in value)
                fits = fits and (name == "jars" or set(value) <= set(DEVICES))
                wanted = "a list of paths" if name == "jars" else 'a list of "cpu" and "gpu"'
            else:
                is_absent = value is None and name in ("where", "written_by")
                fits, wanted = isinstance(value, str) or is_absent, "text"
            if not fits:
                raise InsightError(f"{name} must be {wanted}, and is {json.dumps(value)}")
        if not all(self.original.rpartition(":")[::2]):
            raise InsightError(f"name the original as FILE.py:NAME or JAR:CLASS: {self.original}")
        if self.kind in ("python", "columns") and not self.is_of_python:
            raise InsightError("a rewrite in Python can only replace a Python UDF")

    @property
    def file(self) -> Path:
        return Path(self.original.rpartition(":")[0])

    @property
    def name(self) -> str:
        return self.original.rpartition(":")[2]

    @property
    def is_of_python(self) -> bool:
        return self.file.suffix != ".jar"

    @property
    def terms(self) -> Json:
        """All that decides what it computes, and how well it must agree."""
        names = ("kind", "arguments", "returns", "where", "nulls", "rtol", "atol")
        digest = hashlib.sha256(self.source.encode()).hexdigest()
        return {name: getattr(self, name) for name in names} | {"sha256": digest}

    def moved(self, move: Any) -> "Rewrite":
        original = f"{move(self.file)}:{self.name}"
        return replace(self, original=original, jars=[str(move(Path(jar))) for jar in self.jars])


def read_text(path: Path) -> str:
    """As the plugin reads it: Git and editors change the mark and the line ends."""
    if path.stat().st_size > _MOST_BYTES:
        raise InsightError(f"{path} is over {_MOST_BYTES >> 20} MB")
    try:
        return path.read_bytes().decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise InsightError(f"{path} is not UTF-8 text; save it as that") from None


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()

    def read(self, name: str) -> Json | None:
        file = self.path / name
        if not file.exists():
            return None
        try:
            record = json.loads(read_text(file))
        except (ValueError, RecursionError) as error:
            raise InsightError(f"{file} is not JSON: {error}") from None
        if not isinstance(record, dict) or record.pop("format", None) != FORMAT:
            raise InsightError(f'{file} lacks "format": {FORMAT}; is it from a later Flashover?')
        return record

    def write(self, name: str, record: Json) -> None:
        self.write_text(name, json.dumps({"format": FORMAT, **record}, indent=2) + "\n")

    def write_text(self, name: str, text: str) -> None:
        """An interruption leaves the old file whole."""
        self.path.mkdir(parents=True, exist_ok=True)
        partial = self.path / f".{name}.partial"
        partial.write_bytes(text.encode())
        partial.replace(self.path / name)

    def load(self) -> Rewrite:
        """Its source is empty until it has one."""
        record, manifest = self.read(MANIFEST), self.path / MANIFEST
        if record is None:
            why = f"it has no {MANIFEST}" if self.path.is_dir() else "there is no such folder"
            raise InsightError(f"{self.path} is no rewrite's folder: {why}")
        known = [one.name for one in fields(Rewrite) if one.name != "source"]
        if unknown := sorted(record.keys() - known):
            raise InsightError(f"{manifest} has {unknown[0]}, which is none of {', '.join(known)}")
        if missing := [name for name in known[:3] if name not in record]:
            raise InsightError(f"{manifest} lacks {missing[0]}")
        present = [kind for kind, name in FILES.items() if (self.path / name).exists()]
        if record.get("kind") is None and len({FILES[kind] for kind in present}) > 1:
            raise InsightError(f"{manifest} must say which kind counts: {', '.join(present)}")
        record["kind"] = record.get("kind") or next(iter(present), None)
        try:
            rewrite = Rewrite(**record)
        except InsightError as error:
            raise InsightError(f"{manifest}: {error}") from None
        source = read_text(self.path / FILES[rewrite.kind]) if rewrite.kind in present else ""
        return replace(rewrite.moved(lambda path: (self.path / path).resolve()), source=source)

    def save(self, rewrite: Rewrite) -> None:
        record = asdict(rewrite.moved(lambda path: os.path.relpath(path, self.path)))
        source = record.pop("source")
        if rewrite.kind:
            self.write_text(FILES[rewrite.kind], source)
        self.write(MANIFEST, record)

    @property
    def examples(self) -> list[Path]:
        return [file for file in [self.path / EXAMPLES] if file.exists()]

"""Reads the query files of Spark's own SQL tests from their jar, by their suite's conventions."""

import itertools
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

import pyspark

INPUTS = "sql-tests/inputs/"
BUILD = Path(__file__).resolve().parents[2] / "build"

# What the suite sets for the files of a folder.
FOLDER_SETTINGS = {
    "postgreSQL": {"spark.sql.legacy.interval.enabled": "true"},
    "nonansi": {"spark.sql.ansi.enabled": "false"},
    "timestampNTZ": {"spark.sql.timestampType": "TIMESTAMP_NTZ"},
}

# A few statements name a web address, or a place on disk that is not ours to write.
REACHES_OUT = re.compile(
    r"`\w+://|\blocation\s+'|'path'|\boverwrite\s+(local\s+)?directory\b|\b(add|using)\s+jar\b",
    re.IGNORECASE,
)


QUERY = re.compile(r"(\s|/\*.*?\*/)*(\(|(select|with|from|values|table)\b)", re.I | re.S)
WRITES = re.compile(r"\binsert\s+(into|overwrite)\b", re.I)


@dataclass
class Case:
    """One file, with one choice from each of its dimensions of settings."""

    name: str
    choice: int
    settings: dict
    statements: list

    def mentions(self, word):
        return bool(re.search(rf"\b{word}\b", "\n".join(self.statements), re.I))


def is_query(statement):
    return bool(QUERY.match(statement)) and not WRITES.search(statement)


def fetch_jar():
    jar = BUILD / f"spark-sql_2.13-{pyspark.__version__}-tests.jar"
    if not jar.exists():
        artifact = f"-Dartifact=org.apache.spark:spark-sql_2.13:{pyspark.__version__}:jar:tests"
        copy = ["mvn", "--batch-mode", "--quiet", "dependency:copy", artifact]
        subprocess.run([*copy, f"-DoutputDirectory={BUILD}"], check=True)
    return jar


def read_cases(jar, pattern, most_dimensions):
    with ZipFile(jar) as archive:
        texts = {
            name.removeprefix(INPUTS): archive.read(name).decode()
            for name in sorted(archive.namelist())
            if name.startswith(INPUTS) and name.endswith(".sql")
        }
    for name, text in texts.items():
        if name == "ignored.sql" or not re.search(pattern, name):
            continue
        imported = [texts[other.strip()] for other in re.findall(r"^--IMPORT (.*)", text, re.M)]
        found = statements("\n".join([*imported, text]))
        found = [statement for statement in found if not REACHES_OUT.search(statement)]
        while found and not is_query(found[-1]):
            found.pop()
        if not found:
            continue
        shared = {}
        for folder in name.split("/"):
            shared |= FOLDER_SETTINGS.get(folder, {})
        shared |= _settings(",".join(re.findall(r"^--SET (.*)", text, re.M)))
        for choice, chosen in enumerate(itertools.islice(_dimensions(text), most_dimensions)):
            yield Case(name, choice, shared | chosen, found)


def statements(text):
    """Semicolons end statements, except between the marks of a delimited one."""
    code = re.sub(r"^\s*--(?!QUERY-DELIMITER).*", "", text, flags=re.M)
    found = []
    for index, part in enumerate(re.split(r"--QUERY-DELIMITER-(?:START|END).*", code)):
        found += [part.strip().removesuffix(";")] if index % 2 else re.split(r"(?<!\\);", part)
    found = [re.sub(r"\A(\s*--.*)+", "", statement).strip() for statement in found]
    return [statement for statement in found if statement]


def _settings(line):
    pairs = (item.partition("=") for item in line.split(",") if item.strip())
    return {key.strip(): value.strip() for key, _, value in pairs}


def _dimensions(text):
    choices = {}
    for dimension, line in re.findall(r"^--CONFIG_DIM(\S+) (.*)", text, re.M):
        choices.setdefault(dimension, []).append(line)
    return (_settings(",".join(lines)) for lines in itertools.product(*choices.values()))

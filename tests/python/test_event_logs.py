"""Finding and reading event logs, sound and not."""

import csv
import gzip
import json
import zipfile
from pathlib import Path

import pytest

from event_logs import events, scan

REAL = Path(__file__).resolve().parents[3] / "shared/data/eventlogs"
FACTS = (
    "app_name",
    "spark_version",
    "duration_ms",
    "sql_executions",
    "tasks",
    "executor_run_time_ms",
)
LOG = events(scan())
LINES = LOG.splitlines(keepends=True)
WANT = ["job", "4.1.2", 100_000, 1, 1, 100_000]


def facts(application):
    return [application[key] for key in FACTS]


@pytest.mark.skipif(not REAL.is_dir(), reason="there are no real logs")
def test_real_logs_give_their_facts(command):
    lines = [line for line in (REAL / "expected.tsv").read_text().splitlines() if line[0] != "#"]
    want = {
        row["log"]: [row[key] for key in FACTS] for row in csv.DictReader(lines, delimiter="\t")
    }
    for verb in ("qualify", "profile"):
        applications = json.loads(command(verb, "--json", REAL)[1])["applications"]
        got = {
            Path(a["log"]).name: ["" if f is None else str(f) for f in facts(a)]
            for a in applications
        }
        assert got == want
        for application in applications:
            divided = sum(
                ms for kind, ms in application["time_ms"].items() if kind != "task_overhead"
            )
            assert divided == pytest.approx(application["executor_run_time_ms"], abs=1)


@pytest.mark.parametrize(
    "saved",
    [b"\xef\xbb\xbf" + LOG, LOG.replace(b"\n", b"\r\n\r\n"), LOG.rstrip(), gzip.compress(LOG)],
    ids=["byte order mark", "CRLF and blank lines", "no last newline", "gzip under any name"],
)
def test_a_log_as_people_save_it(command, saved):
    application = command.application("qualify", saved)
    assert (facts(application), application["warnings"]) == (WANT, [])


def test_rolling_logs_are_read_in_order(command):
    for number, line in enumerate(LINES, 1):
        command.log(line, f"eventlog_v2_a/events_{number}_a")
    command.log(b"", "eventlog_v2_a/appstatus_a")
    command.log(b"crc", "eventlog_v2_a/.events_1_a.crc")
    command.log(gzip.compress(b"".join(LINES[:5])), "databricks/eventlog-2024-01-02--03-00.gz")
    command.log(b"".join(LINES[5:]), "databricks/eventlog")
    with zipfile.ZipFile(command.folder / "history.zip", "w") as archive:
        for file in (command.folder / "eventlog_v2_a").iterdir():
            archive.write(file, f"eventlog_v2_a/{file.name}")

    status, out, err = command("qualify", "--json", command.folder)
    assert (status, err) == (0, "")
    assert [facts(application) for application in json.loads(out)["applications"]] == [WANT] * 3

    (command.folder / "eventlog_v2_a/events_2_a").unlink()
    warnings = command.application("qualify", command.folder / "eventlog_v2_a")["warnings"]
    assert warnings == ["1 of the rolling log's files are missing"]


@pytest.mark.parametrize(
    ("log", "duration", "warning"),
    [
        (LOG[:-20], None, "cut short in line 10"),
        (gzip.compress(LOG)[:-12], None, "gzip stream is cut short"),
        (b"".join([*LINES[:3], b'{"Event": \xff\0\n', *LINES[3:]]), 100_000, "the first at line 4"),
        (b"".join(LINES[:-1]), None, "unfinished"),
    ],
    ids=["cut", "cut gzip", "damaged line", "unfinished"],
)
def test_a_damaged_log_gives_what_could_be_read(command, log, duration, warning):
    status, out, err = command("qualify", "--json", command.log(log))
    (application,) = json.loads(out)["applications"]
    assert (status, application["tasks"], application["duration_ms"]) == (0, 1, duration)
    assert warning in application["warnings"][0]
    assert warning in err


def test_bad_files_are_named_and_stop_no_others(command):
    bad = {
        command.log(b"", "empty"): "not a Spark event log: it is empty",
        command.log(b'{"Event": "click"}\n', "clicks.json"): "not a Spark event log: none of",
        command.log(bytes(range(256)) * 5000, "binary"): "not a Spark event log: none of",
        command.log(LOG.decode().encode("utf-16"), "wide"): "UTF-16",
        command.log(b"\x28\xb5\x2f\xfd" + b"\xff" * 50, "rotten"): "zstd stream is damaged",
        command.folder / "absent": "No such file",
        "s3://bucket/logs": "copy it to this machine",
    }
    status, out, err = command("qualify", "--json", *bad, command.log(LOG))
    report = json.loads(out)
    assert (status, [facts(a) for a in report["applications"]]) == (0, [WANT])
    for (path, why), error in zip(bad.items(), report["errors"], strict=True):
        assert error["log"] == str(path)
        assert why in error["error"]
        assert f"{path}: {error['error']}" in err
    assert command("qualify", *bad)[:2] == (1, "")


def test_html_never_overwrites_a_log(command):
    log = command.log(LOG)
    status, _, err = command("qualify", "--html", log, log)
    assert (status, log.read_bytes()) == (1, LOG)
    assert "would overwrite" in err

"""A log's text stays text in every form of a report, and its secrets stay out."""

import csv
import io
import os
import shutil
import subprocess

import pytest

from event_logs import events, node, scan

HOSTILE = "=1+1</title><script>document.title='ran'</script><img src=x>\"'\x1b[2J\n,é"
SETTINGS = {
    "spark.my.password": "hunter2",
    "spark.url": "jdbc:x://me:hunter2@host",
    HOSTILE: HOSTILE,
}
LOG = events(
    node(f"Filter {HOSTILE} token=hunter2", scan(), name=HOSTILE), name=HOSTILE, settings=SETTINGS
)
CHROMIUM = shutil.which("chromium")


@pytest.mark.parametrize("verb", ["qualify", "profile"])
def test_text_stays_text(command, verb):
    status, terminal, _ = command(verb, command.log(LOG), "--output", command.folder / "out")
    page, table, data = (
        (command.folder / f"out/report.{form}").read_text() for form in ("html", "csv", "json")
    )
    assert status == 0
    for text in (terminal, page, table, data):
        assert "hunter2" not in text
        assert "\x1b" not in text
    assert "<script" not in page
    assert "<img" not in page
    assert "&lt;script&gt;" in page
    rows = list(csv.DictReader(io.StringIO(table)))
    assert [row["level"] for row in rows[:3]] == ["application", "query", "stage"]
    assert all(row["name"].startswith("'=1+1") and row["name"].endswith(",é") for row in rows[:3])


@pytest.mark.skipif(not CHROMIUM, reason="there is no Chromium")
def test_a_browser_draws_the_charts_and_runs_nothing(command):
    page = command.folder / "page.html"
    command("qualify", command.log(LOG), "--html", page)
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += [f"--user-data-dir={command.folder}/browser", *["--no-sandbox"] * (os.geteuid() == 0)]
    shown = subprocess.run(
        [CHROMIUM, *flags, "--dump-dom", page.as_uri()], capture_output=True, text=True, timeout=120
    ).stdout
    assert "<title>Flashover qualification</title>" in shown
    assert "<h2>=1+1&lt;/title&gt;&lt;script&gt;" in shown
    assert shown.count('<div class="step"') == 2
    assert '<div class="bars">' in shown
    assert "<polyline points=" in shown

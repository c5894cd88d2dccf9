import pytest

from event_logs import Command


@pytest.fixture
def command(tmp_path, capsys, monkeypatch):
    return Command(tmp_path, capsys, monkeypatch)

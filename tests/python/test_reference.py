import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize(
    ("script", "name"),
    [
        ("scripts/function_reference.py", "docs/functions.md"),
        pytest.param(
            "scripts/jvm_reference.py", "docs/jvm-library.md", marks=pytest.mark.since("4.0")
        ),
    ],
)
def test_a_generated_page_is_current(script, name):
    printed = subprocess.check_output([sys.executable, "-X", "utf8", script], cwd=ROOT)
    assert (ROOT / name).read_bytes() == printed, f"run: python {script} > {name}"

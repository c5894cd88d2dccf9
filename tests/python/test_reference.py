import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_the_page_of_sql_functions_is_current():
    script = "scripts/function_reference.py"
    printed = subprocess.check_output([sys.executable, "-X", "utf8", script], cwd=ROOT)
    page = (ROOT / "docs/functions.md").read_bytes()
    assert page == printed, f"run: python {script} > docs/functions.md"

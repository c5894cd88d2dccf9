"""Fails if the rewrite stops agreeing with its original, or if either changes.

`flashover migrate bench --check FOLDER` does the same for its speed.
"""

from pathlib import Path

from flashover.rewrites import assert_holds


def test_the_rewrite_holds() -> None:
    assert_holds(Path(__file__).parent)

"""Makes a UDF's folder, and what a person needs there to review a candidate."""

import difflib
import re
from pathlib import Path

from flashover.insight.native import Json
from flashover.rewrites.folder import FILES, MANIFEST, Folder, Rewrite

_TEST = '''"""Fails if the rewrite stops agreeing with its original, or if either changes.

`flashover migrate bench --check FOLDER` does the same for its speed.
"""

from pathlib import Path

from flashover.rewrites import assert_holds


def test_the_rewrite_holds() -> None:
    assert_holds(Path(__file__).parent)
'''


def folder_for(udf: Json, root: Path) -> Folder:
    """The one that it has under any name, or a new one. Nothing that is there changes."""
    for manifest in sorted(root.glob(f"*/{MANIFEST}")):
        if (folder := Folder(manifest.parent)).load().original == udf["original"]:
            return folder
    name = re.sub(r"\W+", "_", udf["id"].rpartition(".")[2], flags=re.ASCII).strip("_") or "udf"
    names = (f"{name}_{number}" if number > 1 else name for number in range(1, 1 << 20))
    folder = Folder(next(root / one for one in names if not (root / one).exists()))
    folder.save(Rewrite(udf["original"], udf["arguments"], udf["returns"], jars=udf["jars"]))
    folder.write_text(f"test_{folder.path.name}.py", _TEST)
    return folder


def write_diff(folder: Folder, udf: Json, rewrite: Rewrite) -> None:
    assert rewrite.kind
    before, after = udf["source"].splitlines(), rewrite.source.splitlines()
    name = f"{rewrite.file.name}:{rewrite.name}"
    lines = difflib.unified_diff(before, after, name, FILES[rewrite.kind], lineterm="")
    folder.write_text("review.diff", "".join(f"{line}\n" for line in lines))

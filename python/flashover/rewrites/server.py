"""Offers the steps of a migration to a coding agent, as an MCP server on the standard streams.
Accepting is not among them, since that is a person's step."""

import argparse
import functools
import importlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from flashover.insight.native import InsightError, Json
from flashover.insight.slices import source_files
from flashover.rewrites import finding, speed, verify
from flashover.rewrites.child import Lab
from flashover.rewrites.folder import BASELINE, Folder
from flashover.rewrites.prompts import SKILL
from flashover.rewrites.scaffold import folder_for


class Steps:
    """Each starts a Spark of its own, since the agent edits files between them."""

    def __init__(self, shares_data: bool) -> None:
        self._shares_data = shares_data

    def list_udfs(self, paths: list[str], event_logs: list[str] | None = None) -> list[Json]:
        """The UDFs of Python files, jars or folders: whether each is worth rewriting, and why."""
        files = source_files([Path(path) for path in paths], (".py", ".jar"))
        with Lab() as lab:
            udfs = finding.find(lab, files, [], finding.Runs(event_logs or []))
        return [{k: v for k, v in udf.items() if k not in ("uses", "constants")} for udf in udfs]

    def scaffold(self, original: str, arguments: str, returns: str, into: str = "rewrites") -> str:
        """Makes the folder for FILE.py:NAME or JAR:CLASS, and gives its path. `arguments` is
        such as 'a int, b string'. Write the candidate there."""
        file, _, name = original.rpartition(":")
        udf = {"id": name, "original": f"{Path(file).resolve()}:{name}", "jars": []}
        return str(folder_for(udf | {"arguments": arguments, "returns": returns}, Path(into)).path)

    def verify(self, folder: str, samples: list[str] | None = None) -> str:
        """Compares the folder's candidate with the original, and gives a row where they differ."""
        place = Folder(Path(folder))
        with Lab() as lab:
            result = verify.verify(lab, place.load(), place.examples, samples or [])
        verify.record(place, result)
        if result["verdict"] != "agrees" and result.get("is_private") and not self._shares_data:
            return verify.WITHHELD
        return "\n".join(verify.describe(result))

    def benchmark(self, folder: str, samples: list[str] | None = None) -> str:
        """Times a verified candidate beside the original, and writes the folder's baseline."""
        place = Folder(Path(folder))
        with Lab() as lab:
            timing = speed.of_folder(lab, place, samples or [])
        place.write(BASELINE, timing)
        return "\n".join([*speed.describe(timing), *speed.shortfalls(timing, {})])


def _explaining(step: Callable[..., Any]) -> Callable[..., Any]:
    """The SDK hides the text of any error but its own."""
    shown = importlib.import_module("mcp.server.mcpserver.exceptions").ToolError

    @functools.wraps(step)
    def call(**arguments: Any) -> Any:
        try:
            return step(**arguments)
        except (InsightError, OSError) as error:
            raise shown(str(error)) from None

    return call


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--share-data", action="store_true", help="show failing rows of samples")


def run(options: argparse.Namespace) -> int:
    try:
        sdk = importlib.import_module("mcp.server")
    except ImportError:
        raise InsightError("the server needs mcp: pip install 'mcp>=2'") from None
    server, steps = (
        sdk.MCPServer("flashover", instructions=SKILL.read_text("utf-8")),
        Steps(options.share_data),
    )
    for step in (steps.list_udfs, steps.scaffold, steps.verify, steps.benchmark):
        server.add_tool(_explaining(step))
    server.run()
    return 0

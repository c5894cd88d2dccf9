"""The source of a UDF in a jar, and a first candidate from one that implements RapidsUDF."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from flashover.insight.native import Json

_METHOD = re.compile(r"evaluateColumnar\s*\(\s*(?:int\s+\w+\s*,)?[^)]*?(\w+)\s*\)[^{;]*\{")
_BRACES = re.compile(r'"(?:[^"\\\n]|\\.)*"|\'(?:[^\'\\\n]|\\.)*\'|//.*|/\*(?s:.*?)\*/|[{}]')
_SQL_TYPES = {"BOOL8": "boolean", "INT8": "tinyint", "INT16": "smallint", "INT32": "int"}
_SQL_TYPES |= {"INT64": "bigint", "FLOAT32": "float", "FLOAT64": "double", "STRING": "string"}
_CHECK_OF_TYPES = re.compile(
    r"^[ \t]*if \([^{;]*getType\(\)[^{;]*\) \{\s*throw [^;]*;\s*\}\n", re.M
)
# Janino cannot see these variables, and our columns need no closing.
_RESOURCES = re.compile(r"\btry\s*\((.*?)[;\s]*\)\s*\{", re.DOTALL)
_CLASS = """import dev.flashover.udf.*;

public class Rewrite implements ColumnarFunction {{
  public Column evaluate(Column[] {arguments}) {{{body}}}
}}
"""


def source_of(udf: Json, files: Sequence[Path]) -> str:
    """That of its classes among `files`, or else their bytecode."""
    outer = {name.rpartition("/")[2].partition("$")[0] for name in udf["classes"]}
    declares = re.compile(rf"\b(class|object) +({'|'.join(map(re.escape, outer))})\b")
    texts = (file.read_text("utf-8-sig", errors="replace") for file in files)
    if found := [text for text in texts if declares.search(text)]:
        return "\n".join(found)
    if not (javap := shutil.which("javap")):
        return "\n".join(["It calls:", *udf["uses"]])
    command = [javap, "-c", "-p", "-cp", udf["original"].rpartition(":")[0], *udf["classes"]]
    return subprocess.run(command, capture_output=True, text=True, errors="replace").stdout


def ported(source: str) -> str | None:
    """The body of a Java class's evaluateColumnar, on our columns. It may well need mending."""
    if not (method := _METHOD.search(source)):
        return None
    depth = 1
    for mark in _BRACES.finditer(source, method.end()):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if depth == 0:
            body = _CHECK_OF_TYPES.sub("", source[method.end() : mark.start()])
            body = _RESOURCES.sub(r"{ \1;", body)
            body = re.sub(r"\bColumn(Vector|View)\b", "Column", body)
            body = re.sub(r"\bDType\.(\w+)", lambda of: f'"{_SQL_TYPES.get(of[1], of[1])}"', body)
            return _CLASS.format(arguments=method[1], body=body)
    return None

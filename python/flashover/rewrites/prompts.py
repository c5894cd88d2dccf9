"""What a model is told, and what is taken from its reply."""

import json
import re
from pathlib import Path

from flashover.insight.native import Json, redacted
from flashover.rewrites.folder import Rewrite

SKILL = Path(__file__).with_name("SKILL.md")

# On each rung, the kind of rewrite that a fenced block of each language is.
_RUNGS = {
    True: ({"sql": "sql", "python": "python"}, {"python": "columns"}, {"c": "c", "cuda": "cuda"}),
    False: ({"sql": "sql"}, {"java": "java"}, {"c": "c", "cuda": "cuda"}),
}
_BLOCK = re.compile(r"^ *```(\w*) *\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
_MOST_CHARACTERS, _MOST_EXAMPLES = 40_000, 100


def kinds_on(rung: int, rewrite: Rewrite) -> dict[str, str]:
    return _RUNGS[rewrite.is_of_python][rung - 1]


def rung_of(kind: str) -> int:
    return next(
        at for rungs in _RUNGS.values() for at, on in enumerate(rungs, 1) if kind in on.values()
    )


def instructions(rung: int, rewrite: Rewrite) -> str:
    """The skill's rules, and its sections on this rung's kinds."""
    sections = dict(re.findall(r"(?ms)^##+ (.*?)\n(.*?)(?=^##|\Z)", SKILL.read_text("utf-8")))
    kinds = kinds_on(rung, rewrite)
    parts = ["You rewrite a Spark UDF to run faster.", sections["Rules"].strip()]
    parts += [f"In ```{tag}: {sections[kind].strip()}" for tag, kind in kinds.items()]
    parts += [f"Reply with the whole rewrite in one fenced block, tagged {' or '.join(kinds)}."]
    return "\n\n".join(parts)


def task(udf: Json, rewrite: Rewrite, wants_examples: bool) -> str:
    source = "\n".join(map(redacted, udf["source"][:_MOST_CHARACTERS].splitlines()))
    parts = [f"Rewrite the UDF {udf['id']}({rewrite.arguments}), which returns {rewrite.returns}."]
    parts += [f"```\n{source}\n```", f"It does not compile as it is: {redacted(udf['reason'])}"]
    parts += [f"It need only be right where {rewrite.where}."] * bool(rewrite.where)
    if wants_examples:
        parts += [
            "Add a block tagged jsonl with 20 varied, realistic inputs: on each line an object "
            "with the arguments' names as keys."
        ]
    return "\n\n".join(parts)


def candidate_in(reply: str, kinds: dict[str, str]) -> tuple[str, str] | None:
    """The kind and source of the last block that fits."""
    blocks = [(tag.lower(), text) for tag, text in _BLOCK.findall(reply.replace("\r\n", "\n"))]
    found = [(kinds[tag], text) for tag, text in blocks if tag in kinds and text.strip()]
    return found[-1] if found else None


def examples_in(reply: str) -> list[str]:
    lines = [
        line for tag, text in _BLOCK.findall(reply) if tag == "jsonl" for line in text.split("\n")
    ]
    try:
        rows = [json.loads(line) for line in lines if line.strip()]
    except (ValueError, RecursionError):
        return []
    return [json.dumps(row) for row in rows if isinstance(row, dict)][:_MOST_EXAMPLES]

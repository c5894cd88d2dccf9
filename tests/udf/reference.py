"""Writes the last section of docs/python.md from the compiler's tables: python -m udf.reference"""

import pkgutil
import re
from collections import defaultdict

from flashover.lift.registry import entries
from udf.native import ROOT, call

PAGE = ROOT / "docs/python.md"
HEADING = "## Reference\n"
INTRODUCTION = """
Generated from the compiler's tables by `PYTHONPATH=tests python -m udf.reference`. Operators have
the names of Python's `operator` module. `int` includes `bool`, `tuple` includes `record` (a `Row`
or named tuple), and `static` is a function, class, pattern or iterator. `?` marks an optional
parameter.
"""
CLASSES = {
    **{name: f"datetime.{name}" for name in ("date", "datetime", "time", "timedelta")},
    "Decimal": "decimal.Decimal",
    "Match": "re.Match",
    "Pattern": "re.Pattern",
    "dict": "collections.Counter",
    "digest": "_hashlib.HASH",
    "record": "urllib.parse.ParseResult",
}
ALSO_PUBLIC = {
    "math.cbrt",  # new in Python 3.11
    "Row",
    "record.asDict",
    *(f"operator.{verb}slice" for verb in ("get", "set", "del")),
}


def is_public(name):
    """Other rows are for the library's own use."""
    owner, _, member = name.rpartition(".")
    paths = (name, f"builtins.{name}", f"{CLASSES.get(owner, owner)}.{member}")
    return name in ALSO_PUBLIC or any(map(exists, paths))


def exists(path):
    try:
        pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError):
        return False
    return True


def rows():
    """Each way to call a name, with its family."""
    for line in call("fo_list_python_functions").splitlines():
        family, signature = line.split("\t")
        name, parameters = re.match(r"([^(]*)\((.*?)\)(?: ->|$)", signature).groups()
        parameters = re.sub(r"^self: [^,]*(, )?", "", parameters).replace("|missing", "?")
        if not re.search("-> (raises|never)", signature):
            yield family, name, f"`({parameters.removeprefix('/, ')})`"
    for entry in entries().values():
        summary = (entry.function.__doc__ or "").partition("\n")[0]
        yield "Compiled from Python", entry.name, summary


def reference():
    families = defaultdict(lambda: defaultdict(dict))
    for family, name, form in rows():
        if is_public(name.lstrip("@")):
            families[family][name.lstrip("@")]["" if name.startswith("@") else form] = None
    lines = [HEADING + INTRODUCTION]
    for family, names in families.items():
        lines.append(f"### {family}\n")
        lines += [f"- **{name}** {', '.join(names[name])}".rstrip() for name in sorted(names)]
        lines.append("")
    return "\n".join(lines)


def current_page():
    return PAGE.read_text().partition(HEADING)[0] + reference()


if __name__ == "__main__":
    PAGE.write_text(current_page())

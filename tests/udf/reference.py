"""Writes the last section of docs/python.md from the compiler's tables: python -m udf.reference"""

import pkgutil
import re
from collections import defaultdict

from flashover.lift.registry import entries
from flashover.lift.series import functions, numbers, text, times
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
    **{name: f"numpy.{name}" for name in ("ndarray", "float64", "int64", "int32", "bool_")},
    **{name: f"pyspark.ml.linalg.{name}" for name in ("DenseVector", "SparseVector")},
}
ALSO_PUBLIC = {
    "math.cbrt",  # new in Python 3.11
    "Row",
    *("DenseVector.array", "SparseVector.size", "SparseVector.indices", "SparseVector.values"),
    "record.asDict",
    *(f"operator.{verb}slice" for verb in ("get", "set", "del")),
}


def is_public(name):
    """Other rows are for the library's own use."""
    owner, _, member = name.rpartition(".")
    paths = (name, f"builtins.{name}", f"{CLASSES.get(owner, owner)}.{member}")
    return name in ALSO_PUBLIC or (":" not in name and any(map(exists, paths)))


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
        yield (
            "NumPy and ML vectors" if entry.is_numpys else "Compiled from Python",
            entry.name,
            summary,
        )


def series_lines():
    named = (real.__name__ for real, _ in functions.FUNCTIONS)
    lists = {
        "Methods of a Series": [*functions.METHODS, "pipe"],
        "Methods of its array": functions.ARRAY_METHODS,
        "Series.str": text.METHODS,
        "Series.dt": times.MEMBERS,
        "Ufuncs": numbers.UFUNCS,
        "Other functions of Python, NumPy and pandas": [*named, "sum"],
    }
    lines = (f"- **{title}** {', '.join(sorted(set(names)))}" for title, names in lists.items())
    return ["### In a pandas UDF\n", *lines, ""]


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
    return "\n".join(lines + series_lines())


def current_page():
    return PAGE.read_text().partition(HEADING)[0] + reference()


if __name__ == "__main__":
    PAGE.write_text(current_page())

"""How values cross to an Arrow UDF of one row before Spark 4.1, which goes through pandas:

pd.Series([function(*items) for items in zip(*series)])
"""

from typing import Any

from ..library import items
from ..steps import UnsupportedError
from . import crossing
from .crossing import Target, title_of
from .program import INFERRED, Column, Name, Program
from .rows import each_of


def argument(p: Program, kind: Any, value: Name, is_nullable: bool, has_null: Name | None) -> Name:
    is_array = title_of(kind) == "array"
    if is_array and kind["elementType"] == "string":
        return value
    item = each_of(p, crossing.argument(p, kind, value, is_nullable, has_null)).item
    return p.call(items.unless_missing, list, None, item) if is_array else item


def result(p: Program, kind: Any, value: Name, target: Target) -> Name:
    title = title_of(kind)
    if title == "string":
        return p.call(items.unless_missing, str, None, value)
    if title in ("binary", "array", "struct"):  # Spark converts these first, and fails on a NaN
        value = p.call(items.unless_missing, items.present, None, value)
    if title == "struct":
        return _struct(p, kind["fields"], value)
    series = Column(p.call(items.given_by_function, value), (INFERRED,))
    return crossing.result(p, kind, series, target)


def _struct(p: Program, fields: list[dict[str, Any]], value: Name) -> Name:
    if len({field["name"] for field in fields}) < len(fields):
        raise UnsupportedError("the fields of its result share a name")
    struct = p.value(None)
    with p.when(p.call(items.is_present, value)):
        members = []
        for at, field in enumerate(fields):
            member = p.call(items.field_of, value, at, field["name"], len(fields))
            members.append(p.call(crossing.of_item(field["type"]), member))
        p.assign(struct, p.call(items.pack, *members))
    return struct

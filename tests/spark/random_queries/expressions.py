"""Random typed expressions, built from the rows of the library's table of functions.

A row gives only kinds of types. So a call is proposed from what has been built so far, and stock
Spark says whether it is valid, what its type is, and whether it raises an error.
"""

import re
from typing import NamedTuple

from pyspark.errors import PySparkException
from pyspark.sql.types import ArrayType, DataType, IntegerType, MapType, StructType

from flashover.testing import settings
from spark.random_queries.tables import COLUMNS, TAME

INTEGERS = {"tinyint", "smallint", "int", "bigint"}
SETS = {"integer": INTEGERS, "number": {*INTEGERS, "float", "double"}}
NESTED = {"array", "map", "struct"}
KINDS = {"YearMonthIntervalType": "year_month_interval", "DayTimeIntervalType": "day_time_interval"}
CONSTANTS = {
    "int": ["0", "1", "2", "-1", "3", "16"],
    "bigint": ["0L", "2L", "-3L"],
    "double": ["2D", "0.5D"],
    "boolean": ["true", "false"],
    "string": [
        *("''", "'a'", "','", "'1'", "'%a%'", r"'(\\d)|[a-z]+'", "'$.a[0]'", "'HOST'", "'UTF-8'"),
        *("'yyyy-MM-dd'", "'d MMM yy HH:mm'", "'month'", "'hour'", "'mon'", "'Asia/Tokyo'"),
    ],
}
PLANNING = ("enabled", "explainOnly", "requireNative")
# The last bits of these may differ, so nothing is built on them.
INEXACT_FAMILY = "Mathematics"
# In these, an integer may be the size of the result.
GROWING = {"string", "binary", "array"}


class Expression(NamedTuple):
    sql: str
    type: DataType | None = None
    parts: tuple = ()  # those that are valid alone
    inexact: bool = False

    @property
    def kind(self):
        return KINDS.get(type(self.type).__name__) or re.split("[(<]", self.type.simpleString())[0]


def allows(kinds, kind):
    """`kinds` is as the table lists them: "integer or string"."""
    return any(
        kind in SETS.get(name, {name})
        or name == "any"
        or name == ("nested" if kind in NESTED else "ordered")
        for name in kinds.split(" or ")
    )


def _variable_types(name, args):
    first = args[0].type
    if isinstance(first, MapType):
        return [first.keyType, *(arg.type.valueType for arg in args)]
    item = first.elementType
    if name == "aggregate":
        return [args[1].type, item][: 4 - len(args)]
    others = {"array_sort": [item], "transform": [IntegerType()], "filter": [IntegerType()]}
    return [item, *others.get(name, [arg.type.elementType for arg in args[1:]])]


class Expressions:
    """`safe` have a value on every row of t1, and `raising` do not."""

    def __init__(self, spark, rng, functions):
        self.spark, self.rng = spark, rng
        self.functions = [row for row in functions if row.name and "UDF" not in row.family]
        self.columns = [Expression(f.name, f.dataType) for f in spark.table("t1").schema[1:]]
        self.safe, self.raising = [], []
        self.variables = 0

    def grow(self, count):
        """Adds `count` safe expressions, and returns them."""
        start = len(self.safe)
        while len(self.safe) < start + count:
            if call := self._call(self.rng.choice(self.functions), [], depth=0):
                self._admit(call)
        return self.safe[start:]

    def of_type(self, column):
        kind = next(c.type for c in self.columns if c.sql == column).simpleString()
        return self._choose(lambda e: e.type.simpleString() == kind, [])

    def condition(self):
        if self.rng.random() < 0.5:
            return self._choose(lambda e: e.kind == "boolean", []).sql
        column = self.rng.choice([name for name in COLUMNS if name != "m"])
        kind, usual, odd = COLUMNS[column]
        operator = self.rng.choice(["<", "<=", "<>", ">=", "<=>"])
        return (
            f"{self.of_type(column).sql} {operator} CAST({self.rng.choice(usual + odd)} AS {kind})"
        )

    def _admit(self, call):
        try:
            frame = self.spark.sql(f"SELECT {call.sql} AS c FROM sample")
            call = call._replace(type=frame.schema[0].dataType)
        except (PySparkException, ValueError):
            return
        call = call._replace(inexact=call.inexact and call.kind in ("double", "float"))
        if not frame._jdf.queryExecution().analyzed().deterministic():
            return
        # Spark answers every row that reaches such a call, which leaves little of ours to test.
        if not self._compiles(call) and self.rng.random() < 0.9:
            return
        if self._evaluates(frame):
            self.safe.append(call)
            return
        self.raising.append(call)
        tamed = call._replace(sql=f"if(id BETWEEN 0 AND {TAME - 1}, {call.sql}, NULL)")
        if self._evaluates(self.spark.sql(f"SELECT {tamed.sql} FROM sample")):
            self.safe.append(tamed)

    def _compiles(self, call):
        only_plans = {f"spark.flashover.{key}": True for key in PLANNING}
        with settings(self.spark, only_plans):
            try:
                self.spark.sql(f"SELECT {call.sql} FROM t1")._jdf.queryExecution().executedPlan()
            except Exception as refusal:
                assert not re.search("failed to plan|of the IR", str(refusal)), call.sql
                return False
        return True

    @staticmethod
    def _evaluates(frame):
        try:
            frame._jdf.queryExecution().optimizedPlan()
        except Exception:
            return False
        return True

    def _choose(self, fits, variables):
        built = [e for e in self.safe if not e.inexact and len(e.sql) < 200]
        groups = [[e for e in group if fits(e)] for group in (variables, built, self.columns)]
        weights = [weight * bool(group) for weight, group in zip((6, 1, 1), groups, strict=True)]
        return self.rng.choice(self.rng.choices(groups, weights)[0]) if any(weights) else None

    def _argument(self, kinds, variables, may_be_constant):
        constants = [c for kind, some in CONSTANTS.items() if allows(kinds, kind) for c in some]
        if may_be_constant and constants and self.rng.random() < 0.4:
            return Expression(self.rng.choice(constants))
        return self._choose(lambda e: allows(kinds, e.kind), variables)

    def _call(self, function, variables, depth):
        kinds = function.arguments.removesuffix("...").split(", ") if function.arguments else []
        if function.arguments.endswith("..."):
            kinds += kinds[-1:] * self.rng.randrange(3)
        args = []
        for position, wanted in enumerate(kinds):
            if wanted == "lambda":
                arg = self._lambda(function, args, variables, depth) if depth < 2 else None
            elif (
                wanted in ("any", "ordered") and args and args[-1].type and self.rng.random() < 0.8
            ):
                arg = self._relative(args[-1].type, variables)
            else:
                arg = self._argument(wanted, variables, position > 0 and "lambda" not in kinds)
            if not arg:
                return None
            args.append(arg)
        sql = self._spell(function, args)
        parts = tuple(arg for arg in args if arg.type)
        return sql and Expression(sql, None, parts, function.family == INEXACT_FAMILY)

    def _relative(self, other, variables):
        """Of the same type, or of its items' or keys'."""
        types = [other, getattr(other, "elementType", other), getattr(other, "keyType", other)]
        wanted = self.rng.choice(types).simpleString()
        return self._choose(lambda e: e.type.simpleString() == wanted, variables)

    def _lambda(self, function, args, outer, depth):
        types = _variable_types(function.name, args)
        own = [Expression(f"v{self.variables + n}", kind) for n, kind in enumerate(types)]
        self.variables += len(own)
        tests = "filter" in function.name or function.result == "boolean"
        rows = [row for row in self.functions if row.result == "boolean" or not tests]
        rows = [row for row in rows if row.family != INEXACT_FAMILY]
        calls = (self._call(row, outer + own, depth + 1) for row in self.rng.choices(rows, k=30))
        body = next((c.sql for c in calls if c and any(v.sql in c.sql for v in own)), None)
        if function.name == "array_sort":
            body = f"coalesce(try_cast({body} AS int), 0) - 1"
        elif function.name == "aggregate" and len(own) > 1:
            body = f"try_cast({body} AS {own[0].type.simpleString()})"
        return Expression(f"({', '.join(v.sql for v in own)}) -> {body}")

    def _spell(self, function, args):
        name, texts = function.name, [arg.sql for arg in args]
        if name == "cast":
            kinds = [c.type.simpleString() for c in self.columns if allows(function.result, c.kind)]
            kinds += ["array<string>", "struct<a:double,b:int>"] * (args[0].kind in NESTED)
            cast = self.rng.choice(["cast", "cast", "try_cast"])
            return kinds and f"{cast}({texts[0]} AS {self.rng.choice(kinds)})"
        if name == "struct.field":
            inner = (
                args[0].type.elementType if isinstance(args[0].type, ArrayType) else args[0].type
            )
            return isinstance(inner, StructType) and f"{texts[0]}.`{self.rng.choice(inner.names)}`"
        if name == "sequence" and args[0].kind not in INTEGERS:
            return None
        if any(allows(function.result, kind) for kind in GROWING) and function.result not in (
            "any",
            "ordered",
        ):
            texts = [f"({a.sql} % 9)" if a.type and a.kind in INTEGERS else a.sql for a in args]
        name = {"case": "when", "named_struct": "struct"}.get(name, name)
        return f"`{name}`({', '.join(texts)})"

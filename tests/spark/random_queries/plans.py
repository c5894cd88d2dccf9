"""Random plans. Every relation has the tables' columns and a unique `id`, so any may take the place
of any other, and an order that ends with `id` leaves Spark no choice."""

from typing import NamedTuple

from spark.random_queries.tables import COLUMNS, FILES

KEYS = [name for name in COLUMNS if name != "m"]
# Which of 0.0 and -0.0 is the least, or stands for a group, depends on the order of the rows.
EXACT_KEYS = [name for name in KEYS if name not in ("f", "d", "aa")]
JOINS = ["INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI"]
HINTS = ["BROADCAST(b)", "BROADCAST(a)", "MERGE(b)", "SHUFFLE_HASH(b)", "SHUFFLE_REPLICATE_NL(b)"]
AGGREGATES = {
    "i": ["count(*)", "count({key})", "count(DISTINCT {key})", "count_if({test})", "bit_xor(i)"],
    "l": ["sum(i)", "sum(DISTINCT h)", "sum(y) FILTER (WHERE {test})", "approx_count_distinct(s)"],
    "w": ["sum(n)", "avg(n)"],
    "d": ["avg(i)", "percentile(h, 0.5)"],
    "a": ["sort_array(collect_list(i))", "sort_array(collect_set(h))"],
    "s": ["max_by(s, id)", "min(r)"],
}
FRAMES = ["UNBOUNDED PRECEDING", "2 PRECEDING", "CURRENT ROW", "1 FOLLOWING", "UNBOUNDED FOLLOWING"]


class Relation(NamedTuple):
    template: str  # with <0> and <1> for its inputs
    inputs: tuple = ()

    @property
    def sql(self):
        text = self.template
        for number, relation in reversed(list(enumerate(self.inputs))):
            text = text.replace(f"<{number}>", f"({relation.sql})", 1)
        return text

    def smaller(self):
        """The relations that lack one of its steps."""
        yield from self.inputs
        for at, relation in enumerate(self.inputs):
            for other in relation.smaller():
                yield self._replace(inputs=(*self.inputs[:at], other, *self.inputs[at + 1 :]))


def _select(changes):
    """Every column, of which some have new values."""
    types = {"id": "bigint", **{name: kind for name, (kind, _, _) in COLUMNS.items()}}
    return ", ".join(
        f"CAST({changes[name]} AS {kind}) AS {name}" if name in changes else name
        for name, kind in types.items()
    )


class Plans:
    def __init__(self, rng, expressions):
        self.rng, self.expressions = rng, expressions

    def relation(self, depth):
        if depth == 0:
            return Relation(f"SELECT * FROM {self.rng.choice(list(FILES))}")
        steps = [self._filter, self._project, self._aggregate, self._window, self._limit]
        steps += [self._explode, self._join, self._join, self._subquery, self._union]
        template = self.rng.choice(steps)()
        inputs = [self.relation(depth - 1)]
        if "<1>" in template:
            inputs.append(self.relation(self.rng.randrange(min(depth, 2))))
        return Relation(template, tuple(inputs))

    def order(self):
        keys = self.rng.sample(KEYS, self.rng.randint(1, 2))
        ways = ["", " DESC", " NULLS LAST", " DESC NULLS FIRST"]
        return ", ".join(key + self.rng.choice(ways) for key in keys)

    def _filter(self):
        return f"SELECT * FROM <0> WHERE {self.expressions.condition()}"

    def _project(self):
        changes = {c: self.expressions.of_type(c).sql for c in self.rng.sample(list(COLUMNS), 4)}
        return f"SELECT {_select(changes)} FROM <0>"

    def _limit(self):
        limit, offset = self.rng.choice([1, 5, 30]), self.rng.choice([0, 0, 3])
        return f"SELECT * FROM <0> ORDER BY {self.order()}, id LIMIT {limit} OFFSET {offset}"

    def _union(self):
        sides = (f"SELECT {_select({'id': f'xxhash64(id, {n})'})} FROM <{n}>" for n in (0, 1))
        return " UNION ALL ".join(sides)

    def _explode(self):
        source, names, changes = self.rng.choice(
            [("a", "e", {"i": "e"}), ("ss", "e", {"s": "e"}), ("m", "k, e", {"s": "k", "i": "e"})]
        )
        view = f"LATERAL VIEW {self.rng.choice(['', 'OUTER'])} posexplode({source}) AS at, {names}"
        return f"SELECT {_select({'id': 'xxhash64(id, at)', **changes})} FROM <0> {view}"

    def _join(self):
        kind, keys = self.rng.choice(JOINS), self.rng.sample(KEYS, self.rng.choice([0, 1, 1, 1, 2]))
        tests = [f"a.{key} {self.rng.choice(['=', '=', '<=>'])} b.{key}" for key in keys]
        if not keys or self.rng.random() < 0.4:
            tests.append("a.{0} < b.{0}".format(self.rng.choice(KEYS)))
        columns = ", ".join(f"{self.rng.choice('ab')}.{name}" for name in COLUMNS)
        columns = f"xxhash64(coalesce(a.id, -1), coalesce(b.id, -1)) AS id, {columns}"
        hint = f"/*+ {self.rng.choice(HINTS)} */"
        source = f"<0> a {kind} JOIN <1> b ON {' AND '.join(tests)}"
        return f"SELECT {hint} {'a.*' if ' ' in kind else columns} FROM {source}"

    def _subquery(self):
        key = self.rng.choice([key for key in EXACT_KEYS if key != "p"])
        tests = [
            f"{key} IN (SELECT {key} FROM <1>)",
            f"{key} NOT IN (SELECT {key} FROM <1> WHERE i > 1)",
            f"b OR EXISTS (SELECT 1 FROM <1> inside WHERE inside.{key} = outside.{key})",
            f"{key} < (SELECT max({key}) FROM <1>)",
        ]
        return f"SELECT * FROM <0> outside WHERE {self.rng.choice(tests)}"

    def _aggregate(self):
        keys = self.rng.sample(KEYS, self.rng.randrange(3))
        rolls_up = keys and self.rng.random() < 0.3
        changes = dict.fromkeys(COLUMNS, "NULL")
        for name in self.rng.sample(EXACT_KEYS, 3):
            changes[name] = f"{self.rng.choice(['min', 'max'])}({name})"
        for name in self.rng.sample(list(AGGREGATES), 3):
            words = {"key": self.rng.choice(KEYS), "test": self.expressions.condition()}
            changes[name] = self.rng.choice(AGGREGATES[name]).format(**words)
        changes |= {key: key for key in keys}
        changes["id"] = f"xxhash64(min(id), {'grouping_id()' if rolls_up else 0})"
        groups = f"GROUP BY {'ROLLUP' if rolls_up else ''}({', '.join(keys)})" if rolls_up else ""
        groups = groups or (keys and f"GROUP BY {', '.join(keys)}") or ""
        return f"SELECT {_select(changes)} FROM <0> {groups}"

    def _window(self):
        rng, key = self.rng, self.rng.choice(EXACT_KEYS)
        part = rng.choice(["", f"PARTITION BY {rng.choice(KEYS)}"])
        tied = f"{part} ORDER BY {self.order()}"
        first, last = sorted(rng.sample(range(len(FRAMES)), 2))
        frame = f"BETWEEN {FRAMES[first]} AND {FRAMES[last]}"
        ranks = [f"{name} OVER ({tied})" for name in ("rank()", "dense_rank()", "count(s)")]
        ranks += [f"{name} OVER ({tied}, id)" for name in ("row_number()", "ntile(3)")]
        sums = [
            f"({tied}, id ROWS {frame})",
            f"({part} ORDER BY id % 7 RANGE {frame})",
            f"({part})",
        ]
        values = [f"{name}({key}, 2) OVER ({tied}, id)" for name in ("lag", "lead", "nth_value")]
        values += [f"{name}({key}) OVER {sums[0]}" for name in ("min", "max", "first", "last")]
        changes = {key: rng.choice(values), "l": f"sum(h) OVER {rng.choice(sums)}"}
        select = f"SELECT {_select({**changes, 'i': rng.choice(ranks)})} FROM <0>"
        return rng.choice([select, f"SELECT * FROM ({select}) WHERE i <= 2"])

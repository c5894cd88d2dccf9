"""Operators that make several rows of each: grouping sets, unpivot, explode and their like."""

from decimal import Decimal

import pytest

from compare import assert_same

SCHEMA = (
    "id int, k string, n bigint, price decimal(30,2), ints array<int>, words array<string>,"
    " prices map<string,decimal(30,2)>, pairs array<struct<flag:boolean,xs:array<float>>>"
)
WIDE = Decimal("-1234567890123456789012345.67")
ROWS = [
    (0, "a", 1, WIDE, [3, None, -1], ["x", None, ""], {"p": WIDE, "q": None}, [(True, [1.5])]),
    (1, "a", None, None, [], [], {}, [None, (None, None), (False, [])]),
    (2, None, 2, Decimal(1), None, None, None, None),
    (3, "é", 2, Decimal(1), list(range(70)), ["longer than a word"], {"": Decimal(0)}, []),
]


@pytest.fixture(scope="module")
def things(table):
    table(SCHEMA, ROWS).createOrReplaceTempView("things")
    return lambda: table(SCHEMA, ROWS)


@pytest.mark.smoke
def test_grouping_sets(spark, things):
    totals = "k, n, price, grouping_id(), count(*), sum(id)"
    assert_same(spark, f"SELECT {totals} FROM things GROUP BY CUBE (k, n, price)")


def test_several_distinct_aggregates(spark, things):
    calls = "count(DISTINCT k), sum(DISTINCT n + 1), count(DISTINCT price) FILTER (WHERE id > 0)"
    assert_same(spark, f"SELECT {calls}, max(id) FROM things")


def test_unpivot_and_stack_keep_the_order_of_rows(spark, things):
    assert_same(spark, lambda: things().unpivot("k", ["id", "n"], "name", "value"), ordered=True)
    stacked = "stack(3, k, price, 'é', CAST(-1e25 AS decimal(30,2)), NULL)"
    assert_same(spark, f"SELECT id, {stacked} FROM things", ordered=True)


@pytest.mark.parametrize("outer", ["", pytest.param("OUTER", marks=pytest.mark.smoke)])
def test_explode(spark, things, outer):
    calls = ["posexplode(ints)", "explode(words)", "posexplode(prices)", "inline(pairs)"]
    for call in calls:
        query = f"SELECT id, k, g.* FROM things LATERAL VIEW {outer} {call} g"
        assert_same(spark, query, ordered=True)


def test_except_all_makes_copies(spark, things):
    assert_same(spark, "SELECT n FROM things EXCEPT ALL SELECT n FROM things WHERE id = 0")


def test_one_array_may_fill_several_batches(spark, table):
    rows = [(0, []), (1, list(range(70_000))), (2, None), (3, [7])]
    frame = table("id int, xs array<int>", rows).selectExpr("id", "posexplode_outer(xs)")
    assert_same(spark, lambda: frame.groupBy("id").sum("pos", "col"))

"""Sequences, dicts and sets against CPython."""

import bisect
import datetime
import enum
import itertools
import json
import math
import random
from collections import Counter, defaultdict

from pyspark.sql import Row

from udf.native import DEFERRED, assert_native, refusal, run

BOUNDS = [None, 0, 1, 2, 5, 9, -1, -2, -9, 2**63 - 1, -(2**63)]


def words(seed, count=300):
    draw = random.Random(seed)

    def word():
        return "".join(
            draw.choices("abcdeéfghijklm"[: draw.randrange(1, 15)], k=draw.randrange(20))
        )

    return [("", ""), ("a", "a"), *((word(), word()) for _ in range(count))]


def test_indices_and_slices():
    def cut(case, n, i, j, k):
        items = list(range(n))
        try:
            if case == 0:
                return items[i:j:k], tuple(items)[i:j]
            if case == 1:
                items[j] = items[i] + tuple(items)[i] + range(3, 3 + 2 * n, 2)[i]
                del items[k]
            elif case == 2:
                items[i:j] = items if k else "ab"
                del items[j:k]
            elif case == 3:
                items.insert(i or 0, "x")
                items.append(items.pop(j or 0))
            else:
                return i in range(n, -4, -2), i in range(n), items.index(2, i or 0, j or 9)
        except IndexError:
            return "index", items
        except ValueError:
            return "value"
        return items

    rows = itertools.product(range(5), (0, 1, 6), BOUNDS, BOUNDS, (None, 0, 1, 2, -1, -4))
    assert_native(cut, "int, int, bigint, bigint, bigint", rows)


def test_fields_of_tuples_and_rows():
    def read(n, text):
        row, pair = Row(size=n, name=text), (text, n)
        named = [row[name] for name in ("name", "size")], text in row
        return row["size"] + 1, row[-1] * 2, pair[1] // 2, pair[n % 2], named, row[:1], row == pair

    assert_native(read, "int, string", [(0, "a"), (7, "é"), (1, "size")])
    assert "no field" in refusal(lambda n: Row(size=n)["name"], "int")


def test_list_methods():
    def change(a, b):
        items = alias = list(a)
        items += b
        items.extend(items)
        items *= len(b) % 3
        items.reverse()
        if "b" in items:
            items.remove("b")
        once = []
        once.extend(c for c in a if c not in once)
        kept = once.copy()
        once.clear()
        joined = (1, a) + (None,) * (len(a) - 17) + 2 * (b,)
        return alias, kept + once, items.count("a"), joined, None in joined, "c" in iter(b)

    assert_native(change, "string, string", words(1))


def test_comparison_of_any_values():
    def compare(left, right):
        a, b = json.loads(left), json.loads(right)
        try:
            return a == b, a != b, a in [0, b], (a, 1) == (b, 1.0), a < b, a >= b, (a,) <= (b,)
        except TypeError:
            return a == b, a != b, a in [0, b], [a] == (b,)

    values = [None, True, 0, 1, 1.0, 2**53 + 1, 2.0**53, "", "a", "é", "abcdefghij", "abcdefghik"]
    values += [[], [1], [1.0, None], [1, None], [1, "a"], [[1, 2], 3], [[1], 4], [[], []], [[]]]
    rows = list(itertools.product(map(json.dumps, values), repeat=2))
    assert_native(compare, "string, string", rows)
    odd = map(json.dumps, [math.nan, [math.nan], [1], {}, {"a": 1}, {"a": 1.0}, [{}], 1])
    assert_native(compare, "string, string", itertools.product(odd, repeat=2), share=0.75)


def test_dates_compare_and_hash():
    def compare(i, j):
        a, b = days[i], days[j]
        return a == b, a < b, (a, 1) >= (b, 1), len({a, b}), sorted([a, b]).index(a), a == "a"

    days = [datetime.date(1969, 12, 31), datetime.date(1970, 1, 1), datetime.date(2024, 2, 29)]
    assert_native(compare, "int, int", itertools.product(range(3), repeat=2))


def test_what_only_looks_supported_is_refused():
    class Colour(str, enum.Enum):
        RED = "red"

    assert refusal(lambda a: "yes" if a == Colour.RED else "no", "string")
    assert refusal(lambda a: str({}.fromkeys(a)), "string")


def test_sorting():
    def order(text, reverse):
        items = json.loads(text)
        try:
            ordered = sorted(items, reverse=reverse)
        except TypeError:
            return None
        items.sort()
        found = [(bisect.bisect(items, x), bisect.bisect_left(items, x)) for x in ordered[:3]]
        return ordered, items, found

    draw = random.Random(2)
    pools = [[0, 1, 1.0, True, 2, 2.0, -0.0, 7.5], ["", "b", "ab", "é"], [1, 2, 3, None, "a"]]
    pools += [[[1, "a"], [1.0, "a"], [0], [], [1, "b"]]]
    lists = [draw.choices(pool, k=size) for pool in pools for size in range(40)]
    lists += [None, [3.0, math.nan, 1.0], [[1, 2], [1, None]]]
    rows = itertools.product(map(json.dumps, lists), (False, True))
    assert_native(order, "string, boolean", rows, share=0.98)


def test_dict_methods():
    def change(a, b):
        seen = {}
        for at, c in enumerate(a):
            seen[c] = seen.get(c, 0) + at
            seen.setdefault((c, at % 2), []).append(at)
        popped = [seen.pop(c, None) for c in b]
        other = dict(zip(b, a, strict=False), extra=1)
        other.update((c, other.get(c, "") + "!") for c in b)
        other.update({1: "int"}, more=2)
        other[1.0] = other[True] + "!"
        try:
            del other["a"]
            last = other.popitem(), other["b"], other.pop("c")
        except KeyError:
            last = None
        copy, keys = other.copy(), seen.keys()
        copy |= dict.fromkeys(a)
        tests = copy == other, "a" in keys, ("extra", 1) in copy.items(), 2 in copy.values()
        return seen | other, popped, last, list(copy.items()), len(seen), tests, not seen

    assert_native(change, "string, string", words(3))


def test_keys_that_have_no_hash_or_no_equal():
    def count(text):
        try:
            return {key: at for at, key in enumerate(json.loads(text))}
        except TypeError:
            return "unhashable"

    lists = [[1, 1.0, True, 0, -0.0, None, "", 0.5, 2**62, 2.0**62], [[]], [{}], list(range(300))]
    assert_native(count, "string", [(json.dumps(items),) for items in lists])
    assert run(count, "string", [("[NaN, NaN]",)]) == [DEFERRED]


def test_a_loop_notices_new_keys():
    def grow(n):
        table = {0: 0}
        for key in table:
            table[key + n] = 1
        return table

    assert_native(grow, "int", [(0,), (1,)])


def test_sets():
    def combine(a, b):
        s, t = set(a), frozenset(b)
        made = (
            s | t,
            s & t,
            s - t,
            s ^ t,
            s.union(b),
            s.intersection(b),
            dict.fromkeys(a).keys() - t,
        )
        tests = s == t, s != t, s < t, s <= t, s > t, s >= t, s.isdisjoint(b), s.issubset(b)
        alias, frozen = s, t
        s -= {"a"}
        t |= s
        s.update(c + "!" for c in b)
        s.add("z")
        s.discard("b")
        ends = min(s), max(frozen, default=None), sum({len(a), len(b)}), len(t), "c" in alias
        return [sorted(each) for each in made], tests, ends, sorted(alias, reverse=True)

    assert_native(combine, "string, string", words(4))


def test_the_order_of_a_set_is_never_shown():
    assert refusal(lambda a: "".join(set(a)), "string")
    assert refusal(lambda a: "".join(dict.fromkeys(set(a))), "string")


def test_counter_and_defaultdict():
    def tally(a, b):
        counts = Counter(a)
        counts.update(b)
        counts.update(Counter(c for c in b if c < "c"))
        counts["y"] += 2
        del counts["z"]
        places, sizes = defaultdict(list), defaultdict(float)
        for at, c in enumerate(a):
            places[c].append(at)
            sizes[at % 3] += 1
        read = counts["q"], places[0], counts.get("q"), counts.total(), Counter(a) == Counter(b)
        ranked = counts.most_common(), counts.most_common(len(b) - 3), list(counts.elements())
        return read, ranked, dict(places), list(sizes.items())

    assert_native(tally, "string, string", words(5))

"""Functions that call themselves."""

import json

import pytest

from udf.native import DEFERRED, assert_native, refusal, run

ROWS = [(n, s) for n in (0, 1, 2, 5, 9) for s in ("", "a", "añb", "(1+2)*3+4")]


def fibonacci(n, s):
    return n if n < 2 else fibonacci(n - 1, s) + fibonacci(n - 2, s)


def swaps_its_arguments(n, s, other="x"):
    return swaps_its_arguments(n - 1, other, other=s) + s if n else other


def is_even(n, s):
    return n == 0 or is_odd(n - 1, s)


def is_odd(n, s):
    return n != 0 and (is_odd(n - 2, s) if n > 6 else is_even(n - 1, s))


def permutations(n, s):
    s = s[:3]
    if not s:
        return [""]
    return [c + rest for i, c in enumerate(s) for rest in permutations(n, s[:i] + s[i + 1 :])]


def remembers(n, s):
    known, calls = {}, 0

    def distance(i, j):
        nonlocal calls
        calls += 1
        if not i or not j:
            return i + j
        if (i, j) not in known:
            steps = ((1, 0, 1), (0, 1, 1), (1, 1, s[i - 1] != "ab(1+"[j - 1]))
            known[i, j] = min(distance(i - x, j - y) + cost for x, y, cost in steps)
        return known[i, j]

    return distance(len(s), n % 6), calls


def shares_an_iterator(n, s):
    characters = iter(s)

    def group():
        found = []
        for c in characters:
            if c == ")":
                break
            found.append(group() if c == "(" else c)
        return found

    return group()


def catches_from_below(n, s):
    def fall(depth, log):
        try:
            return s[depth] if depth >= n else fall(depth + 1, log) + str(depth)
        except IndexError:
            if depth % 3:
                raise
            return f"caught at {depth}"
        finally:
            log.append(depth)

    log = []
    return fall(0, log), log


def only_raises(n, s):
    def fall(depth):
        if depth == 0:
            raise KeyError
        fall(depth - 1)

    try:
        fall(n)
    except KeyError:
        return "raised"


def walks_json(n, s):
    def total(value, weigh):
        if isinstance(value, dict):
            return total(list(value.values()), weigh)
        if isinstance(value, list):
            return sum(total(item, weigh) for item in value)
        return weigh(value)

    return total(json.loads('{"a": [1, [2, {"b": 3}]], "c": %d}' % n), lambda x: x * len(s))  # noqa: UP031


def only_meets_itself(n, s):
    def apply(function, x):
        return function(x)

    return apply(lambda text: apply(lambda k: text * k, n), s)


def gives_a_closure(n, s):
    if n:
        gives_a_closure(n - 1, s)
    return lambda: n


def passes_an_iterator(n, s, items=None):
    own = iter(range(9))
    first = next(items or own)
    return (first, passes_an_iterator(n - 1, s, own), next(own)) if n else first


@pytest.mark.parametrize(
    "cases",
    [
        pytest.param(
            (fibonacci, swaps_its_arguments, is_even, permutations), marks=pytest.mark.smoke
        ),
        (remembers, shares_an_iterator, catches_from_below, only_raises),
        (walks_json, only_meets_itself),
    ],
)
def test_gives_pythons_answers(cases):
    rows = [(index, *row) for index in range(len(cases)) for row in ROWS]
    assert_native(lambda index, n, s: cases[index](n, s), "int, bigint, string", rows)


def test_what_crosses_a_call_in_registers_is_never_wrong():
    def both(first, n, s):
        return gives_a_closure(n, s)() if first else passes_an_iterator(n, s)

    rows = [(first, *row) for first in (False, True) for row in ROWS]
    assert_native(both, "boolean, bigint, string", rows, share=0)


def test_deep_and_endless_calls_defer():
    def count(n):
        return count(n - 1) + 1 if n else fibonacci(22, "")

    results = run(count, "bigint", [(0,), (400,), (600,), (-1,)], "bigint")
    assert results == [17711, 18111, DEFERRED, DEFERRED]


def test_a_generator_that_calls_itself_is_refused():
    def down(n):
        yield n
        if n:
            yield from down(n - 1)

    assert "a generator that calls itself" in refusal(lambda n: sum(down(n)), "bigint")

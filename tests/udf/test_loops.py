"""What makes loops fast must not show: lists that share memory, and sums that are not checked."""

import pytest

from udf.native import DEFERRED, assert_native, run

LARGEST = 2**63 - 1


def keeps_three_rows(n):
    first, second, third = [], [], []
    for i in range(n):
        first, second, third = second, third, [i] * (i % 4) + first[:2]
    return sum(first), sum(second), sum(third)


def keeps_the_best(n):
    best = [0]
    for i in range(n):
        row = [i * 7 % 5]
        row.extend(range(i % 3))
        if sum(row) > sum(best):
            best = row
    return tuple(best)


def stores_some(n):
    kept = []
    for i in range(n):
        row = [j + i for j in range(3)]
        if i % 3 == 0:
            kept.append(row)
    return kept


def is_still_walking_one(n):
    found, items = [], iter([])
    for i in range(n):
        row = [i, -i, i * i, 5]
        if i % 4 == 0:
            items = iter(row)
        found.append(next(items))
    return found


def fails_to_make_one(n):
    found, row = [], [1, 2, 3, 4]
    for i in range(n):
        try:
            row = row[:: (i % 3 > 0) * 1]
        except ValueError:
            found.append("a b".split() + [i])  # noqa: RUF005, SIM905
        row[i % 4] += i
    return found, tuple(row)


@pytest.mark.smoke
def test_a_list_that_is_alive_keeps_its_memory():
    cases = (keeps_three_rows, keeps_the_best, stores_some, is_still_walking_one, fails_to_make_one)
    rows = [(index, n) for index in range(len(cases)) for n in range(14)]
    assert_native(lambda index, n: cases[index](n), "int, int", rows)


def test_dead_lists_take_no_memory_but_spend_fuel():
    def rows(turns, size):
        previous = [0] * size
        for i in range(turns):
            current = previous[:]
            current[i % size] += previous[i % size - 1] + 1
            previous = current
        return previous[0]

    fits, endless = (1000, 3000), (10**6, 3000)  # the first makes 48 MB of lists
    assert run(rows, "int, int", [fits, endless], "bigint") == [rows(*fits), DEFERRED]


def test_small_steps_from_a_large_int_are_checked():
    def steps(way, n):
        if way == 0:
            return [i + 2 for i in range(n, n + 1)]
        if way == 1:
            return [i for i, _ in enumerate("abc", n)]
        items = [0, len("ab"), LARGEST - 1 if way == 2 else 0]
        if way == 3:
            items.append(n)
        return [-2 - (item + True) for item in items] + [item + 2 for item in items]

    rows = [(way, n) for way in range(4) for n in (0, 2**62, LARGEST - 1, -LARGEST)]
    assert_native(steps, "int, bigint", rows, share=0.4)


def test_doubling_is_checked():
    def doubled(s):
        total = len(s)
        for _ in s:
            total += total
        return total + 1

    assert run(doubled, "string", [("ab",), ("a" * 70,)], "bigint") == [9, DEFERRED]


def test_indexes_a_text_in_any_order():
    def pick(s, seed):
        found = []
        for turn in range(60):
            seed = seed * 7 % 101
            text = s[: seed % 23] if turn % 9 == 8 else s[turn // 40 :]
            try:
                found.append(text[(turn // 2, 21 - turn // 2, seed % 30 - 8)[turn // 20]])
            except IndexError:
                found.append("!")
        return "".join(found)

    texts = ("", "é", "añb€c😀" * 3, "plain text, and then é", "😀" * 25, "only plain text")
    assert_native(pick, "string, int", [(s, n) for s in texts for n in range(1, 30)], "string")


def test_single_characters():
    def describe(c):
        classes = (c.isdigit(), c.isalpha(), c.isspace(), c.islower(), c.isupper(), c.isalnum())
        places = [c in "aeiou\0-_ABCDEFGHxyz"[:size] for size in (0, 1, 5, 8, 9, 19)]
        return c.lower(), c.upper(), c.casefold(), classes, places, "-_a\0".strip(c)

    assert_native(describe, "string", [(c,) for c in (*map(chr, range(0x80)), "é", "")])

"""Functions of an int and a str, either of which may be None, that cover the language.

Run as a script, this checks them all under whichever Python runs it."""

# ruff: noqa: B023, C416, C420, PIE800, PIE804, B006, B905, C417, E722, E731, UP006, UP045
import dataclasses
import enum
import functools
import itertools
import math
import operator
import os.path
import typing
from collections import namedtuple

from udf.native import assert_native, compile_without_optimizing

ROWS = list(itertools.product((None, -3, 0, 1, 2, 7), (None, "", "a", "42", "héllo wo")))
CASES = []
CASES_PER_KERNEL = 14


def case(function):
    CASES.append(function)
    return function


@case
def conditions(n, s):
    return (n or s) and 5, not n, 0 < n <= 2 != len(s), n if s else -n, s is not None


@case
def swaps_and_aliases(n, s):
    a, b = n, s
    a, b = b, a
    total = n + (n := 10) + n
    return a, b, total, (s, s := 1, s)


@case
def variable_changes_type(n, s):
    s = len(s)
    for _ in range(n):
        s = s / 2
    return s


@case
def loops_with_else(n, s):
    while n > 0:
        n -= 2
        if n == 3:
            break
    else:
        n = 100
    for c in s:
        if c == "l":
            break
        if c == "a":
            continue
        n += 1
    else:
        c = "none"
    return n, c


@case
def maybe_unassigned(n, s):
    if n:
        x = 1
    if s:
        del x
        x = 2
    return x


@case
def handlers(n, s):
    log = []
    try:
        try:
            log.append(10 // n)
            log.append(s[n])
        except (ZeroDivisionError, KeyError):
            log.append("zero")
            raise
        else:
            log.append("else")
        finally:
            log.append("finally")
    except ArithmeticError:
        log.append("outer")
    except IndexError as error:
        log.append("index")
        try:
            raise ValueError("no") from error
        except ValueError:
            log.append("again")
    except:
        log.append("bare")
    return log


@case
def leaving_through_finally(n, s):
    def leave():
        x = n
        for i in range(3):
            try:
                if i == n:
                    continue
                if s:
                    return x
                if i == 1:
                    break
            finally:
                x = i
                log.append(i)
        return x

    log = []
    return leave(), log


@case
def assignment_seen_by_handler(n, s):
    x = "before"
    try:
        x = 1.5
        x = 6 // n
        x = s[0]
        assert n > 1, "small"
        x = None
    except Exception:
        pass
    return x


@case
def method_is_found_before_arguments(n, s):
    try:
        return s.count(str(1 // n))
    except ZeroDivisionError:
        return "zero"
    except AttributeError:
        return "attribute"


@case
def comprehensions(n, s):
    c = "kept"
    table = [[c * i for c in s if c != "l"] for i in range(n)]
    return table, {c: n for c in s}, len({c for c in s}), [last := c for c in s] and last, c


@case
def comprehension_that_raises(n, s):
    i = "kept"
    try:
        return [6 // (i - n) for i in range(3)]
    except (ZeroDivisionError, TypeError):
        return i


@case
def closures(n, s):
    def bump(step=1, *, times=2):
        nonlocal n
        n += step * times
        return n

    late = lambda: s
    s = "changed"
    return (
        n + bump() + n + bump(times=3, step=2),
        late(),
        [sum(j * i for j in (1, 2)) for i in (n, 1)],
    )


@case
def nonlocal_given_one_constant(n, s):
    def reset():
        nonlocal n
        if s:
            n = -1
        return n

    return reset()


def countdown(n):
    while n > 0:
        yield n
        n -= 1
    yield from "go"


@case
def generators(n, s):
    numbers = countdown(n)
    first = next(numbers)
    return first, list(numbers), next(numbers, "end"), next((c for c in s if c > "a"), None)


@case
def generator_with_handler(n, s):
    def quotients():
        for i in range(3):
            try:
                yield 6 // (i - n)
            except ZeroDivisionError:
                yield s

    return list(quotients())


@case
def stars(n, s):
    def gather(first, *rest, last=None):
        return first, rest, last

    pair = (n, s)
    head, *middle, tail = "<" + s
    return head, middle, tail, gather(*pair, 3, **{"last": 4}), [*s, n], (*pair, *pair)


@case
def displays_and_slices(n, s):
    items = [1, 2, 3, 4, 5]
    items[1:3] = [n]
    del items[0]
    items[-1] += 1
    merged = {"a": 1, **{"b": n, "a": s}, "c": 3}
    return items, items[::-1], s[n:], s[1:3], merged, n in {1, 2}, s not in ["a", ""]


@case
def formatted_strings(n, s):
    return f"{n}|{s!r}|{n:>{n + 4}}|{s!s:.2}{''}"


@case
def imports(n, s):
    import math as m
    from operator import neg

    return m.floor(m.pi * n), [neg(i) + m.isqrt(4) for i in range(n)]


@case
def patterns(n, s):
    match (n, s):
        case (0 | 1, "a"):
            return "first"
        case (int(k), str()) if k > 2:
            return k
        case (None, *rest):
            return rest
    match s:
        case None:
            return "none"
        case _:
            return "other"


def null_safe(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return None if None in args else function(*args, **kwargs)

    return wrapper


@null_safe
def scaled(value, factor=3, offsets=[10]):
    return value * factor + offsets[0]


Point = namedtuple("Point", "x y")
ORIGIN = Point(3, 4)
DOUBLE = functools.partial(operator.mul, 2)
NAMES = {1: "one", 2: "two"}
name_of = NAMES.get
VERBOSE = False
SIZES = {1024, 8, 17, 512}
VOWELS = frozenset("aeiou")


class Interval(typing.NamedTuple):
    start: int
    end: int = 10


class Level(enum.Enum):
    HIGH = 9


@dataclasses.dataclass
class Tariff:
    rate: int
    minimum = 2

    @property
    def doubled(self):
        return 2 * self.rate

    def price(self, units):
        return max(self.minimum, self.clamp(units) * self.doubled)

    @staticmethod
    def clamp(units):
        return min(units, 5)


TARIFF = Tariff(3)
TARIFFS = [Tariff(1), Tariff(4)]


@case
def constants(n, s):
    if VERBOSE:
        print(n)
    named = list(map(NAMES.get, (n, 2)))
    return scaled(n), DOUBLE(s), name_of(n), named, ORIGIN.y, Level.HIGH.value, math.inf


@case
def objects(n, s):
    return TARIFF.price(n), [(tariff.rate, tariff.price(n)) for tariff in TARIFFS]


@case
def shadowed_builtin(n, s, len=lambda value: "mine"):
    return len(s)


@case
def enumerate_and_zip(n, s):
    try:
        strict = list(zip(s, range(n), strict=True))
    except ValueError:
        strict = None
    return list(enumerate(s, n)), list(zip(s, s[1:], range(n))), strict


@case
def loops_over_pairs(n, s):
    seen, numbers = [], iter(range(n))
    for i, c in enumerate(s, start=n > 0):
        seen.append((i, c))
        i = c = None
    for a, c in zip(numbers, s):
        seen.append((a, c))
    return seen, next(numbers, None), a


@case
def starred_lists(n, s):
    def between(low, high):
        return high - low

    rows = [(c, i) for i, c in enumerate(s)]
    return list(zip(*rows)), max(*[1, 4, n]), between(*[n, 9]), between(*map(abs, (n, 2)))


@case
def annotations(n, s):
    def typed(values: list[int] | None, names: typing.Dict[str, int] = 0) -> typing.Optional[int]:
        return isinstance(values, int | None)

    return typed(n), typed(s), s in VOWELS, len(VOWELS - {s})


@case
def named_tuples(n, s):
    point = Point(y=s, x=n)
    x, y = point
    return point.y, point[0], x, y, point == (1, "a"), Interval(n).end


@case
def map_and_filter(n, s):
    sums = map(operator.add, range(n), reversed([1, 2, 3]))
    return list(filter(None, map(lambda i: i % 2, range(n)))), list(sums), list(reversed(s))


@case
def any_and_all(n, s):
    return any(c == "l" for c in s), all(i < 2 for i in range(n)), tuple(c for c in s)


@case
def extremes(n, s):
    return min(s, default=None), max(range(n), key=lambda i: i % 3, default=-1), max(n, -2, key=abs)


@case
def sorting(n, s):
    pairs = [(i % 3, c) for i, c in enumerate(s)]
    pairs.sort(key=operator.itemgetter(0), reverse=n > 0)
    return pairs, sorted(range(n), key=lambda i: (i % 2, -i))


@case
def reductions(n, s):
    product = functools.reduce(operator.mul, range(1, n), 1)
    return product, list(itertools.accumulate(range(n))), functools.reduce(lambda a, b: b + a, s)


@case
def endless_iterators(n, s):
    stream = itertools.count(n, 2)
    sliced = list(itertools.islice(stream, 1, 6, 2))
    padded = itertools.chain(s, itertools.repeat(n, 2))
    return sliced, next(stream), list(zip(padded, itertools.cycle("xy")))


@case
def selecting_iterators(n, s):
    return (
        list(itertools.takewhile(lambda i: i < 2, range(n))),
        list(itertools.dropwhile(lambda i: i % 3 < 2, range(n))),
        list(itertools.filterfalse(None, range(n))),
        list(itertools.compress(s, (1, 0, 1))),
    )


@case
def combining_iterators(n, s):
    return (
        list(itertools.starmap(operator.add, itertools.pairwise(s))),
        list(itertools.zip_longest(s, range(n), fillvalue=0.5)),
        list(itertools.product(s[:2], range(n))),
        list(itertools.combinations(s[:4], n)),
    )


@case
def grouping_iterators(n, s):
    runs = [(key, "".join(run)) for key, run in itertools.groupby(s)]
    firsts = [next(run) for _, run in itertools.groupby(range(n), lambda i: i // 3)]
    return runs, firsts, list(itertools.permutations(s[:3], n))


@case
def paths(n, s):
    names = (s, f"/{s}", f"a.b//{s}.gz", f"//.{s}", f"{s}/..{n}.c.d", f"{s}.")
    return [(os.path.split(name), os.path.splitext(name)) for name in names]


@case
def class_names_and_starred_formats(n, s):
    is_number = type(n) in (int, float), type(s) not in [str]
    return type(n).__name__, is_number, "{}-{:>3}".format(*[s or "", n or 0, 1])


@case
def loops_over_constant_sets(n, s):
    local = {40, 8, 16, 3, -1}
    return [k + n for k in local], [k for k in {64, 1, 32}], [k for k in SIZES]


# Compiled code may defer these, but must not answer them wrongly.
HARD_CASES = []


@HARD_CASES.append
def each_comprehension_has_new_cells(n, s):
    functions = []
    for turn in range(2):
        functions += [lambda: x for x in (turn, turn + 5) if turn == 0]
    return functions[-1]()


@HARD_CASES.append
def lambdas_from_one_line(n, s):
    return [f() for f in [lambda i=i: i for i in range(n)]]


@HARD_CASES.append
def zip_draws_after_its_end(n, s):
    numbers = iter(range(5))
    pairs = zip(numbers, range(n))
    return list(pairs), list(pairs), list(numbers)


@HARD_CASES.append
def zip_draws_through_another_iterator(n, s):
    numbers = iter(range(5))
    pairs = enumerate(filter(None, zip(numbers, range(n))))
    return list(pairs), list(pairs), list(numbers)


@HARD_CASES.append
def map_survives_an_exception(n, s):
    digits, found = map(int, "1" + s + "2"), []
    for _ in range(3):
        try:
            found.append(next(digits, None))
        except ValueError:
            found.append("bad")
    return found


@HARD_CASES.append
def method_of_the_wrong_type(n, s):
    try:
        return (s or n).split(str(1 // 0))
    except ZeroDivisionError:
        return "zero"
    except AttributeError:
        return "attribute"


def check(cases, share=1.0):
    """Compiles them as one function, which is much quicker than one by one."""
    rows = [(index, *row) for index in range(len(cases)) for row in ROWS]
    assert_native(lambda index, n, s: cases[index](n, s), "int, bigint, string", rows, share=share)


if __name__ == "__main__":
    compile_without_optimizing()
    for first in range(0, len(CASES), CASES_PER_KERNEL):
        check(CASES[first : first + CASES_PER_KERNEL])
    check(HARD_CASES, share=0)

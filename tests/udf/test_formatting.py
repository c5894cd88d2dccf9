"""Numbers to and from text, repr() and formatting against CPython."""

import itertools
import math
import random
import struct

import pytest

from udf.expressions import assert_expressions
from udf.native import DEFERRED, assert_native, refusal, run

INTS = [0, 1, -1, 7, 255, -1234, 999999, 1234567890, 2**63 - 1, -(2**63)]
FLOATS = [0.0, -0.0, 0.5, 1.5, 2.5, -2.675, 0.125, 1e-5, 0.0001, 9.9999999, 100.0, 123456.789]
FLOATS += [1e15, 1e16, -1e22, 5e-324, math.inf, -math.inf, math.nan]


def doubles(seed, count):
    draw = random.Random(seed)
    for _ in range(count):
        yield struct.unpack("d", draw.randbytes(8))[0]
        yield round(draw.uniform(-1, 1) * 10 ** draw.randrange(18), draw.randrange(7))
        yield draw.getrandbits(53) / 2 ** draw.randrange(8)


def test_floats_to_text_and_back():
    edges = [2.0**n for n in range(-1074, 1024)] + [float(f"1e{n}") for n in range(-323, 309)]
    values = [*FLOATS, *edges, *(math.nextafter(x, 0) for x in edges), *doubles(1, 2000)]
    expressions = ["str(x), float(repr(x))", "f'{x:.{n}e}', float(f'{x:.{n}e}'), f'{x:.{n}g}'"]
    rows = zip(values, itertools.cycle(range(26)), strict=False)
    assert_expressions("x double, n int", expressions, rows)


NUMBERS = [
    *("", " ", "-", "+", ".", "0", "-0", "007", " 42\n", "+3", "- 3", "1 2", "12a", "\x1c5", "1\0"),
    *("1_000", "1__0", "_1", "1_", "0x1F", "0X_1f", "0x", "0x__1", "0b11", "0o17", "-0xff", "zz"),
    *(
        "1.",
        ".5",
        "-1.5e3",
        "1e",
        "1e+",
        "1E-2",
        "e5",
        "1.2.3",
        "1,5",
        "12 €",
        "né",
        "1e99999999999",
    ),
    *("inf", "-Infinity", "+NaN", "infinit", "1e309", "1e-400", "9007199254740993", "0.1e1"),
    *("2.4703282292062327e-324", "2.4703282292062328e-324", "1.7976931348623159e308"),
    *("9223372036854775807", "-9223372036854775808", None),
]


def test_text_to_numbers():
    expressions = ["int(s)", "int(s, 16)", "int(s, base=2)", "int(s, 36)", "int(s, 0)", "float(s)"]
    draw = random.Random(2)
    noise = ["".join(draw.choices("0011 _+-.exb", k=draw.randrange(7))) for _ in range(3000)]
    assert_expressions("s string", expressions, [(s,) for s in NUMBERS + noise], share=0.97)


def test_digits_of_other_scripts_are_never_rejected():
    def read(s):
        try:
            return int(s)
        except ValueError:
            return None

    rows = [(f"1{chr(n)}",) for n in range(0xD800)]
    assert_native(read, "string", rows, "bigint", share=0.6)
    assert run(read, "string", [(str(2**63),), (str(2**64 + 1),)], "bigint") == [DEFERRED] * 2


def test_repr():
    def show(s, n, x):
        table = {s: [n, (x,), ()], None: {}, 2: (True, s.encode())}
        del table[None]
        return f"{s!r} {s!a} {table} {[table]!a} {n} {x} {s.encode()} {hex(n)} {oct(n)} {bin(n)}"

    words = ["", "it's", '"q"', "'\"", "a\\b\n\t\r\0\x7f", "né Жж 東", "\x80\xa0"]
    rows = zip(itertools.cycle(words), itertools.cycle(INTS), FLOATS, strict=False)
    assert_native(show, "string, bigint, double", rows, "string")
    rows = [(chr(n),) for n in range(0xD800)]
    assert_native(lambda s: repr(s), "string", rows, "string", share=0.35)


def test_a_list_that_holds_itself_defers():
    def loop(n):
        items = [n]
        items.append(items)
        return str(items)

    assert run(loop, "int", [(1,)]) == [DEFERRED]


def specs(seed, types, precisions):
    draw = random.Random(seed)
    choices = (
        ["", "", "", "<", ">", "^", "=", "0=", "*^", "é<", "0>"],
        ["", "", "", "+", "-", " "],
        [""] * 9 + ["#"],
        ["", "", "0"],
        ["", "1", "8", "9", "12"],
        ["", "", "", ",", "_"],
        precisions,
        types,
    )
    return ["".join(map(draw.choice, choices)) for _ in range(6000)]


def test_the_format_language():
    expressions = ["format(x, spec)", "format(n, spec)", "format(n > 0, spec)", "format(s, spec)"]
    all_specs = specs(3, ["", *"eEfFgG%"], ["", ".0", ".1", ".2", ".6", ".15"])
    all_specs += specs(4, ["", "", *"dxXobs"], ["", "", "", ".2"])
    all_specs += ["z", ".f", ",,", "99999", "n", "c", "é", "ff"]
    values = map(itertools.cycle, (FLOATS, [*INTS, None], ["", "ab", "añb€c🙂"]))
    rows = zip(all_specs, *values, strict=False)
    assert_expressions("spec string, x double, n bigint, s string", expressions, rows, share=0.97)


def test_templates():
    expressions = [
        "f'{s:<10}|{n:>4d}|{x:.2f}|{n:,.1f}|{x:.1%}|{x:g}|{n:#06x}|{x}|{s!r:>9}'",
        "'{} {{{}}} {:>5}'.format(s, n, x), '{1}{0!r}{1}{k:{w}.{p}f}'.format(s, n, k=x, w=9, p=2)",
        "('{}!' if n else '<{}>').format(s), ''.format(), list(map('{:03}'.format, [1, 22]))",
        "'%s|%5s|%-5.1s|%05s|%r|%a|100%%' % (s, s, s, n, 'é', s)",
        "'%s' % s, '%s' % [n], '%s' % (x,)",
        "'%d|%5i|%-5d|%+05d|% d|%x|%#X|%#06o|%ld|%.1f' % (n, n, n, n, n, n, n, n, True, n)",
        "'%f|%.f|%08.2f|%-+9.3e|%G|%.3g' % (x, x, x, x, x, x)",
        "'%d' % (x % 1e9)",
        "'%d' % s",
        "'%x' % x",
        "'%(a)s-%(b)04d' % {'a': s, 'b': n}",
        "'%(c)s' % {'a': s}",
    ]
    rows = itertools.product(["", "añb", None], [0, -42, 123456, None], FLOATS)
    assert_expressions("s string, n bigint, x double", expressions, rows)


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda s: s.format(1), "a format string must be a constant"),
        (lambda s: s % 1, "a format string must be a constant"),
        (lambda s: "{0.real}".format(s), '"{0.real}" is not supported'),  # noqa: UP030, UP032
        (lambda s: "{} {0}".format(s), '"{} {0}" is not supported'),  # noqa: F525
        (lambda s: "%*d" % (1, 2), '"%*d" is not supported'),  # noqa: UP031
        (lambda s: f"{len(s):n}", "the format n is not supported"),
    ],
)
def test_refusals(function, reason):
    assert reason in refusal(function, "string")

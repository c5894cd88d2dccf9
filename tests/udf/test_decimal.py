"""Decimal against CPython."""

import decimal
import math
import random
from decimal import ROUND_HALF_UP, Decimal, InvalidOperation

from udf.native import assert_native

EDGES = ["0", "-0", "0.00", "0E+3", "1", "-1", "2.5", "0.125", "1E+5", "1E-7", "9" * 28, "3", "100"]
MODES = [None, decimal.ROUND_HALF_EVEN, decimal.ROUND_HALF_UP, decimal.ROUND_HALF_DOWN]
MODES += [decimal.ROUND_UP, decimal.ROUND_DOWN, decimal.ROUND_FLOOR, decimal.ROUND_CEILING]
RATE = Decimal("-0.21")


def numbers(seed, count):
    draw = random.Random(seed)

    def number():
        digits = "".join(draw.choices("0123456789055", k=draw.choice((1, 2, 4, 6, 12, 20, 28))))
        point = draw.randrange(min(len(digits), 9) + 1)
        return f"{draw.choice(('', '-'))}{digits[:point]}.{digits[point:]}"

    return [number() for _ in range(count)]


def test_arithmetic():
    def calculate(case, left, right):
        a, b = Decimal(left), Decimal(right)
        if case == 0:
            return f"{a + b} {a - b} {3 - a} {-a} {abs(b)} {sum([a, b, RATE])}"
        if case == 1:
            return f"{a * b!r} {a * -7}"
        if case == 2:
            return f"{a / b} {a / b * b} {1 / b}"
        if case == 3:
            return f"{a // b} {a % b}"
        if case == 4:
            return f"{a ** len(right)}" if len(left) * len(right) < 20 else ""
        tests = a == b, a != b, a < b, a <= b, a > 1, b >= 2.5, 0.3 < a, a == -1.0, not a  # noqa: SIM300
        return f"{tests} {max(a, b)}"

    pairs = [(a, b) for a in EDGES for b in EDGES]
    pairs += zip(numbers(1, 1500), numbers(2, 1500), strict=True)
    rows = [(case, *pair) for case in range(6) for pair in pairs]
    assert_native(calculate, "int, string, string", rows, "string", share=0.98)


def test_rounding():
    def rounded(text, places, mode):
        x = Decimal(text)
        unit = Decimal(f"1E{-places}")
        cents = x.quantize(Decimal("0.01"), rounding=ROUND_HALF_UP)
        whole = int(x), round(x), math.floor(x), math.ceil(x), float(x)
        return (
            f"{x.quantize(unit, mode)} {x.to_integral_value(rounding=mode)} {round(x, places)} "
            f"{cents} {x.normalize()} {whole}"
        )

    draw = random.Random(3)
    rows = [(x, draw.randrange(-2, 6), draw.choice(MODES)) for x in EDGES * 9 + numbers(3, 4000)]
    assert_native(rounded, "string, int, string", rows, "string", share=0.97)


def test_conversions():
    def convert(text, spec, real):
        try:
            return f"{Decimal(text):{spec}} {Decimal(real)} {Decimal(len(spec))}"
        except InvalidOperation:
            return "invalid"
        except TypeError:
            return "not text"

    draw = random.Random(4)
    specs = ["", "f", ".2f", ",.0f", "+12.3f", "010.1F", "*<9.1%", " ,f", "=+9.2f", "^11,.2f", "%"]
    reals = [0.0, -0.0, 0.5, -12.375, 1e20, 2.0**-20]
    texts = [*EDGES, *numbers(4, 99), " +1.e2\n", ".5", "", ".", "1e", "1.2.3", "n/a", "- 1", None]
    rows = [(text, spec, draw.choice(reals)) for text in texts for spec in specs]
    assert_native(convert, "string, string, double", rows, "string")
    odd = [
        "1_0",
        "NaN",
        "-Infinity",
        "snan1",
        "\u0661",
        "\x1c1",
        "1e99999",
        "1" * 40,
        "1e-99",
    ]
    specs += ["e", "8", "_f", "#f", "09,.1f", "<09f", "0>9f", "0f", "\0>9f", ".40f", "z.1f"]
    rows = [(text, spec, real) for text in ["-0.04", *odd] for spec in specs for real in (1.0, 0.1)]
    assert_native(convert, "string, string, double", rows, "string", share=0)

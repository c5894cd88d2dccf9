"""Numbers, comparison and math against CPython."""

import itertools
import math
import random
import struct

from udf.native import assert_native

INTS = [0, 1, -1, 2, -2, 3, 7, -7, 10, 63, 64, 255, -1000, 2**31, 2**53 + 1, 2**63 - 1, -(2**63)]
FLOATS = [0.0, -0.0, 0.5, 1.0, -1.0, 1.5, 2.0, -2.5, 2.675, 0.1, -7.0, 1e-300, 5e-324, 1e16]
FLOATS += [2.0**53, 2.0**63, -(2.0**63), 1.7e308, math.inf, -math.inf, math.nan]


def pairs(left, right):
    return list(itertools.product(left, right))


def cases(count, rows):
    """Each row under each value of the first argument, which picks an expression."""
    return [(case, *row) for case in range(count) for row in rows]


def any_int(draw):
    return draw.getrandbits(draw.randrange(1, 64)) * draw.choice((1, -1))


def any_float(draw):
    if draw.random() < 0.2:
        return struct.unpack("d", draw.randbytes(8))[0]
    return round(draw.uniform(-1000, 1000), draw.randrange(15))


def arithmetic(case, a, b):
    try:
        if case == 0:
            return a + b, a - b, -a, +a, abs(a)
        if case == 1:
            return a * b
        if case == 2:
            return a / b
        if case == 3:
            return a // b, a % b, divmod(a, b)
        if case == 4:
            return a == b, a != b, b == a, bool(a), float(b)
        if case == 5:
            return a < b, a <= b, a > b, a >= b, b < a, min(a, b), max(a, b, 0)
        return int(a), round(a), math.floor(a), math.ceil(b), math.trunc(b)
    except (TypeError, ZeroDivisionError, OverflowError, ValueError) as error:
        return name_of(error)


def name_of(error):
    try:
        raise error
    except TypeError:
        return "type"
    except ZeroDivisionError:
        return "zero"
    except OverflowError:
        return "overflow"
    except ValueError:
        return "value"


def test_arithmetic_of_ints():
    draw = random.Random(1)
    rows = pairs([*INTS, None], INTS) + [(any_int(draw), any_int(draw)) for _ in range(500)]
    assert_native(arithmetic, "int, bigint, bigint", cases(7, rows), share=0.9)


def test_arithmetic_of_mixed_types():
    def mixed(case, kinds, m, n, x, y):
        return arithmetic(case, (x, m, x, m > 0)[kinds], (y, y, n, y)[kinds])

    draw = random.Random(2)
    rows = [(0, 0, 0, x, y) for x, y in pairs([*FLOATS, None], FLOATS)]
    rows += [(kinds, n, n, x, x) for kinds in (1, 2, 3) for n, x in pairs(INTS, FLOATS)]
    rows += [(0, 0, 0, any_float(draw), any_float(draw)) for _ in range(500)]
    assert_native(mixed, "int, int, bigint, bigint, double, double", cases(7, rows), share=0.95)


def test_bits_and_powers_of_ints():
    def bits(case, a, b):
        try:
            if case == 0:
                return a & b, a | b, a ^ b, ~a, (a > 0) & (b > 0), (a > 0) ^ b, a.bit_length()
            if case == 1:
                return a >> b, a.bit_count(), math.gcd(a, b)
            if case == 2:
                return a << b
            if case == 3:
                return a**b if b >= 0 or a == 0 else a**2
            if case == 4:
                return pow(a, abs(b), 1000003), pow(a, 5, 2**62 + 1), math.isqrt(a)
            return (
                round(a, b),
                math.factorial(b % 20),
                math.lcm(a % 99, b),
                math.comb(a % 50, b % 9),
            )
        except (TypeError, ZeroDivisionError, ValueError) as error:
            return name_of(error)

    rows = pairs([*INTS, 25, 35, -15, 250, 10**18 - 1], [0, 1, 2, 3, 5, 62, 64, -1, -2, -18, None])
    assert_native(bits, "int, bigint, bigint", cases(6, rows), share=0.8)


def test_round_to_digits():
    draw = random.Random(3)
    rows = pairs([*FLOATS, 25.0, 25.1, 0.125, -0.004, 1.005], [None, 0, 1, 2, 15, 19, -1, -2])
    rows += [(draw.randrange(10**7) / 1000, draw.randrange(-3, 4)) for _ in range(3000)]
    rows += [(draw.uniform(-50, 50), draw.randrange(12, 19)) for _ in range(2000)]
    assert_native(lambda x, n: round(x, n), "double, int", rows, share=0.99)


def last_bits(device):
    """A card's transcendental functions may differ in their last bits, and the CPU's may not."""

    def same(got, expected):
        return got == expected or math.isclose(float(got), float(expected), rel_tol=1e-14)

    return None if device == "cpu" else same


def test_powers_of_floats(device):
    def power(case, x, y):
        try:
            return (x**y if case == 0 else math.pow(x, y)) if case < 2 else x**2
        except (TypeError, ZeroDivisionError, OverflowError, ValueError) as error:
            return name_of(error)

    draw = random.Random(4)
    rows = cases(3, pairs(FLOATS, [*FLOATS, None]))
    rows += [(2, draw.random(), 0.0) for _ in range(10000)]
    rows += [(0, draw.uniform(-3, 3), float(draw.randrange(-400, 400))) for _ in range(1000)]
    assert_native(power, "int, double, double", rows, share=0.99, same=last_bits(device))


UNARY = (math.sqrt, math.exp, math.expm1, math.log, math.log2, math.log10, math.log1p, math.sin)
UNARY += (math.cos, math.tan, math.asin, math.acos, math.atan, math.sinh, math.cosh, math.tanh)
UNARY += (math.asinh, math.acosh, math.atanh, math.erf, math.erfc, math.radians, math.degrees)
UNARY += (math.fabs, math.isnan, math.isinf, math.isfinite)
BINARY = (math.log, math.atan2, math.hypot, math.fmod, math.copysign, math.isclose)


def test_math(device):
    def call(case, x, y):
        try:
            return UNARY[case](x) if y is None else BINARY[case](x, y)
        except (TypeError, ZeroDivisionError, OverflowError, ValueError) as error:
            return name_of(error)

    draw = random.Random(5)
    values = [*FLOATS, None, 1000.0, *(draw.uniform(-2, 9) for _ in range(50))]
    rows = cases(len(UNARY), pairs(values, [None]))
    rows += cases(len(BINARY), pairs(values, [*FLOATS, 3.7, 1 + 1e-10]))
    assert_native(call, "int, double, double", rows, share=0.95, same=last_bits(device))


def test_sums():
    def sums(a, b, c, n):
        items = [a, b, c, 0.1, -a, b]
        try:
            total = sum(items), sum([n, n, a, n, b], 1), sum(x for x in range(n)), math.prod(items)
            return total, math.fsum(items), sum(items, 0.5), a.is_integer(), math.modf(b)
        except TypeError:
            return None

    draw = random.Random(6)
    rows = [(*(any_float(draw) for _ in range(3)), draw.randrange(9)) for _ in range(1000)]
    rows += [(x, y, 1e-16, 3) for x, y in pairs(FLOATS, [1.0, 1e16, None])]
    assert_native(sums, "double, double, double, int", rows, share=0.9)

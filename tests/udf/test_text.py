"""The operators and methods of str and bytes against CPython."""

import itertools
import random
import string
import sys

from udf.expressions import assert_expressions
from udf.native import DEFERRED, assert_native, run

TEXTS = ["", "a", "abcabc", "é", "añb€c🙂", "0123456789abcdefghij", "ééé ab ééé ab é"]
ENDS = [None, 0, 1, 2, 6, 7, 19, -1, -2, -6, -7, 2**63 - 1, -(2**63)]
SPACES = "".join(filter(str.isspace, map(chr, range(sys.maxunicode + 1))))


def texts(seed, alphabet, longest, count):
    draw = random.Random(seed)
    return ["".join(draw.choices(alphabet, k=draw.randrange(longest + 1))) for _ in range(count)]


def test_indices_slices_and_windows():
    expressions = [
        "s[i:j], s[i:j:1], s[i:j:2], s[i:j:-1], s[i:j:-3], s.encode()[i:j], s.encode()[i:j:-2]",
        "s[i::j]",
        "s[i], s.encode()[i], len(s), ord(s[i]), chr(ord(s[i]) + 1)",
        "s.find('', i, j), s.rfind('', i, j), s.count('', i, j), s.startswith('', i, j)",
        "s.find('b', i, j), s.rfind('ab', i, j), s.count('é', i, j), s.endswith(('c', 'é'), i, j)",
        "s.index('c', i, j), s.rindex('b', i)",
    ]
    rows = itertools.product(TEXTS, ENDS, ENDS)
    assert_expressions("s string, i bigint, j bigint", expressions, rows)


def test_searching_and_splitting():
    expressions = [
        "t in s, s.find(t), s.rfind(t), s.count(t), s.startswith(t), s.endswith(t)",
        "s.removeprefix(t), s.removesuffix(t), s.replace(t, 'é-'), s.replace(t, '', n)",
        "s.partition(t), s.rpartition(t)",
        "s.split(t), s.split(t, n), s.rsplit(t), s.rsplit(sep=t, maxsplit=n)",
        "s.strip(t), s.lstrip(t), s.rstrip(t)",
        "s.encode().split(t.encode()), s.encode().replace(t.encode(), b'.'), b'a' in s.encode()",
    ]
    wholes = texts(1, "aab", 40, 150) + texts(2, "aaéèb\0", 30, 150)
    parts = texts(3, "aab", 5, 150) + texts(4, "aaéè\0", 3, 150)
    rows = zip(wholes, parts, itertools.cycle([-1, 0, 1, 2, 50]), strict=False)
    assert_expressions("s string, t string, n int", expressions, rows)


def test_every_space_and_line_break():
    expressions = [
        "s.split(), s.split(None, n), s.rsplit(None, n), s.strip(), s.lstrip(), s.rstrip(None)",
        "s.splitlines(), s.splitlines(True), s.isascii()",
    ]
    singles = [f"{chr(n)}a{chr(n)}b{chr(n)}" for n in range(0x3100)]
    mixed = texts(5, SPACES + "ab€é\r\n" * 6, 12, 1000)
    rows = zip(singles + mixed, itertools.cycle([-1, 0, 1, 2]), strict=False)
    assert_expressions("s string, n int", expressions, rows)


def test_building_and_wrong_types():
    expressions = [
        "s + t, s * n, n * s, f'{s}:{t}{n}', s.encode() + t.encode()",
        "t.join([s, t, s]), t.join(s), t.join(c + c for c in s), t.join([]), t.join((s,))",
        "s.ljust(n), s.rjust(n), s.center(n), s.zfill(n)",
        "s.ljust(n, t), s.rjust(n, t), s.center(n, t)",
        "s.translate(TABLE), s.translate(str.maketrans('aé', '€b', t))",
        "s.translate(str.maketrans({'a': t, 'b': None}))",
        "t in s",
        "ord(s)",
        "'-'.join([s, n])",
        "s + (n or t)",
        "s.startswith((t, n))",
    ]
    rows = itertools.product([*TEXTS, "-12", "+", None], ["", "*", "é", "ab", None], (-1, 0, 4, 9))
    table = {**str.maketrans("", "", string.digits), ord("a"): "<é>", ord("€"): 69}
    assert_expressions("s string, t string, n int", expressions, rows, share=0.98, TABLE=table)


def test_a_str_that_grows_in_place_leaves_others_alone():
    def grow(s):
        text, kept = "", []
        for c in s:
            text += c
            left, right = text + "<", text[:-1] + ">>"
            kept.append((text, left, right, text + "|" + c))
        return kept

    assert_native(grow, "string", [(text,) for text in texts(6, "abé", 30, 100)])


def test_appending_in_a_loop_takes_linear_memory():
    def copy(s):
        text = ""
        for c in s:
            text += c
        return text

    assert_native(copy, "string", [("abé" * 20_000,)], "string")


CASES = [
    "s.lower(), s.upper(), s.casefold(), s.swapcase(), s.title(), s.capitalize()",
    "s.islower(), s.isupper(), s.istitle(), s.isidentifier(), s.isprintable(), s.isspace()",
    "s.isalpha(), s.isalnum(), s.isdecimal(), s.isdigit(), s.isnumeric(), string.capwords(s)",
]


def test_case_and_classes():
    points = [*range(0x600), *range(0x600, 0xD800, 23), *range(0xE000, 0x20000, 23)]
    words = texts(7, string.printable, 20, 300) + texts(8, "aAbB '3ßİǅǆﬂσЖж東🙂²٤", 5, 1500)
    rows = [(text,) for text in [*map(chr, points), *words, None] if text != "Σ"]
    assert_expressions("s string", CASES, rows)


def test_a_sigma_and_the_higher_planes_defer():
    results = run(lambda s: s.lower(), "string", [("ΟΔΟΣ",), ("\U00020000",), ("ΟΔΟ",)])
    assert results == [DEFERRED, DEFERRED, "οδο"]


def test_normal_forms():
    expressions = [
        "[unicodedata.normalize(form, s) for form in ('NFC', 'NFD', 'NFKC', 'NFKD')]",
        "[(unicodedata.category(c), unicodedata.combining(c)) for c in s]",
    ]
    words = texts(9, "ae éệ½Åǆ…", 8, 300) + texts(
        10, "e\u0301\u0323\u1100\u1161\u09c7\u09be", 3, 50
    )
    rows = [(text,) for text in [*map(chr, range(0x2200)), *words]]
    assert_expressions("s string", expressions, rows, share=0.9)

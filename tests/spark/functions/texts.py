"""More inputs, as in tables.py: text that is in some format."""

import base64
import json
from decimal import Decimal
from itertools import product
from urllib.parse import quote_plus

from .tables import BAD_BYTES, Table, _column, _decimal, _mutations, _real, _signed, _strings


def _text(rng, alphabet, most):
    return "".join(rng.choices(alphabet, k=rng.randint(0, most)))


def phrases(rng, count):
    def row(text):
        return text, _text(rng, ["x", "é", "$0", "\\$", "\\\\"], 3), rng.randint(-1, 4), 0

    usual = ["", ",", ",,", "a", "aab,", ",a", "k:v,j,:,é:a:b", "pen-12 ink-", "a\n", None]
    usual += [_text(rng, "aaabb,,; -12.é日", 20) for _ in range(count)]
    odd = [_text(rng, "ab,:🙂", 8) for _ in range(count)] + [b"a,\xffb", b"\xe6\x97,ab"]
    return _strings([*map(row, usual), ("a", None, None, 0)], map(row, odd))


def blobs(rng, count):
    usual = [rng.randbytes(size) for size in (*range(135), 171, 239, 240, 256, 1000)]
    pieces = [*BAD_BYTES, b"\xf0\x9f", b"\x99", b"\xe0\x80", b"\xf4\x90", "é🙂".encode()]
    usual += [b"".join(rng.choices(pieces, k=rng.randint(0, 6))) for _ in range(count)]
    rows = [(blob, rng.randbytes(n % 3), rng.randint(0, 9)) for n, blob in enumerate(usual)]
    return Table("b binary, c binary, n int", [*rows, (None, None, None)])


def encoded(rng, count):
    def row(text):
        digits = rng.choice(["", "-", " "]) + _text(rng, "0123456789abcdefABCDEFzg", 24)
        packed = base64.b64encode(text.encode()).decode()
        bases = [rng.choice([2, 10, 16, 36, 1, 37]), rng.choice([2, 10, 16, 36, -10, -16, 0])]
        return [text, digits, quote_plus(text), packed.rstrip(rng.choice(["", "="])), *bases]

    usual = [row(_text(rng, "az09 .*_-~%+/'é日🙂", 12)) for _ in range(count)]
    edges = ["", "-", "-0", "f" * 16, "-" + "f" * 16, "8" + "0" * 15, "-8" + "0" * 15, "1" * 17]
    usual += [["", digits, "%4", "", 16, to] for digits, to in product(edges, (10, -10))]
    odd = [list(usual[n % count]) for n in range(3 * count)]
    for values in odd:
        at = rng.choice([2, 3])
        (values[at],) = _mutations(rng, [values[at]], "%+-=F0 \né", 1)
    schema = "s string, digits string, escaped string, packed string, n int, m int"
    return Table(schema, [*usual, [None] * 6], odd)


def _json_value(rng, depth):
    kind = rng.randrange(8 if depth else 3)
    if kind == 0:
        return _text(rng, "ab \"'\\/\n\t\x01é日[,", 12)
    if kind <= 2:
        return rng.choice([None, True, False, _signed(rng, 70), _signed(rng, 20) / 100, 1.5e-7])
    if kind <= 5:
        return [_json_value(rng, depth - 1) for _ in range(rng.randint(0, 3))]
    return {key: _json_value(rng, depth - 1) for key in rng.sample("abé", rng.randint(0, 3))}


def documents(rng, count):
    def document():
        value = {key: _json_value(rng, 4) for key in "abé"}
        style = {"indent": rng.choice([None, 1]), "ensure_ascii": rng.random() < 0.5}
        return json.dumps(rng.choice([value, value, list(value.values())]), **style)

    usual = ["{'a':'x\"','b':[-0,-0.0,1E3,1.50]} tail", '{"\\u0061":"\n"}', '"a"']
    usual += [
        '{"a":007}',
        '{"a":1,}',
        "[1,]",
        '{"a":"\\q"}',
        "{a:1}",
        None,
    ]
    usual += [
        '{"a":[{"b":[]},{"b":[1]},{"b":[[2],3]}]}',
        '{"a":[{"b":"x"},{}]}',
        '{"a":[[],["x"]]}',
    ]
    usual += [document() for _ in range(2 * count)]
    odd = [
        "",
        '{"a":1,"a":2}',
        "7",
        "7x",
        "null",
        '{"a":null,"a":2}',
        '{"a":"\\ud83d"}',
        '{"a":1e999}',
    ]
    odd += [
        '{"a":"🙂\\ud83d\\ude42"}',
        '{"a":["🙂"]}',
        "[" * 65 + "]" * 65,
        "[" * 1001 + "]" * 1001,
    ]
    odd += _mutations(rng, usual[-count:], "{}[],:\"'\\ 0.-eun\0", 6 * count)
    return Table("s string", _column(usual), _column(odd))


def records(rng, count):
    def record(depth):
        text = _text(rng, "ab \"'\\/\n\x01é", 9)
        day = f"{rng.randint(1900, 2090)}-03-{rng.randint(10, 31)}"
        fields = {
            "i": _signed(rng, 31),
            "x": _signed(rng, 20) / 8,
            "b": rng.random() < 0.5,
            "d": day,
        }
        fields |= {"s": rng.choice([text, _json_value(rng, 2)]), "t": f"{day}T02:30:00.1234"}
        fields |= {"m": dict.fromkeys(text.split(), (1, None)), "other": _json_value(rng, 1)}
        fields |= {"r": [record(depth - 1) for _ in range(depth)] + [None]}
        kept = rng.sample(sorted(fields), rng.randint(0, len(fields)))
        return {name: fields[name] if rng.random() < 0.9 else None for name in kept}

    usual = [json.dumps(record(2)) for _ in range(count)]
    odd = ["", "null", "[]", '{"i":1,"i":2}', '{"i":"1"}', '{"x":NaN}', '{"x":-0}', '{"s":"\n"}']
    odd += ['{"s":"🙂"}', '{"i":2147483648}', '{"m":{"k":[],"k":[2]}}', '{"d":"2021"}', '{"x":1e9}']
    odd += _mutations(rng, usual, '{}[],:"\\ 0.-e\n', 3 * count)
    flat = "i int, x double, b boolean, d date, t timestamp, s string, m map<string,array<long>>"
    derived = [f"from_json(s, '{flat}, r array<struct<i: long, x: float, m: string>>') AS v"]
    return Table("s string", _column([*usual, None]), _column(odd), derived)


def urls(rng, count):
    parts = [
        ["http://", "https://", "a+b://", "//", "", "mailto:", "1a://", ":", "file:///"],
        ["", "", "me@", "me:é%20@", "@", "a@b@"],
        ["a.io", "a-b.c.", "10.0.0.1", "1.2.3.256", "1.2.3", "a_b", "a-.b", "é.fr", "", "7", "a b"],
        ["", "", ":80", ":", ":x", ":99999999999"],
        ["", "/", "/a/b;c=é", "/%2f", "/%2", "/a|b"],
        ["", "?", "?k=v", "?kk=1&k=&k=2", "?a[]=1&k=v=w", "?k"],
        ["", "", "#", "#top?", "#a#b"],
    ]
    usual = ["".join(map(rng.choice, parts)) for _ in range(6 * count)]
    odd = ["http://[::1]:80/a", "http://a.io/\xa0", "http://a.io/\u2003", "http://a]b/"]
    odd += _mutations(rng, usual, "/:@?#%.-[]0a \0", 4 * count)
    return Table("s string", _column([*usual, "", None]), _column(odd))


def letters(rng, count):
    points = [*range(0x2E00), *range(0xA640, 0xAC00), *range(0xFB00, 0xFB20), 0xFF21, 0xFF41]
    points += [*range(0x10400, 0x10E00), *range(0x118A0, 0x118E0), *range(0x1E900, 0x1E944)]
    texts = [f"{chr(p)}{chr(p)}a {chr(p)}" for p in points if p != 0x3A3]
    return Table("s string", _column(" ".join(texts[n::40]) for n in range(40)), [("ΟΣ ΣΟΣΟ",)])


def amounts(rng, count):
    def row(real):
        text = rng.choice(["", "é", "lantern", None])
        return (
            _signed(rng, 63),
            _signed(rng, 31),
            real,
            _decimal(rng, 8, 3),
            text,
            rng.randint(-1, 9),
        )

    usual = [0.0, -0.0, 0.5, 2.5, -0.004, 0.125, 1.005, 999.995, 1234567.891, 1e15, None]
    lone_fives = (0.005, 0.0005, 5e-5)  # which JDKs round differently
    usual += [x for x in (_real(rng) for _ in range(count)) if abs(x) not in lone_fives]
    usual = [*map(row, usual), [None] * 6]
    usual += [(0, 0, 1.0, Decimal(d), "", 0) for d in ("0", "-0.5", "0.05", "2.5", "-1000", "12")]
    odd = [row(x) for x in (float("nan"), float("inf"), 1e23, 5e-324, *lone_fives) * 9]
    return Table("l long, i int, x double, d decimal(8,3), s string, n int", usual, odd)


def pictured(rng, count):
    parts = [
        ["", "", "-", "+", "<", " "],
        ["", "$"],
        ["", "7", "12", "012", "1,234", "12,345", "1234", "1,23", " 4 2"],
        ["", "", ".", ".5", ".25", ".125"],
        ["", "", "-", "+", ">", " "],
    ]
    usual = ["".join(map(rng.choice, parts)) for _ in range(10 * count)]
    odd = ["٤٢", "1\u20032", *_mutations(rng, usual, "0,.$-<> ", 3 * count)]
    return Table("s string", _column([*usual, None]), _column(odd))


def spans(rng, count):
    rows = [(_signed(rng, 52), _signed(rng, 14), rng.choice([-7, -2, 2, 3])) for _ in range(count)]
    rows += [(n * 500_000, n, 2) for n in range(-3, 4)] + [(None, None, None)]
    derived = [
        "make_dt_interval(0, 0, 0, cast(micros AS decimal(18,0)) / 1000000) AS dt",
        "make_ym_interval(0, months) AS ym",
    ]
    return Table("micros long, months int, n int", rows, derived=derived)

"""Seeded CSV and JSON Lines files: mostly sound records, and the damage that real files have."""

import json

CSV_SCHEMA = (
    "i int, s string, x double, d date, n decimal(9,2), t timestamp, q string, b boolean,"
    " l long, f float, z timestamp_ntz, y tinyint, w decimal(30,5)"
)
JSON_SCHEMA = (
    "i int, s string, x double, d date, n decimal(9,2), t timestamp, b boolean, l long, f float,"
    " z timestamp_ntz, y tinyint, `naïve name of some length` string, a array<int>,"
    " m map<string,array<double>>, o struct<i:short, s:string, o:struct<l:long, a:array<string>>>,"
    " r array<struct<i:int, m:map<string,string>>>"
)

INTEGERS = ["+7", "-0", "007", "128", "255", "-129", "2147483648", "-2147483648", "1.0", " 1", "1 "]
INTEGERS += ["9223372036854775807", "9223372036854775808", "-9223372036854775808", "٣", "-", "1e3"]
REALS = ["NaN", "nan", "Inf", "-Inf", "Infinity", "+Infinity", "-NaN", "1e400", "1.", ".5", "1d"]
REALS += ["0x1p3", " 2.5 ", "-0.0", "1E-3", "1,234.5", "9999999.995", "1e", "16777217", "1_0", "."]
TIMES = ["2020-2-3", "2021-02-29", "2020", "2020-01-01T", "2020-01-01 25:00:00", "18262", "N/A"]
TIMES += ["2021-03-14 02:30:00", "2021-11-07T01:30:00.5", "2020-01-01T10:00:00+05:30", "0000-01-01"]
TIMES += ["2020-01-01 10:00:00GMT+01:00", "2020-01-01 10:00:00 UTC", " 2020-01-01", "GMT2020-01-01"]
TIMES += ["1582-10-10", "2020-01-01 10:00", "2020-01-01 10:00:00.123456789Z", "10:00:00", "-"]
TRUTHS = ["TRUE", "False", "t", "1", " true", "falſe", "yes"]


def _text(rng, alphabet, most=8):
    return "".join(rng.choices(alphabet, k=rng.randint(0, most)))


def _values(rng, odd_share):
    """A text for each column of CSV_SCHEMA."""

    def either(usual, odd):
        return rng.choice([*odd, "", "NA"]) if rng.random() < odd_share else str(usual)

    def signed(bits):
        return rng.getrandbits(rng.randint(1, bits)) * rng.choice([1, -1])

    def real():
        return round(rng.uniform(-1, 1) * 10 ** rng.randint(-2, 6), rng.choice([1, 2, 3, 9, 20]))

    day = f"{rng.randint(1890, 2090)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
    time = f"{day}{rng.choice(' T')}{rng.randrange(24):02}:{rng.randrange(60):02}:07"
    time += rng.choice(["", ".5", ".120", ".123456"])
    return {
        "i": either(signed(31), INTEGERS),
        "s": _text(rng, "abc déß語🙂#", rng.choice([5, 70])),
        "x": either(real(), REALS),
        "d": either(day, TIMES),
        "n": either(real(), REALS + INTEGERS),
        "t": either(time + rng.choice(["", "Z", "-08:00"]), TIMES),
        "q": _text(rng, "ab ,;|\t\"'\\\n\r"),
        "b": either(rng.choice(["true", "false"]), TRUTHS),
        "l": either(signed(63), INTEGERS),
        "f": either(real(), REALS),
        "z": either(time, TIMES),
        "y": either(signed(7), INTEGERS),
        "w": either(f"{signed(80)}.{rng.getrandbits(20)}", REALS),
    }


def _mutated(rng, line, pieces):
    for _ in range(rng.randint(1, 3)):
        at = rng.choice([0, len(line), rng.randint(0, len(line)), rng.randint(0, len(line))])
        line = line[:at] + rng.choice([*pieces, b""]) + line[at + rng.choice([0, 0, 1, 2, 40]) :]
    return line


def csv_file(rng, count, options, damage=0.15, end=b"\n"):
    """Written for a reader with these options."""
    separator, quote = options.get("sep", ","), options.get("quote", '"')
    escape, encoding = options.get("escape", "\\"), options.get("encoding", "utf-8")
    spans_lines = options.get("multiLine", False)

    def field(text):
        if not spans_lines:
            text = text.replace("\n", "").replace("\r", "")
        marks = [mark for mark in (separator[0], quote, "\n", "\r") if mark]
        if rng.random() < 0.8 and not any(mark in text for mark in marks):
            return text
        if escape and escape != quote:
            text = text.replace(escape, escape * 2)
        return quote + (text.replace(quote, escape + quote) if quote else text) + quote

    pieces = [separator, " ", "\t", "#", "\0", "\ufeff"]
    if not spans_lines or damage > 0.1:
        pieces += [
            escape,
            quote,
            quote * 2,
            quote + separator,
            separator + quote,
            end.decode(),
            "\r",
        ]
    pieces = [piece.encode() for piece in pieces] + [b"\xe9", b"\xf0\x9f"]
    lines = [separator.join(_values(rng, 0)).encode(encoding)] if options.get("header") else []
    for _ in range(count):
        fields = map(field, _values(rng, 0.02).values())
        line = separator.join(fields).encode(encoding, errors="replace")
        if rng.random() < damage:
            line = (
                _mutated(rng, line, pieces)
                if not spans_lines or damage > 0.1
                else line + rng.choice(pieces)
            )
        lines.append(rng.choice([b"", b"  ", b"# a note"]) if rng.random() < 0.02 else line)
    return end.join(lines) + rng.choice([b"", end])


class _Spelled(str):
    """JSON that is already text."""


def _dumped(rng, value):
    space = rng.choice(["", "", " ", "\t "])
    if isinstance(value, _Spelled):
        return value
    if isinstance(value, list):
        return f"[{space}" + f",{space}".join(_dumped(rng, item) for item in value) + "]"
    if isinstance(value, dict):
        members = (
            f"{_dumped(rng, name)}{space}:{space}{_dumped(rng, value[name])}" for name in value
        )
        return "{" + f"{space},".join(members) + f"{space}}}"
    return json.dumps(value, ensure_ascii=rng.random() < 0.3)


def _anything(rng, depth):
    leaves = [
        None,
        True,
        12,
        -0.0,
        1.5e300,
        _Spelled("1.50"),
        "",
        "NaN",
        "7",
        _text(rng, 'a"\\/\né'),
    ]
    if depth == 0 or rng.random() < 0.6:
        return rng.choice(leaves)
    items = [_anything(rng, depth - 1) for _ in range(rng.randint(0, 3))]
    return rng.choice([items, dict(zip("ios", items, strict=False))])


def _document(rng):
    def some(fields):
        names = rng.sample(list(fields), rng.randint(len(fields) // 2, len(fields)))
        return {name: _anything(rng, 2) if rng.random() < 0.02 else fields[name] for name in names}

    def several(make):
        return [make() for _ in range(rng.randint(0, 3))]

    texts = _values(rng, 0.01)
    fields = {name: _Spelled(text or "null") for name, text in texts.items()}
    fields |= {name: texts[name] for name in rng.choice(["sqdtz", "sqdtzn"])}
    if rng.random() < 0.2:
        fields["t"] = rng.getrandbits(32)
    inner = some({"l": rng.getrandbits(40), "a": several(lambda: _anything(rng, 1)), "i": 1})
    return some(
        fields
        | {
            "naïve name of some length": _anything(rng, 2),
            "naïve name OF some length": "another",
            "a": several(lambda: rng.choice([None, rng.getrandbits(20)])),
            "m": {_text(rng, 'ké"', 3): several(rng.random) for _ in range(rng.randint(0, 2))},
            "o": some({"i": rng.getrandbits(15), "s": texts["q"], "o": inner}),
            "r": several(
                lambda: some({"i": 3, "m": {"k": texts["s"]}, "other": _anything(rng, 2)})
            ),
        }
    )


def json_lines(rng, count, damage=0.1):
    pieces = [
        b"\xe9",
        b"\0",
        b"\\ud83d",
        b"/**/",
        b"NaN",
        b'"i":1,',
        *map(str.encode, "{}[],:\"'\\ 0.-e\t"),
    ]
    odd = [
        b"",
        b" \t",
        b"null",
        b"[]",
        b'[{"i":1}]',
        b"{}",
        b"{} and more",
        b"{'i':1}",
        b"text",
        b"3",
    ]
    odd += [b'\xef\xbb\xbf{"i":1}', b'{"i":null,"i":2}', b'{"q":' + b"[" * 70 + b"]" * 70 + b"}"]
    for _ in range(count):
        line = _dumped(rng, _document(rng)).encode()
        if rng.random() < damage:
            line = _mutated(rng, line, pieces) if rng.random() < 0.8 else rng.choice(odd)
        yield line

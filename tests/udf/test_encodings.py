"""Encodings, digests and URLs against CPython."""

import base64
import hashlib
import random

from udf.expressions import assert_expressions
from udf.native import assert_native


def test_encodings():
    expressions = [
        "b.hex(), bytes.fromhex(b.hex()), base64.b64encode(b), base64.urlsafe_b64encode(b)",
        "b.decode()",
        "b.decode('ascii')",
        "b.decode('Latin-1'), b.decode('utf8', 'ignore'), str(b, 'ascii', errors='replace')",
        "b.decode(errors='replace')",
        "s.encode('UTF-8'), s.encode('ascii', 'ignore'), bytes(s, 'latin1', 'replace')",
        "s.encode('ascii')",
        "bytes.fromhex(s)",
    ]
    draw = random.Random(1)
    pieces = [b"a", b"0f", b" ", "é".encode(), "€".encode(), "🙂".encode()] * 5
    pieces += [b"\xff", b"\xe2\x82", b"\x80", b"\xed\xa0\x80", b"\xc0\x80"]
    data = [b"".join(draw.choices(pieces, k=draw.randrange(7))) for _ in range(500)]
    rows = [(b, b.decode(errors="ignore")) for b in data]
    assert_expressions("b binary, s string", expressions, rows, share=0.96)


def test_base64_decoding():
    draw = random.Random(2)
    data = [draw.randbytes(size) for size in range(60)]
    rows = [(base64.b64encode(b).decode(), base64.urlsafe_b64encode(b).decode()) for b in data]
    rows += [(s + "==", t[:-1]) for s, t in rows[:8]] + [("QR==", "é"), ("Q Q==", "QQ=A")]
    expressions = ["base64.b64decode(s)", "base64.urlsafe_b64decode(t.encode())"]
    assert_expressions("s string, t string", expressions, rows, share=0.88)


def test_digests():
    expressions = [
        "hashlib.md5(b).hexdigest(), hashlib.sha1(b, usedforsecurity=False).digest()",
        "hashlib.sha256(b).hexdigest()",
        "hashlib.sha224(b).digest(), hashlib.sha384(b).digest(), hashlib.sha512(b).hexdigest()",
        "int(hashlib.md5(b).hexdigest(), 16) % (len(b) + 1)",
        "int('-' + hashlib.md5(b).hexdigest(), 16) % (2**63 - 1)",
        "zlib.crc32(b or b''), zlib.crc32(b or b'', 77)",
    ]
    draw = random.Random(3)
    rows = [(draw.randbytes(size),) for size in [*range(140), 5000]]
    assert_expressions("b binary", expressions, [*rows, (None,)])


def test_updates_and_a_long_int_in_a_variable():
    def buckets(s):
        digest = hashlib.sha256()
        for word in s.split():
            digest.update(word.encode())
        number = int(digest.hexdigest(), 16)
        return number % 100, number % 7

    assert_native(buckets, "string", [("",), ("a bc é",), ("word " * 40,)])


URLS = [
    "https://www.Example.com/shoes/red;v=1?utm=a+b%26c&utm=d&e=&f&=g#top",
    "HTTP://user:p@ss@example.org:8080/",
    "ftp://user@example.org:/a;b/c",
    "//example.net:99999",
    "example.com/no-scheme?q=%C3%A9t%C3%A9&bad=%ff%zz%",
    "mailto:someone@example.com;x",
    "example.com:80/café?q=é x",
    "a b:c#d?e",
    ";p",
    "",
]


def test_urls():
    expressions = [
        "tuple(parse.urlsplit(s))",
        "[(*p, p.hostname, p.username, p.password, p.params) for p in [parse.urlparse(s)]]",
        "parse.urlparse(s).port",
        "parse.urlencode({'q r': s, s: 1.5, 2: None})",
        "parse.parse_qs(s), parse.parse_qsl(s, keep_blank_values=True)",
        "parse.quote(s), parse.quote(s, safe=':é'), parse.quote_plus(s), parse.unquote_plus(s)",
    ]
    draw = random.Random(4)
    pieces = ["http:", "//", "//h", *"/:;?#@=&%+1aA", "%41", "é"] * 4 + [" ", "[", "\n"]
    noise = ["".join(draw.choices(pieces, k=draw.randrange(9))) for _ in range(2000)]
    rows = [(url,) for url in URLS + noise]
    results = assert_expressions("s string", expressions, rows, share=0.9)
    assert all(isinstance(r, str) for n, r in enumerate(results) if n % len(rows) < len(URLS))

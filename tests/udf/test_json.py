"""json and ast.literal_eval against CPython."""

import ast
import json
import math
import random
import warnings

from udf.native import assert_native

SCALARS = [None, True, False, 0, -7, 2**63 - 1, -(2**63), 0.1, -0.0, 1e22, 2.5e-9, 12345.678]
SCALARS += ["", "plain", "it's", 'a"b\\c/', "\b\f\n\r\t", "é€🙂"]
ODD = ["", " ", "-", "01", "1.", "1e", "1E+2", "-0", ".5", "+1", "[,]", "[1,]", "[1 2]", '{"a":1,}']
ODD += ["{1:2}", '"\\ud83d"', '"\\u12"', '"\\x41"', '"\t"', "nul", "-Infinity", "-NaN", "\ufeff1"]
ODD += ["9" * 19, "[" * 40 + "]" * 40, '{"a":1,"b":2,"a":3}', "()", "(1)", "(1,)", "(1 2)", "(,)"]
ODD += ["\n 1", "1\n ", "[1,\n2]", "'a' 'b'", "'''a'''", "[(1,)]", "1, 2", "'\\/'", "[}", "1e999"]


def value(draw, scalars, depth=0):
    kind = draw.randrange(3 if depth < 3 else 1)
    if kind == 0:
        return draw.choice(scalars)
    items = [value(draw, scalars, depth + 1) for _ in range(draw.randrange(5))]
    return items if kind == 1 else {draw.choice(SCALARS[-6:]): item for item in items}


def damaged(draw, text):
    at = draw.randrange(len(text))
    return text[:at] + draw.choice(["", *"\"'\\,:[]{}()0.e- \n"]) + text[at + draw.randrange(2) :]


def documents(seed):
    draw = random.Random(seed)
    scalars = [*SCALARS, math.nan, math.inf, "\0\x1f\x7f"]
    return [
        json.dumps(value(draw, scalars), ensure_ascii=n % 2, indent=draw.choice((None, 1)))
        for n in range(400)
    ]


def test_loads():
    def load(text):
        try:
            return json.dumps(json.loads(text))
        except json.JSONDecodeError:
            return "invalid"
        except TypeError:
            return "not text"

    draw, texts = random.Random(1), documents(1)
    assert_native(load, "string", [(text,) for text in [*texts, None]], "string")
    texts = ODD + [damaged(draw, text) for text in texts * 8]
    assert_native(load, "string", [(text,) for text in texts], "string", share=0.95)


def test_dumps():
    def dump(text, indent, flag):
        x = json.loads(text)
        keys = {1: (x,), 2.5: (), None: {}, False: 0}
        compact = json.dumps(
            keys, separators=(",", ":"), indent="\t" if flag else None, default=str
        )
        return json.dumps(x, indent=indent, sort_keys=flag, ensure_ascii=not flag) + compact

    rows = [(text, (None, 0, 2)[n % 3], n % 4 > 1) for n, text in enumerate(documents(2))]
    assert_native(dump, "string, int, boolean", rows, "string")


def test_literal_eval():
    def read(text):
        x = ast.literal_eval(text)
        return json.dumps([x, isinstance(x, tuple)])

    draw = random.Random(3)
    scalars = [x for x in SCALARS if x != "\b\f\n\r\t"] + ["\n"]
    lists = [[value(draw, scalars) for _ in range(n % 4)] for n in range(300)]
    texts = [repr(items if n % 3 else tuple(items)) for n, items in enumerate(lists)]
    assert_native(read, "string", [(text,) for text in texts if "\\x" not in text], "string")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of invalid escapes
        texts = ODD + [damaged(draw, text) for text in texts * 8]
        assert_native(read, "string", [(text,) for text in texts], "string", share=0.1)

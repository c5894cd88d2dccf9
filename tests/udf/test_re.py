import os
import random
import re
import warnings

import pytest

from udf.native import assert_native, refusal

TEXTS = [
    "",
    "GET /cart?id=7 200",
    "a1 b22  c333\n",
    "key=value; other=2",
    "fooBarBaz!!",
    "one\ntwo\n",
    "\x1c \t",
    None,
]
LINE = re.compile(r"(?P<verb>[A-Z]+) (?P<path>[^? ]+)(?:\?(\S*))? (\d{3})$")


def test_matches_and_their_groups():
    def parts(text):
        try:
            m = LINE.match(text)
        except TypeError:
            return "no text"
        if not m:
            return re.search(r"(x)?(\d+)", text) and re.search(r"(x)?(\d+)", text).groups("-")
        return m[0], m["verb"], m.group("path", 4), m.groupdict(), m.span(3), m.start(), m.string

    assert_native(parts, "string", [(text,) for text in [*TEXTS, "PUT / 404"]])


def test_every_match():
    def all_ways(text):
        return (
            re.findall(r"\d+", text),
            re.findall(r"(\w)(\d)?", text),
            re.split(r"([=;])\s*|(!)", text, maxsplit=2),
            re.split(r"\b", text),
            [m.span() for m in re.finditer(r"o*", text)],
            re.sub(r"(?<=[a-z])(?=[A-Z])", "_", text),
            re.sub(r"(\w)\1+", r"<\1\g<0>\n\->", text, count=1),
            re.sub(r"^", "> ", text, flags=re.M),
            LINE.sub(lambda m: m[1].lower(), text),
        )

    assert_native(all_ways, "string", [(text,) for text in TEXTS])


def test_text_beyond_ascii_stays_native_unless_a_class_needs_tables():
    def around(text):
        m = re.search("[é;](.)", text)
        return m and (m.span(1), m[1], re.findall("", text))

    assert_native(around, "string", [("naïve café本!",), ("日本;語",)])
    rows = [("٤٢",), ("a\u00a0b",), ("\u212a",)]
    assert_native(lambda s: re.findall(r"(?i)\d|\s|k", s), "string", rows, share=0)


def test_a_replacement_that_python_rejects_defers_without_a_match():
    rows = [("abc", bad) for bad in ("\\d", "\\2", "\\", "\\g<x>", "\\0", "ok")]
    assert_native(lambda s, r: re.sub("(z)", r, s), "string, string", rows, share=0.5)


@pytest.mark.parametrize("pattern", ["(", "a**", "(a*)*", r"\B", "(?<=a+)b", "[b-a]", "x*?"])
def test_doubtful_patterns_are_refused(pattern):
    assert "the pattern has" in refusal(lambda s: len(re.findall(pattern, s)), "string")


def test_a_pattern_from_the_data_is_refused():
    assert "constant" in refusal(lambda s: bool(re.match(s, s)), "string")


ATOMS = [*"aaabbc.-A^$", r"\d", r"\w", r"\W", r"\s", r"\b", r"\Z", r"\1", r"\n", r"\x61", " ", "{"]
ATOMS += ["[ab]", "[^a]", "[]a-c]", r"[\d\-b]", "[a-]", "é"]
REPEATS = ["", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{,2}", "{1,}?"]
OPENERS = ["(", "(", "(", "(?:", "(?:", "(?=", "(?!", "(?<=", "(?<!", "(?i:", "(?-s:"]


def random_pattern(rng, depth=0):
    def item():
        if depth < 2 and rng.random() < 0.3:
            return rng.choice(OPENERS) + random_pattern(rng, depth + 1) + ")"
        return rng.choice(ATOMS)

    def sequence():
        return "".join(item() + rng.choice(REPEATS) for _ in range(rng.randint(depth == 0, 3)))

    return "|".join(sequence() for _ in range(rng.choice([1, 1, 2])))


def searches(patterns):
    def search_all(text):
        found = []
        for pattern in patterns:
            whole = re.fullmatch(pattern, text)
            found.append(whole and whole.groups())
            found.append([(m.span(), m.groups()) for m in re.finditer(pattern, text)])
        return found

    return search_all


@pytest.mark.parametrize("seed", range(int(os.environ.get("FO_REGEX_ROUNDS", "1"))))
def test_generated_patterns(seed):
    rng, patterns = random.Random(seed), []
    while len(patterns) < 24:
        pattern = rng.choice(["", "", "", "(?i)", "(?m)", "(?sx)", "(?a)"]) + random_pattern(rng)
        if refusal(searches((pattern,)), "string") is None:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                re.compile(pattern)  # what we take, Python takes
            patterns.append(pattern)
    rows = [("".join(rng.choices("aaabbcA1 -\n", k=rng.randint(0, 7))),) for _ in range(150)]
    assert_native(searches(tuple(patterns)), "string", rows)

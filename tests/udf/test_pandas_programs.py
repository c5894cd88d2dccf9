"""Random elementwise pandas UDFs on random batches, against the installed pandas."""

import math
import random
import re

import pytest

from udf.series import assert_same_as_pandas, functions_of, refusal

VALUES = {
    "x double": (0.0, -0.0, 0.5, -2.5, 3.0, 1e18, math.inf, math.nan),
    "f float": (0.0, 1.5, -7.0, 0.1, 16777216.0),
    "n int": (0, 1, -3, 7, 2**31 - 1),
    "k smallint": (0, 2, -300),
    "m bigint": (0, 5, -(2**53) - 1, 2**62),
    "b boolean": (True, False),
    "s string": ("", "a-b", " 12", "7", "É 1.50", "ß\n"),
}
# <N> is a series of numbers, <B> of booleans and <S> of strings. <c> is a constant.
RULES = {
    "c": "0; 1; 2; -3; 0.5; 2.0; 1000; np.nan",
    "o": "+; -; *; /; //; %",
    "r": "<; <=; ==; !=; >",
    "N": """x; f; n; k; m; (<N> <o> <N>); (<N> <o> <c>); (<c> <o> <N>); (-<N>); <N>.abs();
        (<N> ** 2); <N>.fillna(<c>); <N>.fillna(<N>); <N>.round(1); <N>.clip(<c>);
        <N>.clip(upper=<N>); <N>.where(<B>); <N>.where(<B>, <N>); <N>.mask(<B>, <c>);
        np.sqrt(<N>); np.floor(<N>); np.sign(<N>); np.minimum(<N>, <N>); np.fmax(<N>, <c>);
        pd.Series(np.where(<B>, <N>, <c>)); pd.Series(np.select([<B>, <B>], [<N>, <c>], <c>));
        <N>.astype(int); <N>.astype("float32"); <N>.astype("int16"); <B>.astype(int); (<B> * <N>);
        <N>.map({0: 1, 7: 2}); <N>.replace(0, <c>); <S>.str.len(); <S>.map({"7": 1.5, "": 2});
        <N>.apply(lambda v: v // 2 if v > 1 else None); <N>.apply(lambda v: 1 if v else 0.5);
        pd.Series(<N>.values <o> <c>); pd.to_numeric(<S>, errors="coerce")""",
    "B": """b; (x > 0); (<N> <r> <N>); (<N> <r> <c>); (<B> & <B>); (<B> | <B>); (~<B>); <N>.isna();
        <B>.fillna(False); <N>.isin([0, 7]); <N>.astype(bool); <N>.between(<c>, <N>);
        (<S> <r> "7"); <S>.str.contains("[0-9]"); <S>.str.isdigit(); <S>.notna(); <B>.astype(bool);
        <N>.apply(lambda v: v > 1); <S>.map({"7": True, "": False}); (<B> == True)""",
    "S": """s; <N>.astype(str); <B>.astype(str); (<S> + <S>); <S>.str.upper(); <S>.str[1];
        <S>.fillna("-"); <S>.where(<B>, <S>); <S>.mask(<B>); <S>.str.split("-").str[1];
        <S>.apply(repr); <N>.apply(str); <B>.map({True: "y"}); <S>.astype(str);
        pd.Series(np.where(<B>, <S>, None)); pd.Series([f"{u}{v}" for u, v in zip(<S>, <N>)])""",
}
CHOICES = {kind: [text.strip() for text in rules.split(";")] for kind, rules in RULES.items()}
NAMES, TYPES = zip(*(pair.split() for pair in VALUES), strict=True)
RESULTS = (("N", "double"), ("N", "bigint"), ("B", "boolean"), ("S", "string"))


def expression(draw, kind, depth):
    choices = CHOICES[kind]
    plain = [text for text in choices if not re.search("<[NBS]>", text)]
    text = draw.choice(plain if depth == 0 or draw.random() < 0.1 else choices)
    return re.sub("<([a-zA-Z])>", lambda part: expression(draw, part[1], max(depth - 1, 0)), text)


def batch(draw):
    nulls = [draw.choice((0, 0, 0.4)) for _ in VALUES]
    columns = list(zip(nulls, VALUES.values(), strict=True))
    return [
        tuple(None if draw.random() < share else draw.choice(values) for share, values in columns)
        for _ in range(draw.randint(1, 4))
    ]


@pytest.mark.parametrize("seeds", [range(1, 2), pytest.param(range(40), marks=pytest.mark.slow)])
def test_random_udfs(seeds):
    for seed in seeds:
        draw = random.Random(seed)
        kind, result = RESULTS[seed % len(RESULTS)]
        lines = "\n".join(expression(draw, kind, draw.randint(1, 3)) for _ in range(16))
        functions = functions_of(", ".join(NAMES), lines)
        compiled = {text: f for text, f in functions.items() if not refusal(f, TYPES, result)}
        batches = [batch(draw) for _ in range(20)]
        assert_same_as_pandas(compiled, TYPES, batches, result, share=0)

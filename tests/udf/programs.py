"""Writes random functions, and compares their compiled form with CPython on random rows.

    python -m udf.programs FIRST_SEED COUNT

Variables have a kind (i for int, s for str, l for a list of int, x for anything), so that most
operations succeed; but the arguments may be None, and many operations can raise.
"""

import random
import re
import sys

from udf.native import DEFERRED, assert_native, compile_without_optimizing, refusal

TYPES = "bigint, bigint, string"
LEAST_SHARE = 0.9
# <i> stands for an expression of that kind, and <I> for a variable. <+ binds a new int variable v
# until +>. <c> is a condition, and <g> an iterable of ints.
EXPRESSIONS = {
    "i": (
        *("(<i> + <i>)", "(<i> - <i>)", "(<i> * <i> % 97)", "(<i> // <i>)", "(<i> % <i>)", "-<i>"),
        *("len(<s>)", "len(<l>)", "<l>[<i>]", "int(<s>)", "(<i> if <c> else <i>)", "(<i> or <i>)"),
        *("(<i> and <i>)", "sum(<g>)", "min(<i>, <i>)", "max(<g>, default=<i>)", "<L>.pop()"),
        *("next(iter(<g>))", "next(iter(<g>), <i>)", "note(<i>)", "{1: <i>, <i>: 2}[<i>]"),
        *("(lambda v, w=<i>: <+<i>+> + w)(<i>)", "min(<g>, key=lambda v: <+<i>+>)", "<W>"),
        *("(lambda v, w: v - w)(*<l>[:1], <i>)", "max(*<l>)"),
    ),
    "s": (
        *("(<s> + <s>)[:9]", "str(<x>)[:9]", "<s>[<i>]", "<s>[<i>:<i>]", "<s>.strip(<s>)"),
        *("(<s> or <s>)", "(<s> if <c> else <s>)", "f'{<I>}{<X>}'[:9]", "note(<s>)"),
    ),
    "l": (
        *("[<i>, <i>]", "list(<g>)", "[<+<i>+> for v in <G> if <+<c>+>]", "<l>[<i>:]"),
        *("[*<g>, <i>][:6]", "sorted(<g>, key=lambda v: <+<i>+>)", "(<l> or <l>)"),
    ),
    "g": (
        *("<l>", "range(<i> % 5)", "(<+<i>+> for v in <G>)", "map(lambda v: <+<i>+>, <g>)"),
        *("filter(lambda v: <+<c>+>, <g>)", "reversed(<l>)", "(<i>, <i>)"),
        *("(<+<i>+> for _, v in enumerate(<H>))", "(<+<i>+> + w for v, w in zip(<H>, <H>))"),
    ),
    "c": (
        *("<x>", "<i> < <i>", "<i> <= <i> < <i>", "<x> == <x>", "<X> is None", "(not <c>)"),
        *("(<c> and <c>)", "(<c> or <c>)", "<i> in <l>", "<s> not in <s>", "isinstance(<x>, int)"),
        *("any(<+<c>+> for v in <G>)", "all(<g>)"),
    ),
    "x": ("<i>", "<s>", "None", "<i> / 2", "(<c>)", "(<x> if <c> else <x>)", "(<x> or <x>)"),
}
LEAVES = {
    "i": ("<I>", "<I>", "0", "1", "2", "-1", "5"),
    "s": ("<S>", "<S>", "'7'", "'é'", "''"),
    "l": ("<L>[:]", "[3, 0, 1]"),
    "g": ("<L>[:]", "range(3)"),
    "c": ("<X>", "<I> > 1"),
    "x": ("<X>", "<X>", "None", "1.5", "True"),
}
CLASSES = (
    *("ZeroDivisionError", "IndexError", "KeyError", "ValueError", "TypeError", "LookupError"),
    *("AttributeError", "StopIteration", "ArithmeticError", "Exception"),
)
SIMPLE = (
    *("<I> = <i>", "<I> += <i>", "<S> = <s>", "<L> = <l>", "<X> = <x>", "<L>.append(<i>)"),
    *("<L>[<i>] = <i>", "<L>[<i>] -= <i>", "<I>, <I> = <i>, <i>", "<I>, <I> = <l>", "note(<x>)"),
    *(
        "<I>, *<L> = <g>",
        "assert <c>",
        "if <c>: raise <E>",
        "if <c>: return <R>",
        "<X> = <I> = <i>",
    ),
)
# A line that is only <B> is a block; <O> is a loop's, <F> a function's and <Y> a generator's.
COMPOUND = (
    "if <c>:\n<B>",
    "for <I>, <I> in enumerate(<g>, <i>):\n<O>",
    "for <I>, <X> in zip(<g>, <s>):\n<O>\nelse:\n<B>",
    "match <x>:\n    case 0 | '':\n        note(0)\n    case int(i1) if <c>:\n        <S> = <s>",
    "table = [3, 1, 2]\nif <c>:\n<B>\n    <L> = table\n<I> = table[<i>]",
    "names = {1: 5, 2: 0}\nfor <I> in [names.get(v, 1) for v in <G>]:\n<O>",
    "if <c>:\n    once = 4\n<B>\n<I> = once if <c> else <i>",
    "if <c>:\n<B>\nelif <c>:\n<B>\nelse:\n<B>",
    "for <I> in <g>:\n<O>",
    "for <I> in <g>:\n<O>\nelse:\n<B>",
    "while (<c>) and len(log) < 12:\n    note(0)\n<O>",
    "try:\n<B>\nexcept <E>:\n<B>",
    "try:\n<B>\nexcept Exception:\n<B>",
    "try:\n<B>\nexcept (<E>, <E>) as error:\n<B>\n    raise\nexcept <E>:\n<B>\nelse:\n<B>",
    "try:\n<B>\nfinally:\n    note(<x>)",
    "try:\n<B>\nexcept <E>:\n<B>\nfinally:\n<B>",
    "def helper(i1):\n    nonlocal i0, x0, s0, l0\n<F>\n    return <i>\n<I> = helper(<i>) + <I>",
    "def again(i1, level=0):\n    nonlocal i0, x0, s0, l0\n<F>\n    if level < 2 and (<c>):\n"
    "        i1 += again(<i>, level + 1)\n<F>\n    return <i>\n<I> = again(<i>)",
    "def walk(i1):\n    nonlocal i0, x0, s0, l0\n<Y>\n    yield <i>\nfor <I> in walk(<i>):\n<O>",
)
FUNCTION = """\
def program(a, b, text):
    def note(value):
        log.append(value)
        return value
    def body():
        nonlocal x0
        i0, i1, s0, l0 = a, b, text, [a or 0, 2]
{}
        return i0, i1, s0, l0
    log, x0 = [], None
    try:
        return body(), x0, log
    except (TypeError, AttributeError):
        return "type", x0, log
    except (LookupError, ValueError, ArithmeticError, AssertionError):
        return "value", x0, log
"""


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def fill(self, template, depth, scope):
        """`scope` has "v" if that is bound, "nested" where := is not allowed, and the blocks."""

        def replace(match):
            if match[1]:
                return self.fill(match[1], depth, scope | {"v", "nested"})
            return self.part(match[2], depth, scope)

        return re.sub(r"<\+(.*?)\+>|<(\w)>", replace, template)

    def part(self, kind, depth, scope):
        if kind in EXPRESSIONS:
            is_leaf = depth <= 0 or self.random.random() < 0.3
            template = self.pick((LEAVES if is_leaf else EXPRESSIONS)[kind])
            return self.fill(template, depth - 1, scope)
        if kind in "GH":
            return self.part("g", depth, scope | {"nested"})
        if kind == "W":
            return self.fill("<i>" if "nested" in scope else "(<I> := <i>)", depth, scope)
        if kind == "R":
            return "" if "Y" in scope else self.part("i", depth, scope)
        names = {"I": ("i0", "i1", *scope & {"v"}), "S": ("s0",), "L": ("l0",), "X": ("x0",)}
        return self.pick(names.get(kind, CLASSES))

    def block(self, depth, scope):
        return [line for _ in range(self.pick((1, 1, 2))) for line in self.statement(depth, scope)]

    def statement(self, depth, scope):
        if depth <= 0 or self.random.random() < 0.45:
            extra = ("if <c>: break", "if <c>: continue") * 2 if "O" in scope else ()
            extra += ("yield <i>",) * 4 if "Y" in scope else ()
            return [self.fill(self.pick(SIMPLE + extra), 2, scope)]
        lines = []
        for line in self.pick(COMPOUND).split("\n"):
            if inner := re.fullmatch("<([BOFY])>", line):
                kept = scope if inner[1] in "BO" else frozenset()
                lines += ["    " + text for text in self.block(depth - 1, kept | {inner[1]})]
            else:
                lines.append(self.fill(line, 2, scope))
        return lines

    def program(self):
        lines = [line for _ in range(3) for line in self.statement(2, frozenset())]
        return FUNCTION.format("\n".join(" " * 8 + line for line in lines))

    def rows(self):
        numbers = (None, -2, -1, 0, 1, 1, 2, 2, 3, 4, 7, 2**62)
        texts = (None, "", "0", "12", " 3", "abc", "añb", "77")
        return [(self.pick(numbers), self.pick(numbers), self.pick(texts)) for _ in range(100)]


def check(seed):
    """Compiled code's share of the rows that Python answers, or why the program is not compiled."""
    writer, namespace = Writer(seed), {}
    source = writer.program()
    exec(source, namespace)
    if reason := refusal(namespace["program"], TYPES):
        return reason
    rows = writer.rows()
    try:
        results = assert_native(namespace["program"], TYPES, rows, share=0)
    except Exception as error:
        raise AssertionError(f"seed {seed}:\n{source}\n{error}") from error
    answered = sum(is_answered(namespace["program"], row) for row in rows)
    return sum(result is not DEFERRED for result in results) / answered if answered else 1.0


def is_answered(function, row):
    try:
        function(*row)
    except Exception:
        return False
    return True


if __name__ == "__main__":
    compile_without_optimizing()
    first, count = map(int, sys.argv[1:])
    shares = []
    for seed in range(first, first + count):
        outcome = check(seed)
        print(seed, outcome, flush=True)
        shares.append(0 if isinstance(outcome, str) else outcome)
    assert sum(shares) >= LEAST_SHARE * count, f"compiled code answered too few rows: {shares}"

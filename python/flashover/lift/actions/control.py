"""The stack's order, jumps, loops, exceptions, generators and patterns."""

from ..bytecode import VERSION, Handler, Instruction
from ..machine import Machine, action
from ..registry import builtin, defer
from ..stack import FILLER, Handling, Value, plain
from ..steps import Const, Register, UnsupportedError
from .operators import is_same

_PLAIN_TRUTH = (type(None), bool, int, float, str, bytes, tuple, list, dict, set)
_MATCH_THEMSELVES = (bool, int, float, str, bytes, tuple, list, dict)


@action("POP_TOP")
def pop_top(m: Machine, i: Instruction) -> None:
    m.pop()


@action("END_SEND")
def pop_second(m: Machine, i: Instruction) -> None:
    del m.stack[-2]


@action("COPY")
def copy(m: Machine, i: Instruction) -> None:
    m.stack[-i.operand] = plain(m.stack[-i.operand])
    m.push(m.stack[-i.operand])


@action("SWAP")
def swap(m: Machine, i: Instruction) -> None:
    m.stack[-1], m.stack[-i.operand] = plain(m.stack[-i.operand]), plain(m.stack[-1])


@action("ROT_N")
def rotate(m: Machine, i: Instruction) -> None:
    m.stack[-i.operand :] = [m.stack[-1], *m.stack[-i.operand : -1]]


def _target(i: Instruction) -> int:
    assert i.target is not None
    return i.target


@action("JUMP")
def jump(m: Machine, i: Instruction) -> None:
    m.jump(_target(i))


@action("POP_JUMP_IF_TRUE", "POP_JUMP_IF_FALSE")
def pop_jump(m: Machine, i: Instruction) -> None:
    _branch(m, m.pop(), i.name.endswith("TRUE"), _target(i))


@action("POP_JUMP_IF_NONE", "POP_JUMP_IF_NOT_NONE")
def pop_jump_if_none(m: Machine, i: Instruction) -> None:
    _branch(m, is_same(m, m.pop(), Const(None)), "NOT" not in i.name, _target(i))


@action("JUMP_IF_TRUE_OR_POP", "JUMP_IF_FALSE_OR_POP")
def jump_or_pop(m: Machine, i: Instruction) -> None:
    m.stack[-1] = plain(m.stack[-1])
    _branch(m, m.stack[-1], "TRUE" in i.name, _target(i))
    m.pop()


def _branch(m: Machine, condition: Value, when: bool, target: int) -> None:
    if isinstance(condition, Const) and type(condition.value) in _PLAIN_TRUTH:
        if bool(condition.value) == when:
            m.jump(target)
    else:
        m.emit("if" if when else "unless", m.register(condition), target=m.arrive(target))


@action("RETURN_VALUE")
def return_value(m: Machine, i: Instruction) -> None:
    m.emit("return", m.register(m.pop()))


# Loops and generators.


@action("GET_ITER")
def get_iter(m: Machine, i: Instruction) -> None:
    m.push(m.compute("iter", m.register(m.pop())))


@action("FOR_ITER")
def for_iter(m: Machine, i: Instruction) -> None:
    _next(m, _target(i), [*m.stack, FILLER] if VERSION >= (3, 12) else m.stack[:-1])


@action("SEND")
def send(m: Machine, i: Instruction) -> None:
    m.pop()
    _next(m, _target(i), [*(m.stack if VERSION >= (3, 12) else m.stack[:-1]), Const(None)])


def _next(m: Machine, end: int, stack_at_end: list[Value]) -> None:
    item = Register()
    m.emit("next", m.register(m.stack[-1]), results=(item,), target=m.arrive(end, stack_at_end))
    m.push(item)


@action("YIELD_VALUE")
def yield_value(m: Machine, i: Instruction) -> None:
    value = m.register(m.pop())
    m.push(Const(None))
    m.emit("yield", value)


@action("YIELD_FROM")
def yield_from(m: Machine, i: Instruction) -> None:
    """Python 3.10 loops inside the instruction, so the loop has labels of its own."""
    iterator, item = m.register(m.pop_many(2)[0]), Register()
    again = len(m.instructions) + 2 * m.position
    m.emit("label", target=again)
    m.emit("next", iterator, results=(item,), target=again + 1)
    m.emit("yield", item)
    m.emit("jump", target=again)
    m.emit("label", target=again + 1)
    m.push(Const(None))


# Exceptions.


@action("SETUP_FINALLY")
def setup_finally(m: Machine, i: Instruction) -> None:
    m.guards += (Handler(_target(i), len(m.stack)),)


@action("POP_BLOCK")
def pop_block(m: Machine, i: Instruction) -> None:
    m.guards = m.guards[:-1]


@action("PUSH_EXC_INFO")
def push_exc_info(m: Machine, i: Instruction) -> None:
    m.stack.insert(-1, Handling(m.stack[-1]))


@action("CHECK_EXC_MATCH")
def check_exc_match(m: Machine, i: Instruction) -> None:
    classes = m.register(m.pop())
    m.push(m.compute("matches", m.stack[-1], classes))


@action("RERAISE")
def reraise(m: Machine, i: Instruction) -> None:
    m.emit("raise", m.stack[-1])


@action("RAISE_VARARGS")
def raise_varargs(m: Machine, i: Instruction) -> None:
    handled = [value.exception for value in m.stack if isinstance(value, Handling)]
    exception, *cause = m.pop_many(i.operand) or handled[-1:] or [None]
    if exception is None:  # the caller may be handling one
        m.emit("defer")
        return
    if cause:
        m.compute("call", m.register(Const(_check_cause)), m.register(cause[0]))
    m.emit("raise", m.register(exception))


def _check_cause(cause: object) -> None:
    if cause is not None and not isinstance(cause, builtin("exception")):
        defer()


# Patterns.


@action("GET_LEN")
def get_len(m: Machine, i: Instruction) -> None:
    m.push(m.op("len", m.stack[-1]))


@action("MATCH_SEQUENCE")
def match_sequence(m: Machine, i: Instruction) -> None:
    m.push(m.op("isinstance", m.stack[-1], Const((list, tuple, range))))


@action("MATCH_CLASS")
def match_class(m: Machine, i: Instruction) -> None:
    subject, wanted, names = m.pop_many(3)
    binds_itself = any(wanted == Const(kind) for kind in _MATCH_THEMSELVES)
    if names.value or i.operand > binds_itself:
        raise UnsupportedError("a class pattern with attributes is not compiled")
    matches = m.op("isinstance", subject, wanted)
    parts = m.compute("tuple", *[m.register(subject)] * i.operand)
    if VERSION == (3, 10):
        m.stack += [parts, matches]
    else:
        m.push(m.compute("call", m.register(Const(_or_none)), parts, matches))


def _or_none(value: object, condition: bool) -> object:
    return value if condition else None

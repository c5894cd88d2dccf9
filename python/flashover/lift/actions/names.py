"""Constants, variables, globals, imports and attributes."""

from ..bytecode import Instruction
from ..lookup import Getter
from ..machine import Machine, action
from ..notation import quoted
from ..stack import FILLER, Attribute, Cells, Shadow, Slice, Value, Variable
from ..steps import Const, Register, UnsupportedError


@action("PUSH_NULL")
def push_null(m: Machine, i: Instruction) -> None:
    m.push(FILLER)


@action("LOAD_CONST")
def load_const(m: Machine, i: Instruction) -> None:
    if isinstance(i.operand, slice):
        m.push(Slice((Const(i.operand.start), Const(i.operand.stop), Const(i.operand.step))))
    else:
        m.push(Const(i.operand))


@action("LOAD_FAST")
def load_fast(m: Machine, i: Instruction) -> None:
    variable = m.variable(i.operand)
    if variable.register.is_cell:
        m.push(Cells((variable,)))
    else:
        load(m, i)


@action("LOAD_DEREF")
def load(m: Machine, i: Instruction) -> None:
    """Copies the value, since the variable may change while it is on the stack."""
    variable = m.variable(i.operand)
    if not variable.is_captured:
        m.emit("bound", variable.register)
    m.push(variable.known or m.compute("move", variable.register))


@action("STORE_DEREF")
def store(m: Machine, i: Instruction) -> None:
    value = m.pop()
    if not isinstance(value, Shadow):
        assign(m, i.operand, value)


def assign(m: Machine, name: str, value: Value) -> None:
    variable = _writable(m, name)
    m.emit("move", m.register(value), results=(variable.register,))
    is_only_write = m.writes[name] == 1 and name not in m.source.code.co_freevars
    if isinstance(value, Const) and is_only_write:
        variable.known = value


@action("DELETE_DEREF")
def delete(m: Machine, i: Instruction) -> None:
    register = _writable(m, i.operand).register
    if i.operand in m.source.code.co_freevars:
        raise UnsupportedError(f"deleting the nonlocal {i.operand} is not compiled")
    m.emit("bound", register)
    m.emit("unbind", results=(register,))


def _writable(m: Machine, name: str) -> Variable:
    variable = m.variable(name)
    if variable.is_captured:
        raise UnsupportedError(f"assigning to the nonlocal {name} keeps state between rows")
    return variable


@action("STORE_GLOBAL", "DELETE_GLOBAL")
def store_global(m: Machine, i: Instruction) -> None:
    raise UnsupportedError(f"assigning to the global {i.operand} keeps state between rows")


@action("LOAD_FAST_AND_CLEAR")
def shadow(m: Machine, i: Instruction) -> None:
    variable = Variable(Register(is_variable=True))
    m.emit("unbind", results=(variable.register,))
    m.push(Shadow(i.operand, variable))


@action("MAKE_CELL")
def make_cell(m: Machine, i: Instruction) -> None:
    m.variable(i.operand).register.is_cell = True


@action("LOAD_GLOBAL")
def load_global(m: Machine, i: Instruction) -> None:
    for namespace in (m.source.globals.value, m.source.builtins.value):
        if i.operand in namespace:
            m.push(Const(namespace[i.operand]))
            return
    raise UnsupportedError(f"the name {i.operand} is not defined")


@action("IMPORT_NAME")
def import_name(m: Machine, i: Instruction) -> None:
    level, names = (constant.value for constant in m.pop_many(2))
    package = m.source.globals.value.get("__package__")
    m.push(Const(m.lookup.import_module("." * level + i.operand, package, names)))


@action("IMPORT_FROM")
def import_from(m: Machine, i: Instruction) -> None:
    m.push(_attribute(m, m.stack[-1], i.operand))


@action("LOAD_ATTR")
def load_attr(m: Machine, i: Instruction) -> None:
    m.push(_attribute(m, m.pop(), i.operand))


def _attribute(m: Machine, owner: Value, name: str) -> Value:
    if isinstance(owner, Const) and (found := m.lookup.attribute(owner.value, name)):
        if type(found.value) is Getter:
            return m.compute("call", m.register(Const(found.value.method)))
        return found
    register = m.register(owner)
    return Attribute(m.compute("attribute", register, quoted(name)), register, name)

"""Tells one Python UDF from another, by the user's code and values that it reaches.

There are two digests, and either may match. That of the source holds on any version of Python, but
needs the files; that of the bytecode needs only the function. Comments, layout and line numbers are
in neither. A library is known by its names alone.
"""

import ast
import copyreg
import dis
import functools
import hashlib
import importlib
import importlib.util
import linecache
import os
import re
import sys
import warnings
from collections.abc import Iterator
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from .lift.identity import home_of, is_class, is_installed, is_standard

_PLAIN = (type(None), bool, int, float, complex, str, bytes, type(...))
_NOT_CODE = ("ctx", "type_comment", "kind", "annotation", "returns", "decorator_list")
_DATACLASS = "<string>"  # the file of a method that the standard library wrote


class Reach:
    """What a function reaches: `codes` of the user's, the `values` among its globals and closure,
    and the dotted names that it `uses` of libraries."""

    def __init__(self, function: Any) -> None:
        self.codes: list[CodeType] = []
        self.values: list[Any] = []
        self.uses: set[str] = set()
        self._seen: dict[int, tuple[int, Any]] = {}
        self._source, self._bytecode = hashlib.sha256(), hashlib.sha256()
        self._has_source = True
        self._package = home_of(function).partition(".")[0]
        self._add(function, frozenset())

        name = getattr(function, "__name__", type(function).__name__)
        file = os.path.basename(function.__code__.co_filename) if name == "<lambda>" else None
        self.known_as: str = f"a lambda in {file}" if file else name
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        self.fingerprints = [f"source-{self._source.hexdigest()}"] * self._has_source
        self.fingerprints.append(f"python{version}-{self._bytecode.hexdigest()}")

    def _is_library(self, module: str) -> bool:
        """The UDF's own package is the user's, also once it has been installed."""
        is_own = module.partition(".")[0] == self._package
        return module != "__main__" and (
            is_standard(module) or (is_installed(module) and not is_own)
        )

    def _write(self, *words: Any) -> None:
        for digest in (self._source, self._bytecode):
            digest.update(ascii(words).encode())

    def _add(self, value: Any, names: frozenset[str]) -> None:
        """`names` are those that the code at hand may look up in a module."""
        kind = type(value)
        if kind in _PLAIN:
            self.values.append(value)
            self._write(hex(value) if kind is int else value)
        elif kind in (tuple, frozenset):  # whether two equal ones are one object is chance
            self._add_collection(value, names)
        elif kind is ModuleType:
            self._add_module(value, names)
        elif id(value) in self._seen:
            self._write("again", self._seen[id(value)][0])
        elif (kind is FunctionType or is_class(value)) and self._is_library(home_of(value)):
            self._add_name(value)
            for cell in getattr(value, "__closure__", None) or ():  # as of a decorator's wrapper
                inner = _content(cell)
                if type(inner) is FunctionType and not self._is_library(home_of(inner)):
                    self._add(inner, names)
        else:
            self._seen[id(value)] = (len(self._seen), value)
            self._add_object(value, names)

    def _add_name(self, value: Any) -> None:
        home = home_of(value).lstrip("_")
        self.uses.add(f"{home}.{value.__name__}".removeprefix("builtins."))
        self._write(home.partition(".")[0], value.__qualname__)

    def _add_collection(self, value: Any, names: frozenset[str]) -> None:
        self._write(type(value).__name__, len(value))
        items = value.items() if type(value) is dict else value
        for item in sorted(items, key=repr) if type(value) in (set, frozenset) else items:
            self._add(item, names)

    def _add_module(self, module: ModuleType, names: frozenset[str]) -> None:
        self._write("module", module.__name__)
        if self._is_library(module.__name__):
            self.uses |= {module.__name__, *(f"{module.__name__}.{name}" for name in names)}
            return
        for name in sorted(names & vars(module).keys()):
            self._write(name)
            self._add(vars(module)[name], names - {name})

    def _add_object(self, value: Any, names: frozenset[str]) -> None:
        kind = type(value)
        if kind in (list, set, dict):
            self._add_collection(value, names)
        elif kind is FunctionType:
            self._add_function(value)
        elif is_class(value):
            self._add_class(value)
        elif kind is re.Pattern:
            self._add((value.pattern, int(value.flags)), names)
        elif kind is MethodType:
            self._add((value.__func__, value.__self__), names)
        elif kind is property:
            self._add(value.fget, names)
        elif kind.__name__ == "Broadcast" and kind.__module__.startswith("pyspark"):
            self._add(value.value, names)
        elif kind in (staticmethod, classmethod) or kind.__name__ == "_lru_cache_wrapper":
            self._add(value.__wrapped__, names)
        else:
            self._add_pickled(value, names)

    def _add_pickled(self, value: Any, names: frozenset[str]) -> None:
        try:
            reduce = copyreg.dispatch_table.get(type(value))
            parts = reduce(value) if reduce else value.__reduce_ex__(4)
        except Exception:  # a lock or a connection, which a module makes anew in each process
            parts = "opaque"
        if isinstance(parts, str):
            self._write(parts)
            self._add(type(value), names)
            self.uses.add(f"{home_of(value).lstrip('_')}.{parts}".removeprefix("builtins."))
        else:
            self._add((*parts[:3], *(list(items or ()) for items in parts[3:5])), names)

    def _add_class(self, cls: type) -> None:
        self._write("class", cls.__name__)
        self._add(cls.__bases__, frozenset())
        for name, member in sorted(vars(cls).items()):
            is_method = type(member) is FunctionType and member.__code__.co_filename != _DATACLASS
            is_slot = type(member).__name__ in ("member_descriptor", "_tuplegetter", "_abc_data")
            is_internal = name[:1] == name[-1:] == "_"
            if (is_method and not self._is_library(home_of(member))) or not (
                is_slot or is_internal
            ):
                self._write(name)
                self._add(member, frozenset())

    def _add_function(self, function: FunctionType) -> None:
        code = function.__code__
        self.codes.append(code)
        self._bytecode.update(ascii(_bytecode_of(code)).encode())
        node = node_of(code)
        self._has_source &= node is not None
        self._source.update(ascii(_plain_tree(node)).encode())

        steps = [step for inner in codes_in(code) for step in dis.get_instructions(inner)]
        names = frozenset(name for inner in codes_in(code) for name in inner.co_names)
        read = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        reached = {name: _content(cell) for name, cell in cells}
        reached |= {name: function.__globals__[name] for name in read & function.__globals__.keys()}
        self.uses |= read - reached.keys()
        self._add((function.__defaults__, sorted((function.__kwdefaults__ or {}).items())), names)
        for name, value in sorted(reached.items()):
            self._write(name)
            self._add(value, names)
        for name in sorted({step.argval for step in steps if step.opname == "IMPORT_NAME"}):
            self._add_import(name, names)

    def _add_import(self, name: str, names: frozenset[str]) -> None:
        """A library is not imported for this, since that may take seconds."""
        top = name.partition(".")[0]
        spec = importlib.util.find_spec(top) if top and top not in sys.stdlib_module_names else None
        if spec and (
            top == self._package or not re.search("/(site|dist)-packages/", spec.origin or "")
        ):
            self._add(importlib.import_module(name), names)
        else:
            self.uses |= {name, *(f"{name}.{member}" for member in names)}


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def node_of(code: CodeType) -> ast.FunctionDef | ast.Lambda | None:
    """The source of this very code, unless its file is gone or has been edited since."""
    tree, compiled = _parsed(code.co_filename)
    nodes = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == code.co_name
        and code.co_firstlineno
        == min(n.lineno for n in (node, *getattr(node, "decorator_list", ())))
    ]
    place, wanted = (code.co_name, code.co_firstlineno), _bytecode_of(code)
    rivals = [one for one in compiled if (one.co_name, one.co_firstlineno) == place]
    if len(nodes) == 1 and any(_bytecode_of(one) == wanted for one in rivals):
        return nodes[0]
    return None


@functools.cache
def _parsed(path: str) -> tuple[ast.Module, list[CodeType]]:
    modules = (vars(module) for module in list(sys.modules.values()) if type(module) is ModuleType)
    space = next((space for space in modules if space.get("__file__") == path), None)
    linecache.checkcache(path)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse("".join(linecache.getlines(path, space)))
            return tree, list(codes_in(compile(tree, path, "exec", dont_inherit=True)))
    except (SyntaxError, ValueError):
        return ast.Module([], []), []


def forget_files() -> None:
    _parsed.cache_clear()


def _plain_tree(node: Any, is_top: bool = True) -> Any:
    """Versions of Python differ in the fields that are empty."""
    if isinstance(node, list):
        items = [item for item in node if not _is_idle(item)]
        return [_plain_tree(item, is_top=False) for item in items]
    if isinstance(node, ast.Constant):
        return repr(node.value)
    if not isinstance(node, ast.AST):
        return node
    skipped = (*_NOT_CODE, "name") if is_top else _NOT_CODE[:-1]
    fields = {n: _plain_tree(v, is_top=False) for n, v in ast.iter_fields(node) if n not in skipped}
    if isinstance(node, ast.JoinedStr):
        fields["values"] = [part for part in fields["values"] if part != "''"]
    return type(node).__name__, [(n, v) for n, v in sorted(fields.items()) if v not in (None, [])]


def _is_idle(node: Any) -> bool:
    """As a docstring is."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _bytecode_of(value: Any) -> Any:
    if isinstance(value, CodeType):
        counts = (value.co_argcount, value.co_kwonlyargcount, value.co_flags & 0x2C)
        names = (value.co_names, value.co_varnames, value.co_freevars)
        handlers = getattr(value, "co_exceptiontable", b"")
        return counts, names, value.co_code, handlers, _bytecode_of(value.co_consts)
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    return [_bytecode_of(item) for item in value] if isinstance(value, tuple) else repr(value)


def _content(cell: Any) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return None

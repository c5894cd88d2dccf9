"""Finds the UDFs in a job's Python source, and defines one without running the job."""

import ast
import builtins
import copy
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

from flashover.insight.slices import Slice, Tree, UnknownError, import_roots, space_of

_WRAPPERS = ("udf", "pandas_udf")
_TYPE_NAMES = {"byte": "tinyint", "short": "smallint", "integer": "int", "long": "bigint"}
# What a constant may call as it is made, where nothing of the job may have an effect.
_PURE_MODULES = "re math string datetime decimal collections itertools typing"
_PURE_BUILTINS = {"len", "min", "max", "sum", "sorted", "ord", "chr", "abs", "round"}


class Site(NamedTuple):
    """Where a function is defined, or is made a UDF."""

    names: list[str]  # its own, its variable's and SQL's, as far as it has them
    place: ast.FunctionDef | ast.Call | ast.Name
    function: ast.expr
    wrapper: ast.expr | None


class Definition(NamedTuple):
    function: Callable[..., Any]
    result: str
    takes_series: bool
    iterates: bool


def _last_name(node: ast.AST | None) -> str:
    node = node.func if isinstance(node, ast.Call) else node
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def _is_type(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant | ast.JoinedStr) or _last_name(node).endswith("Type")


def _result_type(wrapper: ast.expr | None) -> str:
    call = wrapper if isinstance(wrapper, ast.Call) else ast.Call(ast.Constant(0), [], [])
    for node in call.args[_last_name(call) == "register" :] + [k.value for k in call.keywords]:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            name = node.value.strip().lower()
        elif _last_name(node).endswith("Type"):
            name = _last_name(node).removesuffix("Type").lower()
        else:
            continue
        return _TYPE_NAMES.get(name, name)
    return "string"


def _expression(text: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.parse(text, mode="eval").body, list(arguments), [])


class Source:
    def __init__(self, path: Path) -> None:
        self._tree = Tree(path)
        aliases = [node for node in self._tree.nodes if isinstance(node, ast.alias)]
        self._wrappers = {name: name for name in _WRAPPERS}
        self._wrappers |= {a.asname: a.name for a in aliases if a.asname and a.name in _WRAPPERS}
        self.sites = sorted(filter(None, map(self._site, self._tree.nodes)), key=_line)

    def _wraps(self, node: ast.AST | None) -> str | None:
        return self._wrappers.get(_last_name(node))

    def _site(self, node: ast.AST) -> Site | None:
        if isinstance(node, ast.FunctionDef):
            wrapper = next(filter(self._wraps, node.decorator_list), None)
            function = ast.Name(node.name, ast.Load())
            return Site([node.name], node, function, wrapper) if wrapper else None
        parent = self._tree.parents.get(node)
        if not isinstance(node, ast.Call) or node in getattr(parent, "decorator_list", ()):
            return None
        names = [_last_name(target) for target in getattr(parent, "targets", ())]
        given = [*node.args, *(k.value for k in node.keywords if k.arg == "f")]
        match node:
            case ast.Call(ast.Attribute(owner, "register"), [ast.Constant(str(name)), *_]):
                names, given = [*names, name], given[1:] * (_last_name(owner) == "udf")
                wrapper = node
            case ast.Call(ast.Call() as wrapper) if self._wraps(wrapper):
                given *= not wrapper.args or _is_type(wrapper.args[0])  # or else it is called
            case _:
                wrapper, given = node, given * bool(self._wraps(node))
        if not given or _is_type(given[0]):
            return None
        own = "<lambda>" if isinstance(given[0], ast.Lambda) else _last_name(given[0])
        names = [own, *names] if isinstance(given[0], ast.Name) else [*names, own]
        return Site(list(filter(None, names)), node, given[0], wrapper)

    def named(self, name: str) -> list[Site]:
        """The UDFs of this name, or else the plain functions and variables."""
        plain = [
            Site([name], node, ast.Name(name, ast.Load()), None)
            for node in self._tree.nodes
            if (isinstance(node, ast.FunctionDef) and node.name == name)
            or (isinstance(node, ast.Name) and node in self._tree.binders(name, self._first))
        ]
        return [site for site in self.sites if name in site.names] or plain

    @property
    def _first(self) -> ast.AST:
        return self._tree.module.body[0]

    def definitions(self, name: str) -> Iterator[Definition]:
        """The functions that a plan would show by this name. Raises UnknownError.

        Only imports, definitions and plain constants are run.
        """
        bare: dict[ast.AST, ast.AST] = {}
        for site in self.sites:
            if isinstance(site.place, ast.FunctionDef):  # Spark's decorator needs a session
                function = bare[site.place] = copy.copy(site.place)
                function.decorator_list = [d for d in function.decorator_list if not self._wraps(d)]
            else:
                bare[site.place] = site.function
        for site in self.named(name):
            part = Slice(self._tree, site.function, site.place, bare)
            for statement in part.statements:
                self._require_pure(list(part.walk(statement)), statement.lineno)
            defined = self._run(part)
            hints = str(getattr(defined, "__annotations__", ""))
            takes_series = self._wraps(site.wrapper) == "pandas_udf"
            yield Definition(defined, _result_type(site.wrapper), takes_series, "Iterator" in hints)

    def _require_pure(self, nodes: Sequence[ast.AST], line: int) -> None:
        def is_pure(name: ast.Name) -> bool:
            for binder in (binders := self._tree.binders(name.id, name)):
                module = getattr(self._tree.parents[binder], "module", None)
                home = module or getattr(binder, "name", None)
                if home and not (isinstance(binder, ast.alias) and home in _PURE_MODULES.split()):
                    return False
            is_class = isinstance(getattr(builtins, name.id, None), type)
            return bool(binders) or is_class or name.id in _PURE_BUILTINS

        is_definition = isinstance(nodes[0], ast.FunctionDef | ast.ClassDef)
        runs_calls = not is_definition and any(isinstance(node, ast.Call) for node in nodes)
        if runs_calls and not all(is_pure(node) for node in nodes if isinstance(node, ast.Name)):
            raise UnknownError(f"it uses the value of line {line}, which only the job can make")

    def slice_of(self, site: Site) -> Slice:
        """For a process with a session of its own, which stands in for the job's."""
        stand_ins: dict[ast.AST, ast.AST] = {}
        for call in (node for node in self._tree.nodes if isinstance(node, ast.Call)):
            owner = _last_name(getattr(call.func, "value", None))
            if _last_name(call) == "broadcast" and owner in ("sc", "sparkContext"):
                context = "__import__('pyspark').SparkContext.getOrCreate()"
                stand_ins[call] = _expression(f"{context}.broadcast", *call.args)
            elif _last_name(call) == "register" and owner == "udf":
                session = "__import__('pyspark.sql').sql.SparkSession.getActiveSession()"
                stand_ins[call] = made = _expression(f"{session}.udf.register", *call.args)
                made.keywords = call.keywords
        value = site.place if isinstance(site.place, ast.Call) else site.function
        return Slice(self._tree, value, site.place, stand_ins)

    def made(self, site: Site) -> Any:
        """The UDF itself, or the plain function. This runs whatever it needs of the file."""
        return self._run(self.slice_of(site))

    def _run(self, part: Slice) -> Any:
        before = sys.path[:]
        sys.path[:0] = map(str, import_roots(self._tree.path))
        try:
            with redirect_stdout(sys.stderr):
                return part.run(space_of(self._tree.path))
        finally:
            sys.path[:] = before


def _line(site: Site) -> int:
    return site.place.lineno

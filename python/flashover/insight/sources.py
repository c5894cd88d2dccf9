"""Takes a UDF out of a job's Python source without running the job.

Only the imports, definitions and constants that the UDF names are run.
"""

import ast
import builtins
import copy
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from flashover.insight.native import InsightError

_WRAPPERS = ("udf", "pandas_udf", "register")
_TYPE_NAMES = {"byte": "tinyint", "short": "smallint", "integer": "int", "long": "bigint"}
# What a constant may call as it is made.
_PURE_MODULES = {
    "re",
    "math",
    "string",
    "datetime",
    "decimal",
    "collections",
    "itertools",
    "typing",
}
_PURE_BUILTINS = {"len", "min", "max", "sum", "sorted", "ord", "chr", "abs", "round"}
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SCOPES = (ast.FunctionDef, ast.Lambda, ast.ClassDef, ast.Module, *_COMPREHENSIONS)
_RUNNABLE = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)


class UnknownError(Exception):
    """Says why the source does not settle it."""


class Definition(NamedTuple):
    function: Callable[..., Any]
    result: str
    takes_series: bool
    iterates: bool


def _last_name(node: ast.AST) -> str:
    node = node.func if isinstance(node, ast.Call) else node
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def _result_type(wrappers: Sequence[ast.AST]) -> str:
    for call in (wrapper for wrapper in wrappers if isinstance(wrapper, ast.Call)):
        given = call.args[_last_name(call) == "register" :] + [k.value for k in call.keywords]
        for node in given:
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                name = node.value.strip().lower()
            elif _last_name(node).endswith("Type"):
                name = _last_name(node).removesuffix("Type").lower()
            else:
                continue
            return _TYPE_NAMES.get(name, name)
    return "string"


def _is_pure(value: Any) -> bool:
    if isinstance(value, ModuleType):
        return value.__name__ in _PURE_MODULES
    home = (getattr(value, "__module__", None) if callable(value) else type(value).__module__) or ""
    if callable(value) and home == "builtins":
        return isinstance(value, type) or value.__name__ in _PURE_BUILTINS
    return home in _PURE_MODULES or home == "builtins"


class Source:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            tree = ast.parse(path.read_bytes(), str(path))
        except (SyntaxError, ValueError) as error:
            raise InsightError(f"{path} is not Python source: {error}") from None
        self._nodes = list(ast.walk(tree))
        self._parents = {
            child: node for node in self._nodes for child in ast.iter_child_nodes(node)
        }
        self._bindings: dict[tuple[ast.AST, str], ast.AST] = {}
        for node in self._nodes:
            for name, binder in self._bound_by(node):
                self._bindings.setdefault((next(self._scopes(node)), name), binder)

    def definitions(self, name: str) -> Iterator[Definition]:
        """The functions that a plan would show by this name. Raises UnknownError."""
        calls = [n for n in self._nodes if isinstance(n, ast.Call) and _last_name(n) in _WRAPPERS]
        for node in self._nodes:
            if not isinstance(node, ast.FunctionDef | ast.Lambda):
                continue
            own = getattr(node, "name", "<lambda>")
            wrappers: list[ast.AST] = [
                c for c in calls if any(a is node or getattr(a, "id", "") == own for a in c.args)
            ]
            aliases = [getattr(c.args[0], "value", "") for c in wrappers if isinstance(c, ast.Call)]
            wrappers += [
                d for d in getattr(node, "decorator_list", ()) if _last_name(d) in _WRAPPERS
            ]
            if name in (own, *aliases) and (wrappers or isinstance(node, ast.FunctionDef)):
                takes_series = any(_last_name(wrapper) == "pandas_udf" for wrapper in wrappers)
                iterates = "Iterator" in ast.unparse(node.args)
                yield Definition(self._made(node), _result_type(wrappers), takes_series, iterates)

    def _scopes(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self._parents:
            node = self._parents[node]
            if isinstance(node, _SCOPES):
                yield node

    def _bound_by(self, node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
        """Each name, and the statement or parameter that gives it a value."""
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name, node
        elif isinstance(node, ast.arg):
            yield node.arg, node
        elif isinstance(node, ast.alias):
            yield (node.asname or node.name).partition(".")[0], self._parents[node]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            binder: ast.AST = node
            while not isinstance(binder, ast.stmt | ast.comprehension):
                binder = self._parents[binder]
            yield node.id, binder

    def _made(self, node: ast.FunctionDef | ast.Lambda) -> Callable[..., Any]:
        space: dict[str, Any] = {"__name__": "__main__"}  # so that it is lifted by value
        sys.path.insert(0, str(self._path.parent))
        try:
            with redirect_stdout(sys.stderr):
                made: Callable[..., Any] = self._run(node, space, set())
                return made
        except UnknownError:
            raise
        except (Exception, SystemExit) as error:
            raise UnknownError(f"defining it raised {type(error).__name__}: {error}") from None
        finally:
            sys.path.pop(0)

    def _run(self, node: ast.AST, space: dict[str, Any], done: set[ast.AST]) -> Any:
        """Runs a statement or a lambda, after those that it depends on."""
        done.add(node)
        if isinstance(node, ast.FunctionDef):
            node = _bare(node)
        inner = set(ast.walk(node))
        names = [n for n in inner if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
        for name in sorted(names, key=lambda n: (n.lineno, n.col_offset)):
            binders = (self._bindings.get((scope, name.id)) for scope in self._scopes(name))
            binder = next(filter(None, binders), None)
            if binder is None or binder in inner or binder in done:
                continue
            if not isinstance(binder, _RUNNABLE):
                raise UnknownError(f"it uses {name.id}, whose value only a run of the job gives")
            self._run(binder, space, done)
        if isinstance(node, ast.Lambda):
            return eval(compile(ast.Expression(node), self._path, "eval"), space)
        assert isinstance(node, ast.stmt)
        if isinstance(node, ast.Assign | ast.AnnAssign) and any(
            isinstance(n, ast.Call) for n in inner
        ):
            for name in names:
                if not _is_pure(space.get(name.id, getattr(builtins, name.id, None))):
                    why = f"it uses the value of line {node.lineno}, which only the job can make"
                    raise UnknownError(why)
        exec(compile(ast.Module([node], []), self._path, "exec"), space)
        return space.get(getattr(node, "name", ""))


def _bare(function: ast.FunctionDef) -> ast.FunctionDef:
    """Without Spark's decorator, which needs a session."""
    bare = copy.copy(function)
    bare.decorator_list = [d for d in function.decorator_list if _last_name(d) not in _WRAPPERS]
    return bare

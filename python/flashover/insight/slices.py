"""Takes one value out of a job's Python source without running the job.

A slice is the statements that bind or change the names which the value needs, in their own scopes
and on their own lines. So its functions have the bytecode that they have in the job.
"""

import ast
import copy
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from flashover.insight.native import InsightError

_RESULT = "_flashover_value"
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_SCOPES = (*_DEFINITIONS, ast.Lambda, ast.Module, *_COMPREHENSIONS)
_CHANGING = {"add", "append", "clear", "extend", "insert", "pop", "remove", "sort", "update"}
_SPARK = {"SparkSession", "SparkContext", "SQLContext", "GlueContext"}


class UnknownError(InsightError):
    """Says why the source does not settle it."""


class Tree:
    """A file's syntax, and what binds each name in it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.module = ast.parse(path.read_bytes(), str(path))
        except (SyntaxError, ValueError, RecursionError) as error:
            raise InsightError(f"{path} is not Python source: {error}") from None
        self.nodes = list(ast.walk(self.module))
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self._binders: dict[tuple[ast.AST, str], list[ast.AST]] = {}
        self._changers: dict[str, list[ast.Name]] = {}
        for node in self.nodes:
            if name := _bound_by(node):
                self._binders.setdefault((self.scope_of(node), name), []).append(node)
            elif changed := _changed_by(node):
                self._changers.setdefault(changed.id, []).append(changed)

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def scope_of(self, node: ast.AST) -> ast.AST:
        return next(outer for outer in self.ancestors(node) if isinstance(outer, _SCOPES))

    def binders(self, name: str, place: ast.AST) -> list[ast.AST]:
        """What gives a value to `name` as it is read at `place`."""
        scopes = (outer for outer in self.ancestors(place) if isinstance(outer, _SCOPES))
        found = (self._binders.get((scope, name)) for scope in scopes)
        return next(filter(None, found), None) or self._binders.get((self.module, "*"), [])

    def changers(self, name: str, binders: list[ast.AST]) -> list[ast.AST]:
        """Where the scope of `binders` changes that value in place."""
        scopes = {self.scope_of(binder) for binder in binders}
        return [node for node in self._changers.get(name, ()) if self.scope_of(node) in scopes]


def _bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.arg(name) | ast.Name(name, ast.Store()):
            return name
        case ast.alias(name, renamed):
            return (renamed or name).partition(".")[0]
    return None


def _changed_by(node: ast.AST) -> ast.Name | None:
    match node:
        case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
            root: ast.expr = node
        case ast.Expr(ast.Call(ast.Attribute(root, method))) if method in _CHANGING:
            pass
        case _:
            return None
    while isinstance(root, ast.Subscript | ast.Attribute):
        root = root.value
    return root if isinstance(root, ast.Name) else None


class Slice:
    """What it takes to evaluate `value` at `place`. Raises UnknownError.

    stand_ins: nodes of the tree, and what to run in place of each.
    """

    def __init__(
        self, tree: Tree, value: ast.expr, place: ast.AST, stand_ins: dict[ast.AST, ast.AST]
    ) -> None:
        self._tree, self._value, self._place, self._stand_ins = tree, value, place, stand_ins
        around = list(tree.ancestors(place))
        if any(isinstance(outer, (ast.ClassDef, ast.Lambda, *_COMPREHENSIONS)) for outer in around):
            raise UnknownError("it is made inside a class or an expression, as the job runs")
        self._opened = {*around, *filter(_is_main_guard, tree.module.body)}
        self._kept: set[ast.AST] = {
            node
            for node in tree.module.body
            if isinstance(node, ast.ImportFrom) and node.module == "__future__"
        }
        pending: list[ast.AST] = [value]
        while pending:
            pending += self._needs(pending.pop())

    @property
    def statements(self) -> list[ast.stmt]:
        """In the file's order."""
        kept = [node for node in self._kept if isinstance(node, ast.stmt)]
        return sorted(kept, key=lambda node: (node.lineno, node.col_offset))

    def walk(self, node: ast.AST) -> Iterator[ast.AST]:
        pending = [node]
        while pending:
            node = pending.pop()
            yield (node := self._stand_ins.get(node, node))
            pending += ast.iter_child_nodes(node)

    def _needs(self, node: ast.AST) -> Iterator[ast.AST]:
        """Keeps, and gives, the further statements that the names in `node` lead to."""
        tree, inner = self._tree, set(self.walk(node))
        for name in (name for name in inner if isinstance(name, ast.Name)):
            if name.id in _SPARK:
                raise UnknownError(f"it uses the value of line {name.lineno}, which the job makes")
            binders = tree.binders(name.id, name if name in tree.parents else self._place)
            for source in (*binders, *tree.changers(name.id, binders)):
                if source in inner:
                    continue
                statement = next(
                    outer
                    for outer in (source, *tree.ancestors(source))
                    if tree.parents[outer] in self._opened
                )
                if not isinstance(statement, ast.stmt):
                    raise UnknownError(
                        f"it uses {name.id}, whose value only a run of the job gives"
                    )
                if statement not in self._kept and statement not in self._opened:
                    self._kept.add(statement)
                    yield statement

    def run(self, space: dict[str, Any]) -> Any:
        module = ast.Module(self._body(self._tree.module), [])
        try:
            code = compile(ast.fix_missing_locations(module), self._tree.path, "exec", 0, True)
            exec(code, space)
        except (Exception, SystemExit) as error:
            raise UnknownError(f"defining it raised {type(error).__name__}: {error}") from None
        return space.pop(_RESULT)

    def _body(self, scope: ast.AST) -> list[ast.stmt]:
        """Its kept statements, and then the value or the function on the way to it."""
        tree = self._tree
        body = [self._copy(node) for node in self.statements if tree.scope_of(node) is scope]
        value = self._copy(self._value)
        for inner in tree.ancestors(self._place):
            if isinstance(inner, ast.FunctionDef) and tree.scope_of(inner) is scope:
                function: Any = ast.parse(f"def {_RESULT}(): pass").body[0]
                function.body = self._body(inner)
                body.append(function)
                value = ast.Call(ast.Name(_RESULT, ast.Load()), [], [])
        if scope is tree.module:
            return [*body, ast.Assign([ast.Name(_RESULT, ast.Store())], value)]
        return [*body, ast.Return(value)]

    def _copy(self, node: Any) -> Any:
        if isinstance(node, list):
            return [self._copy(item) for item in node]
        if not isinstance(node, ast.AST):
            return node
        twin = copy.copy(self._stand_ins.get(node, node))
        for name, field in ast.iter_fields(twin):
            setattr(twin, name, self._copy(field))
        return twin


def _is_main_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and "__name__" in ast.unparse(node.test)


def source_files(paths: Sequence[Path], suffixes: Sequence[str]) -> list[Path]:
    """The files named, and those in the folders named, but for hidden and installed ones."""
    files = []
    for path in paths:
        if not path.exists():
            raise InsightError(f"{path} is missing")
        for file in sorted(path.rglob("*")) if path.is_dir() else ():
            parts = file.relative_to(path).parts
            is_apart = any(part.startswith(".") or part == "site-packages" for part in parts)
            files += [file] * (file.suffix in suffixes and not is_apart)
        files += [path] * path.is_file()
    return files


def import_roots(path: Path) -> list[Path]:
    """Where a job in this file finds its own modules."""
    root = path.resolve().parent
    while (root / "__init__.py").exists():
        root = root.parent
    return list(dict.fromkeys([root, path.resolve().parent]))


def space_of(path: Path) -> dict[str, Any]:
    """Globals for a slice. Those of a main program are pickled and lifted by value."""
    package = ".".join(path.resolve().parent.relative_to(import_roots(path)[0]).parts)
    return {"__name__": "__main__", "__file__": str(path), "__package__": package or None}

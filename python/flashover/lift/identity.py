"""Says where a module, class or function comes from, and what the compiler calls it."""

import importlib
import sys
import sysconfig
from pathlib import PurePath
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from .foreign import foreign_name
from .registry import Builtin

WRITES = "writes a message"
_EFFECTS = {
    "does input or output": (
        "input open breakpoint io os posix sys pathlib shutil glob tempfile subprocess "
        "socket http urllib.request sqlite3"
    ),
    WRITES: "print pprint traceback warnings logging sys.stdout sys.stderr",
    "is random": "random secrets uuid.uuid1 uuid.uuid4",
    "reads the clock": (
        "time.time time.time_ns time.monotonic time.perf_counter time.sleep datetime.date.today "
        "datetime.datetime.now datetime.datetime.today datetime.datetime.utcnow"
    ),
    "depends on the process": "id hash globals locals vars eval exec",
}
_EFFECT_OF = {name: effect for effect, names in _EFFECTS.items() for name in names.split()}
_STANDARD_FOLDER = PurePath(sysconfig.get_path("stdlib"))
_PACKAGE_FOLDERS = {"site-packages", "dist-packages"}
_PREFIXES = {"builtins": "", "posixpath": "os.path."}
_OUTSIDE = {"pyspark.sql.types.Row": "Row"}


def is_standard(module: str) -> bool:
    """False for a file of the user's that has taken a standard module's name."""
    if module.partition(".")[0] not in sys.stdlib_module_names:
        return False
    path = file_of(module)
    return path is None or (path.is_relative_to(_STANDARD_FOLDER) and not is_installed(module))


def is_installed(module: str) -> bool:
    path = file_of(module)
    in_package = path is not None and not _PACKAGE_FOLDERS.isdisjoint(path.parts)
    return in_package or module.partition(".")[0] in ("pyspark", "py4j", "numpy", "pandas")


def file_of(module: str) -> PurePath | None:
    loaded = sys.modules.get(module)
    path = vars(loaded).get("__file__") if type(loaded) is ModuleType else None
    return PurePath(path) if path else None


def is_class(value: Any) -> bool:
    return issubclass(type(value), type)  # isinstance would run a __class__ property


def home_of(value: Any) -> str:
    """The module whose code a function, a class or an instance runs."""
    if type(value) is FunctionType:
        return str(value.__globals__.get("__name__"))  # functools.wraps changes __module__
    if type(value) is BuiltinFunctionType and type(value.__self__) is ModuleType:
        return value.__module__ or value.__self__.__name__
    if type(value) is BuiltinFunctionType and value.__self__ is not None:
        return home_of(value.__self__)
    return str((value if is_class(value) else type(value)).__module__)


def describe(value: Any) -> str:
    """A function's or class's name as a user would write it, or else that of the value's class."""
    is_named = is_class(value) or type(value) in (FunctionType, BuiltinFunctionType)
    name = (value if is_named else type(value)).__qualname__
    home = home_of(value)
    if type(value) is BuiltinFunctionType and type(value.__self__) is not ModuleType:
        name = value.__name__ if home.lstrip("_") == "random" else name
    return name if home in ("builtins", "__main__") else f"{home.lstrip('_')}.{name}"


def library_name(value: Any) -> str | None:
    """The name of a standard function or class, if the module of that name holds this very one."""
    if type(value) is Builtin:
        return value.name
    if foreign := foreign_name(value):
        return foreign
    kind = type(value).__name__
    if kind in ("method_descriptor", "wrapper_descriptor") and home_of(value) == "builtins":
        return _member_name(value.__objclass__, value.__name__)
    if kind in ("method", "builtin_function_or_method") and is_class(value.__self__):
        return _member_name(value.__self__, value.__name__)
    if not (
        is_class(value) or type(value) in (FunctionType, BuiltinFunctionType) or _is_cached(value)
    ):
        return None
    if value is type(None):
        return "NoneType"
    home, name = str(value.__module__), value.__name__.removeprefix("openssl_")
    if not is_standard(home):
        return _OUTSIDE.get(f"{home}.{name}") if is_installed(home) else None
    for module in (home.lstrip("_"), home):  # an accelerator goes by its public module's name
        if is_standard(module) and vars(importlib.import_module(module)).get(name) is value:
            return f"{_PREFIXES.get(module, module + '.')}{name}"
    return None


def _is_cached(value: Any) -> bool:
    return type(value).__name__ == "_lru_cache_wrapper" and home_of(value) == "functools"


def _member_name(owner: type, name: str) -> str | None:
    owner_name = library_name(owner)
    return owner_name and f"{owner_name}.{name}"


def named_tuple_fields(kind: Any) -> tuple[str, ...]:
    """Empty unless this is a class that namedtuple made, with no behaviour of the user's."""
    if type(kind) is not type or kind.__bases__ != (tuple,) or "_fields" not in vars(kind):
        return ()
    makers = ("collections", f"namedtuple_{kind.__name__}")
    methods = {
        name: getattr(member, "__func__", member)
        for name, member in vars(kind).items()
        if name.startswith("__") and type(member) in (FunctionType, staticmethod)
    }
    # Pickling a class by value copies its functions, which keep the name of their module.
    if any(home_of(m) not in makers for name, m in methods.items() if "annotate" not in name):
        return ()
    is_hidden = not {"count", "index", "asDict"}.isdisjoint(vars(kind))  # by a record's methods
    return () if is_hidden else tuple(vars(kind)["_fields"])


def effect_of(name: str) -> str | None:
    """Why a standard name, such as "random.choice", must be left to Python."""
    if name.startswith("os.path."):  # the compiler has only those that look at nothing but text
        return None
    parts = name.split(".")
    prefixes = (".".join(parts[:count]) for count in range(len(parts), 0, -1))
    effect = next((_EFFECT_OF[prefix] for prefix in prefixes if prefix in _EFFECT_OF), None)
    return effect and f"{name} {effect}"

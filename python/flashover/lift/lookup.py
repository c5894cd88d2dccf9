"""Reads the attributes of constants, and imports modules, without running the user's code."""

import datetime
import decimal
import enum
import functools
import importlib
import importlib.util
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from types import (
    BuiltinFunctionType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

from .foreign import MODULES, is_numpy_value, is_partly_compiled
from .identity import (
    describe,
    effect_of,
    home_of,
    is_class,
    is_installed,
    is_standard,
    library_name,
)
from .registry import Builtin
from .steps import Const, UnsupportedError

# Values of exactly these types are the compiler's own.
DATA = (
    *(type(None), bool, int, float, str, bytes, tuple, list, dict, set, frozenset, range),
    *(datetime.date, datetime.datetime, datetime.time, datetime.timedelta),
    *(decimal.Decimal, re.Pattern),
)
# Standard modules whose variables are the same in every process.
_SETTLED = {"math", "string", "re", "decimal", "datetime", "calendar", "unicodedata", "typing"}
_SETTLED_NAMES = {"sys.maxsize"}
_ACT_ON_IMPORT = {"antigravity", "this", "idlelib", "turtledemo"}
_ABSENT = object()


@dataclass(frozen=True, eq=False)
class Method:
    """A method of a value in DATA."""

    owner: Any
    name: str


@dataclass(frozen=True, eq=False)
class Getter:
    """A property: its value is what this gives."""

    method: MethodType


@dataclass(frozen=True)
class Refusal:
    """Stands for a value that stops compiling if it is used."""

    reason: str


@dataclass(frozen=True, eq=False)
class TypeHint:
    """Such as list[int]; or a union of classes, which isinstance accepts."""

    classes: tuple[Any, ...] = ()


class Lookup:
    def __init__(self, functions: Iterable[Any]) -> None:
        """The packages that `functions` come from are the user's, even if they are installed."""
        self._own_packages = {home_of(_innermost(f)).partition(".")[0] for f in functions}
        self._own_packages -= {"pyspark", "numpy", "pandas"}
        self._own_packages.add("__main__")  # in a worker, the loaded one is PySpark's
        self.modules: set[str] = set()  # the user's that were read, and that executors import

    def is_users(self, module: str) -> bool:
        if is_ours(module):
            return True
        is_own = module.partition(".")[0] in self._own_packages
        return not is_standard(module) and (is_own or not is_installed(module))

    def has_plain_attributes(self, kind: type) -> bool:
        is_namespace = kind is SimpleNamespace or library_name(kind) == "argparse.Namespace"
        is_users = self.is_users(kind.__module__) and not is_ours(kind.__module__)
        return is_namespace or _is_broadcast(kind) or (is_users and not issubclass(kind, type))

    def note(self, namespace: dict[str, Any]) -> None:
        """Code or data is taken from these globals."""
        name = str(namespace.get("__name__"))
        module = sys.modules.get(name)
        is_imported = type(module) is ModuleType and vars(module) is namespace
        if is_imported and name != "__main__" and not is_ours(name):
            self.modules.add(name)

    def is_itself(self, value: Any) -> bool:
        """Whether this is the object that Python would see, and not a stand-in or a fresh copy."""
        return type(value) not in (Method, Refusal, TypeHint, Builtin, MethodType)

    def reason(self, value: Any) -> str:
        """Why a value of no known kind is not compiled."""
        name, home = describe(value), home_of(value)
        if type(value) is TypeHint:
            return "a type hint is not compiled as a value"
        if name == "functools._lru_cache_wrapper":
            return "a function under functools.cache or lru_cache keeps state between rows"
        if name == "pyspark.accumulators.Accumulator":
            return "an accumulator keeps state between rows"
        if is_standard(home) and (effect := effect_of(name)):
            return effect
        if is_class(value) and self.is_users(home):
            return f"making an instance of {name} is not compiled"
        base = next((kind for kind in type(value).__mro__[1:] if kind in DATA), None)
        if base:
            return f"{name} does not behave like a plain {base.__name__}: convert it to one first"
        if is_standard(home) or self.is_users(home) or is_partly_compiled(home):
            return f"{name} is not compiled"
        return f"{name} is from another library"

    def import_module(self, name: str, package: str | None, names: Iterable[str] | None) -> Any:
        """What an import statement puts on the stack."""
        if name.startswith("."):
            if not package:
                raise UnsupportedError(f"the relative import of {name} has no package")
            name = importlib.util.resolve_name(name, package)
        top = name.partition(".")[0]
        is_harmless = is_standard(top) and top not in _ACT_ON_IMPORT and "__main__" not in name
        if is_harmless or name in MODULES:
            try:
                __import__(name, fromlist=[n for n in names or () if n != "__main__"])
            except ImportError as error:
                raise UnsupportedError(f"importing {name} fails: {error}") from None
        if name not in sys.modules:
            raise UnsupportedError(
                f"{name} is imported inside the function: if it is your own, import it outside"
            )
        return sys.modules[name if names else top]

    def callable(self, value: Any) -> Any:
        """What a call of the value runs."""
        if type(value) is BuiltinFunctionType and type(value.__self__) in DATA[1:]:
            return Method(value.__self__, value.__name__)
        if not is_class(value) and self.is_users(str(type(value).__module__)):
            call = _in_classes(type(value), "__call__")
            if type(call) is FunctionType:
                return MethodType(call, value)
        return value

    def attribute(self, owner: Any, name: str) -> Const | None:
        """None if it is the compiler's to read."""
        if type(owner) in DATA:
            is_method = callable(getattr(type(owner), name, None))
            return Const(Method(owner, name)) if is_method else None
        if is_numpy_value(owner):
            return None
        if type(owner) is Refusal:
            return Const(owner)
        if issubclass(type(owner), ModuleType):
            found = self._of_module(owner, name)
        elif owner_name := library_name(owner):
            found = _of_library(owner, owner_name, name)
        elif is_class(owner):
            found = self._of_class(owner, name)
        else:
            found = self._of_instance(owner, name)
        if found is _ABSENT:
            title = owner.__name__ if type(owner) is ModuleType else describe(owner)
            raise UnsupportedError(f"the attribute {name} of {title} cannot be read ahead of time")
        return Const(found)

    def _of_module(self, module: ModuleType, name: str) -> Any:
        home, found = module.__name__, vars(module).get(name, _ABSENT)
        path = f"{home}.{name}"
        if type(found) is ModuleType:
            return found
        if self.is_users(home):
            self.note(vars(module))
            return found
        if not is_standard(home):
            is_known = type(found) is float or library_name(found)  # such as numpy.nan
            why = "is not compiled" if is_partly_compiled(home) else "is from another library"
            return found if is_known else Refusal(f"{path} {why}")
        if path in _SETTLED_NAMES:
            return found
        if effect := effect_of(path):
            return Refusal(effect)
        if found is _ABSENT or callable(found) or home in _SETTLED:
            return found
        return Refusal(f"{path} is not compiled")

    def _of_class(self, owner: type, name: str) -> Any:
        if not self.is_users(owner.__module__):
            return Refusal(self.reason(owner))
        if type(owner) is enum.EnumMeta and name in vars(owner)["_member_map_"]:
            return vars(owner)["_member_map_"][name]
        if _in_classes(type(owner), "__getattribute__") is not type.__getattribute__:
            return _ABSENT
        if _in_classes(type(owner), name) is not _ABSENT:
            return owner.__name__ if name == "__name__" else _ABSENT
        return self._member(owner, name, None)

    def _of_instance(self, owner: Any, name: str) -> Any:
        kind = type(owner)
        if name == "value" and _is_broadcast(kind):
            return owner.value
        if not self.has_plain_attributes(kind):
            return Refusal(self.reason(owner))
        if type(_in_classes(kind, "__getattribute__")) is FunctionType:
            return _ABSENT
        member = _in_classes(kind, name)
        if name in ("name", "value") and member is vars(enum.Enum)[name]:
            return vars(owner)[f"_{name}_"]
        is_overridden = _in_classes(type(member), "__set__") is not _ABSENT
        if not is_overridden and kind.__dictoffset__ and name in vars(owner):
            return vars(owner)[name]
        return self._member(kind, name, owner)

    def _member(self, kind: type, name: str, instance: Any) -> Any:
        """What Python's own descriptors would give."""
        for base in kind.__mro__:
            if self.is_users(base.__module__) and base.__module__ in sys.modules:
                self.note(vars(sys.modules[base.__module__]))
        member = _in_classes(kind, name)
        if type(member) in (FunctionType, staticmethod):
            return member.__get__(instance, kind)
        if type(member) is classmethod and type(member.__func__) is FunctionType:
            return MethodType(member.__func__, kind)
        if instance is not None:
            if type(member) is property and type(member.fget) is FunctionType:
                return Getter(MethodType(member.fget, instance))
            if type(member) is MemberDescriptorType or type(member).__name__ == "_tuplegetter":
                try:
                    return member.__get__(instance, kind)
                except AttributeError:
                    return _ABSENT
        return member if _in_classes(type(member), "__get__") is _ABSENT else _ABSENT


def _is_broadcast(kind: type) -> bool:
    return kind.__name__ == "Broadcast" and kind.__module__.startswith("pyspark.")


def _innermost(function: Any) -> Any:
    while type(function) in (functools.partial, MethodType):
        function = function.__func__ if type(function) is MethodType else function.func
    return function


def is_ours(module: str) -> bool:
    return f"{module}.".startswith(f"{__package__}.")


def _of_library(owner: Any, owner_name: str, name: str) -> Any:
    found = _ABSENT if type(owner) is Builtin else getattr(owner, name, _ABSENT)
    is_named = callable(found) or type(found) is datetime.timezone
    return Builtin(f"{owner_name}.{name}") if is_named else found


def _in_classes(kind: type, name: str) -> Any:
    return next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), _ABSENT)

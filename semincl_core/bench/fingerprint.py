"""A digest of an object that changes when its values or the code behind it change.

A pickle names a class without its code, so it misses an edit. A pickle by value holds the code, but
differs from one session to the next. So we describe classes and functions ourselves.
"""

import dis
import pickle
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from contextvars import ContextVar
from functools import cached_property
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from threading import Lock, RLock
from types import (
    CodeType,
    FunctionType,
    GeneratorType,
    GetSetDescriptorType,
    MappingProxyType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple

import numpy as np

_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))
_STATELESS = (type(Lock()), type(RLock()), GeneratorType, GetSetDescriptorType)
# Python fills these in by itself, and none of them changes what a class computes.
_BOOKKEEPING = {"_abc_impl", "__annotations__", "__doc__", "__firstlineno__", "__slotnames__"}


class Fingerprint(NamedTuple):
    digest: str
    sources: dict[str, str]  # a digest of the file of each editable module that the object uses


def fingerprint(value: object) -> Fingerprint:
    """An installed library is described by its version, and other code by all that it uses.

    Raises what pickling raises, if the object holds something that cannot be described.
    """
    digest = sha256()
    describer = _Describer(SimpleNamespace(write=digest.update), protocol=4)
    describer.fast = True  # Otherwise equal strings count as different unless they are one object.
    describer.dump(value)
    # Worker processes import a file as it is now, which may differ from what is in memory.
    describer.dump(sorted(describer.sources.items()))
    return Fingerprint(digest.hexdigest(), describer.sources)


class _Describer(pickle.Pickler):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.sources: dict[str, str] = {}
        self._seen: dict[object, int] = {}

    def persistent_id(self, value: Any) -> Any:
        """What to write in place of the value, or None to pickle it as usual."""
        match value:
            case type() | FunctionType() | ModuleType():
                return self._definition(value)
            case CodeType():
                flow = value.co_code, value.co_exceptiontable, value.co_flags, value.co_argcount
                return flow, value.co_consts, value.co_names, value.co_varnames
            case set() | frozenset():
                return "set", sorted(value, key=repr)
            case MappingProxyType():
                return dict(value)
            case ContextVar():
                return value.name
            case np.vectorize():  # It gains a cache when it is first called.
                return value.pyfunc, value.otypes, value.signature
            case property():
                return value.fget, value.fset
            case cached_property():
                return (value.func,)
        if isinstance(value, _STATELESS):
            return type(value).__name__
        # Static methods, class methods and cached functions.
        if callable(value) or isinstance(value, classmethod):
            with suppress(AttributeError):
                return type(value), getattr(value, "__self__", None), value.__wrapped__
        return None

    def _definition(self, value: type | FunctionType | ModuleType) -> Any:
        if value in self._seen:
            return self._seen[value]
        self._seen[value] = len(self._seen)
        module = value if isinstance(value, ModuleType) else sys.modules.get(value.__module__)
        name = getattr(value, "__qualname__", "")
        if module and _is_installed(module):
            if value is module or _find(module, name) is value:
                package = sys.modules.get(module.__name__.partition(".")[0])
                version = str(getattr(package, "__version__", "")) or _file_digest(module)
                return module.__name__, name, version
        elif module and module.__name__ != "__main__" and module.__name__ not in self.sources:
            self.sources[module.__name__] = _file_digest(module)
        if isinstance(value, ModuleType):
            return {key: each for key, each in vars(value).items() if not key.startswith("__")}
        if isinstance(value, type):
            own = sorted(item for item in vars(value).items() if item[0] not in _BOOKKEEPING)
            return name, value.__bases__, own
        closure = [cell.cell_contents for cell in value.__closure__ or ()]
        used = list(_used_by(value.__code__, value.__globals__))
        return value.__code__, value.__defaults__, value.__kwdefaults__, vars(value), closure, used


def _used_by(code: CodeType, namespace: dict[str, Any]) -> Iterator[object]:
    """The global values that this code reads, and the modules that it imports as it runs."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for at, step in enumerate(steps):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in namespace:
            yield namespace[step.argval]
        elif step.opname == "IMPORT_NAME":
            dots = "." * steps[at - 2].argval  # An import first loads its level, then its names.
            with suppress(ImportError):
                yield import_module(dots + step.argval, namespace.get("__package__"))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _used_by(constant, namespace)


def _is_installed(module: ModuleType) -> bool:
    if not (file := getattr(module, "__file__", None)):
        return module.__name__ in sys.builtin_module_names
    path = Path(file)
    in_packages = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return in_packages or path.is_relative_to(_STANDARD_LIBRARY)


def _find(owner: object, name: str) -> object:
    for part in name.split("."):
        owner = getattr(owner, part, None)
    return owner


def _file_digest(module: ModuleType) -> str:
    path = Path(getattr(module, "__file__", None) or "")
    return sha256(path.read_bytes()).hexdigest() if path.is_file() else ""

"""Keeping released import paths working. `aliases.toml` says where each one leads."""

import sys
import tomllib
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from importlib.resources import files
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

_TABLE = tomllib.loads(files("wargym").joinpath("aliases.toml").read_text("utf-8"))
ALIASES = {f"wargym.{old}": f"wargym.{new}" for old, new in _TABLE.items()}


def current_module(name: str) -> str:
    """Today's name of a module."""
    if name in ALIASES or "." not in name:
        return ALIASES.get(name, name)
    package, _, last = name.rpartition(".")
    return f"{current_module(package)}.{last}"


# The names that each of today's modules has lost.
_LOST: dict[str, dict[str, str]] = {}
for _old, _new in ALIASES.items():
    if ":" in _old:
        _module, _name = _old.split(":")
        _LOST.setdefault(current_module(_module), {})[_name] = _new


def _lost_name(module: str, name: str) -> Any:
    if name not in _LOST[module]:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    return resolve_name(_LOST[module][name])


class _Aliases(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if name.startswith("wargym.") and current_module(name) != name:
            return ModuleSpec(name, self)
        if name in _LOST and (spec := PathFinder.find_spec(name, path)):
            # Only the making of the module changes: it starts with a `__getattr__`.
            spec.loader.create_module = self._with_lost_names  # type: ignore[method-assign, union-attr]
            return spec
        return None

    def _with_lost_names(self, spec: ModuleSpec) -> ModuleType:
        module = ModuleType(spec.name)
        vars(module)["__getattr__"] = partial(_lost_name, spec.name)
        return module

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(current_module(module.__name__))


def install_aliases() -> None:
    sys.meta_path.insert(0, _Aliases())

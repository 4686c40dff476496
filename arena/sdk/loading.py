"""Finds the bot in a Python file."""

import datetime  # noqa: F401  # gRPC imports it late, when a bot's own file could stand in for it
import importlib.util
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from arena.sdk.packages import package_of

MAX_TABLES = 256
_UNNAMED_PACKAGE = "_bot"
"""A package is imported as this if its folder's name is lost, or is not free."""


class NoBotError(Exception):
    """NoBotError is raised for a file that runs, but holds no bot."""


class LoadedBot(NamedTuple):
    make: Callable[[], Any]
    """Gives the object that plays one table: a new instance of a class, or else the module."""
    max_tables: int
    play_many: Callable[[list[Any]], Any] | None = None
    """Decides for many tables in one call, in place of `play`."""


def load_bot(path: Path, top: Path | None = None) -> LoadedBot:
    """Return the bot in a file. `top` is the folder that holds all of its files, if known."""
    module = _import(path.resolve(), top)
    source = module if callable(getattr(module, "play", None)) else _bot_class(module, path)
    max_tables = getattr(source, "max_tables", getattr(module, "max_tables", MAX_TABLES))
    if not isinstance(max_tables, int) or max_tables < 1:
        raise NoBotError(f"max_tables must be a whole number from 1, not {max_tables!r}")
    make = source if isinstance(source, type) else lambda: module
    return LoadedBot(make, min(max_tables, MAX_TABLES), getattr(module, "play_many", None))


def _import(path: Path, top: Path | None) -> ModuleType:
    package = package_of(path, top) if path.suffix == ".py" else None
    if top:
        folders = [*(it for it in path.parents if it.is_relative_to(top)), top / "src"]
        sys.path += [str(it) for it in folders if it.is_dir()]
    if package:
        return _import_from(package, path, is_top=package == top)
    sys.path.insert(0, str(path.parent))
    spec = importlib.util.spec_from_file_location("bot", path)
    if spec is None:
        raise NoBotError(f"{path.name} is not a Python file")
    return _run(spec)


def _import_from(package: Path, path: Path, is_top: bool) -> ModuleType:
    """Import a file as a module of its package, whose other files then hide none of Python's."""
    name, first_file = package.name, package / "__init__.py"
    if not is_top:
        sys.path.insert(0, str(package.parent))
    found = None if is_top or not name.isidentifier() else importlib.util.find_spec(name)
    if found is None or str(package) not in (found.submodule_search_locations or ()):
        name = _UNNAMED_PACKAGE
        spec = importlib.util.spec_from_file_location(name, first_file)
        if spec is None or not first_file.is_file():
            spec = ModuleSpec(name, None)
        spec.submodule_search_locations = [str(package)]
        _run(spec)
    name = ".".join([name, *path.relative_to(package).with_suffix("").parts])
    name = name.removesuffix(".__init__")
    __import__(name)  # unlike import_module, it leaves no frame of its own in a traceback
    return sys.modules[name]


def _run(spec: ModuleSpec) -> ModuleType:
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    if spec.loader:
        spec.loader.exec_module(module)
    return module


def _bot_class(module: ModuleType, path: Path) -> type:
    classes = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type) and callable(getattr(value, "play", None))
    }
    if "Bot" in classes:
        return classes["Bot"]
    # Imported classes that play, such as the engine's Round, count only if the file has none.
    own = {kind for kind in classes.values() if kind.__module__ == module.__name__}
    found = own or {kind for kind in classes.values() if not kind.__module__.startswith("arena.")}
    leaves = [kind for kind in found if not any(kind in other.__mro__[1:] for other in found)]
    if len(leaves) == 1:
        return leaves[0]
    if not leaves:
        raise NoBotError(f"{path.name} has no play: add `def play(view):`, or a class with play")
    names = " and ".join(sorted(kind.__name__ for kind in leaves))
    raise NoBotError(f"{names} each have a play method: name the one that plays `Bot`")

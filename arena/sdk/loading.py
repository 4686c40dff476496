"""Finds the bot in a Python file."""

import datetime  # noqa: F401  # gRPC imports it late, when a bot's own file could stand in for it
import importlib.util
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

MAX_TABLES = 256


class NoBotError(Exception):
    """NoBotError is raised for a file that runs, but holds no bot."""


class LoadedBot(NamedTuple):
    make: Callable[[], Any]
    """Gives the object that plays one table: a new instance of a class, or else the module."""
    max_tables: int
    play_many: Callable[[list[Any]], Any] | None = None
    """Decides for many tables in one call, in place of `play`."""


def load_bot(path: Path) -> LoadedBot:
    module = _import(path)
    source = module if callable(getattr(module, "play", None)) else _bot_class(module, path)
    max_tables = getattr(source, "max_tables", getattr(module, "max_tables", MAX_TABLES))
    if not isinstance(max_tables, int) or max_tables < 1:
        raise NoBotError(f"max_tables must be a whole number from 1, not {max_tables!r}")
    make = source if isinstance(source, type) else lambda: module
    return LoadedBot(make, min(max_tables, MAX_TABLES), getattr(module, "play_many", None))


def _import(path: Path) -> ModuleType:
    sys.path.insert(0, str(path.resolve().parent))
    spec = importlib.util.spec_from_file_location("bot", path.resolve())
    if spec is None or spec.loader is None:
        raise NoBotError(f"{path} is not a Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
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

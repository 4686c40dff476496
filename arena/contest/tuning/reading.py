"""Checks the ranges to tune against the parameters in a Python bot's source."""

import ast
import warnings
from pathlib import Path
from typing import NamedTuple

from arena.contest.tuning.space import Range, Space
from arena.referee.manifest import read_manifest
from arena.text import did_you_mean


class NamesRead(NamedTuple):
    defaults: dict[str, object]
    """Each name has its default here, or None if that is not a plain constant."""
    is_complete: bool
    """The bot has no way to read any other."""


def warn_of_slips(space: Space, read: NamesRead) -> None:
    """Warn of a name that the bot never reads, and of whole numbers where it takes real ones."""
    for name, written in space.written.items():
        axis = space.axes.get(name)
        is_whole = isinstance(axis, Range) and not axis.is_real and written.count("..") == 1
        if read.is_complete and name not in read.defaults:
            hint = did_you_mean(name, read.defaults) or " Check its spelling."
            warnings.warn(f"{space.bot} never reads the parameter {name}.{hint}", stacklevel=1)
        elif is_whole and isinstance(read.defaults.get(name), float):
            warnings.warn(
                f"{name}={written} tries whole numbers only. For the numbers between them too,"
                f" write {name}={written.replace('..', '.0..')}.0",
                stacklevel=1,
            )


def names_read(folder: Path) -> NamesRead:
    """Return the names that the bot's files give to `parameter`."""
    defaults: dict[str, object] = {}
    is_complete = not read_manifest(folder).run
    for file in folder.rglob("*.py"):
        try:
            source = file.read_bytes()
            nodes = list(ast.walk(ast.parse(source))) if b"parameter" in source.lower() else []
        except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
            is_complete = False
            continue
        understood = set()
        for node in nodes:  # a call comes before its parts
            match node:
                case ast.Call(
                    ast.Name("parameter") | ast.Attribute(_, "parameter"),
                    [ast.Constant(str(name)), *rest],
                ):
                    constants = (it.value for it in rest if isinstance(it, ast.Constant))
                    defaults[name] = next(constants, None)
                    understood.add(node.func)
                case (
                    ast.Name("parameter")
                    | ast.Attribute(_, "parameter")
                    | ast.alias("parameter", str())
                    | ast.Constant("ARENA_PARAMETERS")
                ) if node not in understood:
                    is_complete = False
    return NamesRead(defaults, is_complete)

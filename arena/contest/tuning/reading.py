"""Finds the parameters that a Python bot reads, without running it."""

import ast
from pathlib import Path
from typing import NamedTuple

from arena.referee.manifest import read_manifest


class NamesRead(NamedTuple):
    names: set[str]
    is_complete: bool
    """The bot has no way to read any other."""


def names_read(folder: Path) -> NamesRead:
    """Return the names that the bot's files give to `parameter`."""
    names, is_complete = set(), not read_manifest(folder).run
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
                    [ast.Constant(str(name)), *_],
                ):
                    names.add(name)
                    understood.add(node.func)
                case (
                    ast.Name("parameter")
                    | ast.Attribute(_, "parameter")
                    | ast.alias("parameter", str())
                    | ast.Constant("ARENA_PARAMETERS")
                ) if node not in understood:
                    is_complete = False
    return NamesRead(names, is_complete)

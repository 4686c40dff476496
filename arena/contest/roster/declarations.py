"""Finds the rules that a bot says it plays. One that says nothing plays them all."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.contest.roster.entrants import Entrant, program_of
from arena.durak import Rules
from arena.errors import ArenaError
from arena.referee.building.damage import require_whole
from arena.referee.manifest import read_manifest
from arena.store.home import Home, files_of

_MAX_SOURCE_BYTES = 2**20


class LeftOutWarning(UserWarning):
    """A submitted bot is left out of a tournament, because it does not play its rules."""


def declared(folder: Path) -> list[Rules]:
    """Return the rules that `plays` lists, in bot.toml or else in the bot's Python file."""
    manifest = read_manifest(folder)
    spellings = manifest.plays or ([] if manifest.run else _in_source(folder / manifest.python))
    try:
        return [Rules.parse(spelling) for spelling in spellings]
    except ValueError as error:
        raise ArenaError(f"Its `plays` is wrong: {error}.") from None


def plays(folder: Path, rules: Rules) -> bool:
    """Return whether the bot plays these rules, whatever the length of a series."""
    listed = [replace(each, points_to_win=rules.points_to_win) for each in declared(folder)]
    return not listed or rules in listed


def require_declared(home: Home, entrants: Sequence[Entrant], rules: Rules) -> None:
    """Raise ArenaError if one of the entrants is damaged, or does not play these rules."""
    require_whole(program_of(entrant, files_of(home)) for entrant in entrants)
    for entrant in entrants:
        folder = files_of(home).folder(entrant.digest)
        if not plays(folder, rules):
            only = " and ".join(map(str, declared(folder)))
            raise ArenaError(f"{entrant.name} does not play {rules}: it declares only {only}.")


def _in_source(file: Path) -> list[str]:
    """Return the file's top-level `plays` if that is a list of texts, without running it."""
    try:
        source = file.read_bytes() if file.stat().st_size < _MAX_SOURCE_BYTES else b""
        statements = ast.parse(source).body if b"plays" in source else []
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    for statement in statements:
        match statement:
            case ast.Assign(
                [ast.Name("plays")], ast.List(items) | ast.Tuple(items)
            ) | ast.AnnAssign(ast.Name("plays"), _, ast.List(items) | ast.Tuple(items)):
                values = [getattr(item, "value", None) for item in items]
                texts = [value for value in values if isinstance(value, str)]
                return texts if texts == values else []
    return []

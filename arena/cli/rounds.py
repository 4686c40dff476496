"""Finds the round that a command names."""

from __future__ import annotations

from arena.cli.lazy import contest
from arena.cli.remote import login, routing
from arena.cli.show.terminal import note
from arena.errors import ArenaError
from arena.text import typed_path


def round_named(home: contest.Home, text: str, line: int) -> tuple[contest.StoredRound, bool]:
    """From a file, the home or else the contest's server; and whether it is the home's."""
    if text == "-" or typed_path(text).exists():
        return contest.read_round(text, line), False
    if ":" not in text:
        raise ArenaError(f"There is no file {text}, and a round's id looks like match-1:1:1.")
    try:
        return contest.find_round(home, text), True
    except ArenaError:
        if (current := login.saved()) is None:
            raise
    note(f"That round is not in this home. Using {current.url}.", "dim")
    return routing.connect(current).find_round(text), False

"""Words what an organiser should know about hand-ins, beside their results."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from arena.cli.show.hints import command
from arena.cli.show.terminal import note
from arena.text import counted

if TYPE_CHECKING:
    from arena.hosting.organiser.settling import Owned

_SHOWN_TWINS = 3


def remarks(owned: Owned) -> list[str]:
    twins, more = owned.identical_to[:_SHOWN_TWINS], len(owned.identical_to[_SHOWN_TWINS:])
    later = owned.displaces and Path(owned.displaces.download).name
    said = {
        "late": owned.hand_in.late,
        f"identical to {', '.join(twins)}{f' and {more} more' * bool(more)}": twins,
        "its entry has another hand-in here, and the one read last plays": owned.has_rival,
        f"it plays in place of the later hand-in from {later}": owned.displaces,
        "by name alone, it continues a bot that has no id: if that is a namesake's, submit the"
        " earlier download again": owned.took_over,
        f"not matched: {owned.hand_in.match.doubt}": owned.is_open,
        owned.hand_in.match.doubt: owned.logins,
    }
    return [words for words, holds in said.items() if holds and words]


def warn_of_open(found: Sequence[Owned]) -> None:
    """Warn of the hand-ins that are nobody's, and of those that only a name ties to someone."""
    if senders := {it.hand_in.sender for it in found if it.hand_in.match.is_by_name}:
        note(
            f"Warning: the class list matches {counted(len(senders), 'sender')} by name alone.\n"
            f"Check them: {command('contest', 'hand-ins', '--open')}\n"
            f"Accept them: {command('contest', 'assign', '--by-name')}",
            "yellow",
        )
    if senders := {it.hand_in.sender for it in found if it.is_open}:
        note(
            f"Warning: the class list has no match for {counted(len(senders), 'sender')} of"
            f" hand-ins, so nobody has the credit.\n"
            f"List them: {command('contest', 'hand-ins', '--open')}\n"
            f"Settle each: {command('contest', 'assign', min(senders), 'LOGIN')}",
            "yellow",
        )

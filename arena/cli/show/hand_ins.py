"""Words what an organiser should know about hand-ins, beside their results."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from arena.cli.show.hints import command
from arena.cli.show.terminal import note
from arena.text import counted

if TYPE_CHECKING:
    from arena.hosting.organiser.settling import Owned

_SHOWN_TWINS = 3


def remarks(owned: Owned) -> list[str]:
    twins, more = owned.identical_to[:_SHOWN_TWINS], len(owned.identical_to[_SHOWN_TWINS:])
    said = {
        "late": owned.hand_in.late,
        f"identical to {', '.join(twins)}{f' and {more} more' * bool(more)}": twins,
        "its entry has another hand-in here, and the one read last plays": owned.has_rival,
        f"not matched: {owned.hand_in.match.doubt}": owned.is_open,
        owned.hand_in.match.doubt: owned.logins,
    }
    return [words for words, holds in said.items() if holds and words]


def warn_of_open(found: Sequence[Owned]) -> None:
    if senders := {it.hand_in.sender for it in found if it.is_open}:
        note(
            f"Warning: the class list has no match for {counted(len(senders), 'sender')} of"
            f" hand-ins, so nobody has the credit.\n"
            f"List them: {command('contest', 'hand-ins', '--open')}\n"
            f"Settle each: {command('contest', 'assign', min(senders), 'LOGIN')}",
            "yellow",
        )

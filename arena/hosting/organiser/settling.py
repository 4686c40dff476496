"""Shows an organiser whose each hand-in is, and lets them settle what the class list does not."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sqlmodel import Session, col, select

from arena.contest.submission.hand_ins import HandIn, bots_by_digest, list_hand_ins, takeovers
from arena.contest.submission.holdings import stored_hand_ins
from arena.contest.submission.owners import sole_namesakes
from arena.errors import ArenaError
from arena.hosting.access import NotFoundError, Person, require_organiser
from arena.hosting.changes.questions import Consent, unattended
from arena.hosting.changes.recording import changing
from arena.hosting.identity.people import person_called
from arena.store.home import Home, database_of
from arena.store.hosting_tables import PersonRow
from arena.store.tables import HandInRow
from arena.text import counted


class Owned(NamedTuple):
    hand_in: HandIn
    logins: list[str]
    """These people get the credit for it."""
    identical_to: list[str]
    """These other bots have had the very same files."""
    is_open: bool
    """There is a class list, and neither it nor an organiser has said whose this is."""
    has_rival: bool
    """Another sender in the same download handed in other files for the same entry."""
    took_over: bool
    """By name alone, it became a version of a bot that was stored with no sender."""
    displaces: HandIn | None
    """It was read again, and now plays in place of this one from a later download."""

    @property
    def needs_settling(self) -> bool:
        """Tell whether it is nobody's, or only a name ties it to someone."""
        return self.is_open or self.hand_in.match.is_by_name

    def is_in(self, folder: str) -> bool:
        return Path(self.hand_in.download).is_relative_to(folder)


def hand_ins(home: Home, by: Person | None) -> list[Owned]:
    """Return every hand-in, the one read last at the end."""
    require_organiser(by)
    with database_of(home).reading() as session:
        return owned_hand_ins(session)


def owned_hand_ins(session: Session) -> list[Owned]:
    members: dict[int | None, list[str]] = defaultdict(list)
    for person in session.exec(select(PersonRow).where(col(PersonRow.entry_id).is_not(None))):
        members[person.entry_id].append(person.login)
    found, bots = list_hand_ins(session), bots_by_digest(session)
    beside: dict[tuple[str, str], list[HandIn]] = defaultdict(list)
    for it in found:
        beside[it.download, it.bot].append(it)
    accepted, taken = [it for it in found if it.version], takeovers(session, found)
    playing = {it.bot: it for it in accepted}
    newest = {it.bot: it for it in sorted(accepted, key=lambda it: it.id)}
    displaced = {
        it.id: newest[bot]
        for bot, it in playing.items()
        if it.download != newest[bot].download and it.digest != newest[bot].digest
    }
    return [
        Owned(
            hand_in=it,
            logins=members.get(it.match.entry_id, []),
            identical_to=[name for name in bots.get(it.digest or "", []) if name != it.bot],
            is_open=bool(members) and not it.match.by,
            has_rival=any(
                other.sender != it.sender and other.digest != it.digest
                for other in beside[it.download, it.bot]
            ),
            took_over=it.id in taken,
            displaces=displaced.get(it.id),
        )
        for it in found
    ]


def assign(
    home: Home, by: Person | None, which: str, login: str | None, consent: Consent = unattended
) -> None:
    """Say whose a hand-in is, or with no login that it is nobody's.

    That holds for all the hand-ins of its sender, those to come too.
    """
    with changing(home, by, consent) as change:
        rows = stored_hand_ins(change.session)
        sender = _sender_of(rows, which)
        person = None if login is None else person_called(change.session, login)
        if person and person.is_organiser:
            raise ArenaError(f"{person.login} is an organiser, and has no entry.")
        for other in change.session.exec(select(PersonRow)):
            kept = [each for each in other.senders if each != sender]
            other.senders = [*kept, sender] if other is person else kept
        for row in rows:
            if row.sender == sender:
                row.set_aside = person is None
        change.what = f"assigned the hand-ins of {sender} to {person.login if person else 'nobody'}"


def assign_by_name(home: Home, by: Person | None, consent: Consent = unattended) -> None:
    """Assign each hand-in known by name alone to the one person with it, if it has no rival."""
    with changing(home, by, consent) as change:
        sure = sole_namesakes(change.session, stored_hand_ins(change.session))
        if not sure:
            raise ArenaError("No hand-in is left whose name is only one person's and one sender's.")
        for sender, login in sure.items():
            person = person_called(change.session, login)
            person.senders = [*person.senders, sender]
        change.what = f"assigned the hand-ins of {counted(len(sure), 'sender')} by name"


def _sender_of(rows: Sequence[HandInRow], which: str) -> str:
    senders = {row.sender for row in rows if which in (row.sender, row.file_name)}
    if len(senders) != 1:
        raise NotFoundError(
            f"{which!r:.80} is {'more than one' if senders else 'no'} sender of a hand-in."
            " Name one as the column From of `arena contest hand-ins` does."
        )
    return senders.pop()

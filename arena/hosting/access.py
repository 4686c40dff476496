"""Says who is asking, and refuses what they may not do."""

from dataclasses import dataclass, fields

from sqlmodel import Session

from arena.contest.roster.console_log import CONSOLE_LOGIN
from arena.errors import ArenaError
from arena.store.hosting_tables import ActRow, PersonRow


@dataclass(frozen=True, kw_only=True)
class Person:
    id: int
    login: str
    name: str
    is_organiser: bool
    entry_id: int | None

    @classmethod
    def of(cls, row: PersonRow) -> "Person":
        return cls(**row.model_dump(include={field.name for field in fields(cls)}))


CONSOLE = Person(id=0, login=CONSOLE_LOGIN, name="The console", is_organiser=True, entry_id=None)
"""This person stands for whoever runs a command in the home itself."""


class NotSignedInError(ArenaError):
    """A NotSignedInError means that the asker must sign in first."""


class ForbiddenError(ArenaError):
    """A ForbiddenError means that the asker may not do this, or not now."""


class NotFoundError(ArenaError):
    """A NotFoundError means that the thing does not exist, or is hidden from the asker."""


class OverLimitError(ArenaError):
    """An OverLimitError means that too much was asked for, or too often. It may work later."""


def require_signed_in(person: Person | None) -> Person:
    if person is None:
        raise NotSignedInError("Sign in first.")
    return person


def require_organiser(person: Person | None) -> Person:
    if not (person := require_signed_in(person)).is_organiser:
        raise ForbiddenError("Only an organiser may do that.")
    return person


def own_entry_id(person: Person | None) -> int:
    if (entry_id := require_signed_in(person).entry_id) is None:
        raise ForbiddenError("Organisers have no entry. They add staff bots instead.")
    return entry_id


def require_owner_or_organiser(person: Person | None, entry_id: int | None) -> Person:
    person = require_signed_in(person)
    if not person.is_organiser and (entry_id is None or entry_id != person.entry_id):
        raise ForbiddenError("That is for the bot's owner and the organisers only.")
    return person


def log_act(session: Session, person: Person | None, what: str) -> None:
    """Log an organiser's act in the act's own transaction. Raise for anyone but an organiser."""
    session.add(ActRow(who=require_organiser(person).login, what=what))

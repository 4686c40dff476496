"""Lets people join by invitation, sign in and out, and change their passwords."""

import hashlib
import threading
import unicodedata
from dataclasses import dataclass
from functools import cache

import argon2
from sqlmodel import Session

from arena.errors import ArenaError
from arena.hosting.access import NotFoundError, NotSignedInError, Person, require_signed_in
from arena.hosting.contestant.entries import set_alias
from arena.hosting.identity import tokens
from arena.hosting.identity.people import Invitee, add_person, find_person
from arena.hosting.identity.tokens import Kind
from arena.store.home import Home, database_of
from arena.store.hosting_tables import EntryRow, PersonRow

PASSWORD_LENGTHS = range(10, 257)

_HASHER = argon2.PasswordHasher()
_HASHING = threading.Semaphore(2)  # each hash takes 64 MB


@dataclass(frozen=True, kw_only=True)
class Invitation:
    login: str | None
    """It is None for the open link, where a newcomer gives a login and a name."""
    name: str | None
    needs_alias: bool
    team: str | None = None
    is_reset: bool = False
    """It is true for someone who has had a password before."""


def invitation(home: Home, token: str) -> Invitation:
    with database_of(home).reading() as session:
        if (person := _invited(session, token)) is None:
            return Invitation(login=None, name=None, needs_alias=True)
        entry = session.get(EntryRow, person.entry_id) if person.entry_id else None
    return Invitation(
        login=person.login,
        name=person.name,
        needs_alias=bool(entry and not entry.alias),
        team=entry.team if entry else None,
        is_reset=person.password_hash is not None,
    )


def accept(
    home: Home, token: str, password: str, *, alias: str = "", login: str = "", name: str = ""
) -> str:
    """Set a password, use up a personal invitation, and return a session's token."""
    invitation(home, token)  # before the work of hashing
    password_hash = _hashed(password)
    with database_of(home).writing() as session:
        person = _invited(session, token) or add_person(session, Invitee(login=login, name=name))
        if person.entry_id and not (entry := session.get_one(EntryRow, person.entry_id)).alias:
            set_alias(session, entry, alias)
        return _set_password(session, person, password_hash)


def change_password(home: Home, by: Person | None, current: str, new: str) -> str:
    """End all of someone's sessions and logins, and return a new session's token.

    The caller limits how often it is tried.
    """
    person_id = require_signed_in(by).id
    with database_of(home).reading() as session:
        known = session.get_one(PersonRow, person_id).password_hash
    if known and _matches(known, current):
        password_hash = _hashed(new)
        with database_of(home).writing() as session:
            if (person := session.get_one(PersonRow, person_id)).password_hash == known:
                return _set_password(session, person, password_hash)
    raise ArenaError("That is not your current password. An organiser can reset it.")


def password_stamp(home: Home, login: str) -> str:
    """Return a secret that changes with a login's password, or nothing if it has no password.

    It cannot be used to sign in, nor to test guesses, since the salt is hashed into it.
    """
    with database_of(home).reading() as session:
        person = find_person(session, login)
    known = person and person.password_hash
    return hashlib.sha256(known.encode()).hexdigest() if known else ""


def sign_in(home: Home, login: str, password: str, kind: Kind = Kind.SESSION) -> str:
    """Return a new token, or raise `NotSignedInError`. The caller limits how often it is tried."""
    with database_of(home).reading() as session:
        person = find_person(session, login)
    known = person.password_hash if person else None
    # An unknown login takes as long as a wrong password, so that time does not tell them apart.
    if _matches(known or _decoy(), password) and person and known:
        with database_of(home).writing() as session:
            if session.get_one(PersonRow, person.id).password_hash == known:
                return tokens.issue(session, kind, person.id)
    raise NotSignedInError("That login and password do not match. An organiser can reset yours.")


def sign_out(home: Home, token: str) -> None:
    with database_of(home).writing() as session:
        if row := tokens.find(session, token, Kind.SESSION, Kind.COMMAND_LINE):
            session.delete(row)


def person_with(home: Home, token: str, kind: Kind) -> Person | None:
    with database_of(home).reading() as session:
        row = tokens.find(session, token, kind)
        return Person.of(session.get_one(PersonRow, row.person_id)) if row else None


def _invited(session: Session, token: str) -> PersonRow | None:
    """Return the person whom the token invites, or None if it is the open link's."""
    row = tokens.find(session, token, Kind.INVITATION, Kind.OPEN_INVITATION)
    if row is None:
        raise NotFoundError(
            "This link is used up or too old. Sign in, or ask an organiser for another."
        )
    return session.get_one(PersonRow, row.person_id) if row.person_id else None


def _set_password(session: Session, person: PersonRow, password_hash: str) -> str:
    """Return the token of a new session, which is the only token of theirs that works."""
    person.password_hash = password_hash
    tokens.cancel_all(session, person.id)
    return tokens.issue(session, Kind.SESSION, person.id)


def _hashed(password: str) -> str:
    if len(password) not in PASSWORD_LENGTHS:
        raise ArenaError(
            f"A password has {PASSWORD_LENGTHS[0]} to {PASSWORD_LENGTHS[-1]} characters."
        )
    with _HASHING:
        return _HASHER.hash(_as_bytes(password))


def _matches(password_hash: str, password: str) -> bool:
    with _HASHING:
        try:
            return _HASHER.verify(password_hash, _as_bytes(password[:1024]))
        except argon2.exceptions.VerificationError:
            return False


def _as_bytes(password: str) -> bytes:
    """Encode a password the same whichever way a keyboard composes its accents."""
    return unicodedata.normalize("NFC", password).encode(errors="replace")


@cache
def _decoy() -> str:
    return _HASHER.hash("nobody's")

"""The organiser's list of people: inviting them, and resetting or revoking their access."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import Session, col, func, select

from arena.contest.hosting import tokens
from arena.contest.hosting.access import CONSOLE, NotFoundError, Person, log_act, organiser
from arena.contest.hosting.tokens import Kind
from arena.contest.names import key_of
from arena.errors import ArenaError
from arena.store.home import Home, database_of
from arena.store.hosting_tables import EntryRow, PersonRow

MAX_PEOPLE = 5000
MAX_CHARACTERS = 200
FIRST_ORGANISER = "organiser"


@dataclass(frozen=True, kw_only=True)
class Invitee:
    login: str
    name: str = ""
    team: str = ""
    """Those with the same team share one entry."""
    is_organiser: bool = False


@dataclass(frozen=True, kw_only=True)
class Invited:
    login: str
    name: str
    token: str | None
    """For their link. None if they have already joined, or are revoked."""


@dataclass(frozen=True, kw_only=True)
class Listed:
    person: Person
    state: str
    """`invited`, `joined` or `revoked`."""
    team: str | None
    alias: str | None
    extension: float | None


def invite(home: Home, by: Person | None, invitees: Sequence[Invitee]) -> list[Invited]:
    """All or none. Someone who is already invited gets another link, and keeps the old."""
    invited = []
    with database_of(home).writing() as session:
        organiser(by)
        for invitee in invitees:
            person = _find(session, invitee.login) or add_person(session, invitee)
            token = None
            if not person.password_hash and not person.revoked:
                token = tokens.issue(session, Kind.INVITATION, person.id)
                log_act(
                    session, by, f"invited {person.login}{' as an organiser' * person.is_organiser}"
                )
            invited.append(Invited(login=person.login, name=person.name, token=token))
    return invited


def first_invitation(home: Home) -> str | None:
    """While no organiser can sign in, an invitation for one. There is no default password."""
    query = select(PersonRow).where(col(PersonRow.is_organiser), col(PersonRow.password_hash) != "")
    with database_of(home).reading() as session:
        if session.exec(query).first():
            return None
    invite(home, CONSOLE, [Invitee(login=FIRST_ORGANISER, name="Organiser", is_organiser=True)])
    return reset(home, CONSOLE, FIRST_ORGANISER)


def set_open_invitation(home: Home, by: Person | None, is_open: bool) -> str | None:
    """Cancel the link by which anyone may join, and if `is_open` make a new one."""
    with database_of(home).writing() as session:
        log_act(
            session, by, "made a link for anyone to join" if is_open else "cancelled the open link"
        )
        tokens.cancel_all(session, None)
        return tokens.issue(session, Kind.OPEN_INVITATION, None) if is_open else None


def reset(home: Home, by: Person | None, login: str) -> str:
    """Sign someone out everywhere, forget their password, and return a new invitation."""
    with database_of(home).writing() as session:
        person = _shut_out(session, by, login, "reset the access of")
        person.revoked = False
        return tokens.issue(session, Kind.INVITATION, person.id)


def revoke(home: Home, by: Person | None, login: str) -> None:
    """Their entry plays on. `reset` lets them in again."""
    if organiser(by).login == login_key(login):
        raise ArenaError("You cannot revoke your own access. Ask another organiser.")
    with database_of(home).writing() as session:
        _shut_out(session, by, login, "revoked the access of").revoked = True


def people(home: Home, by: Person | None) -> list[Listed]:
    """In the order in which they were invited."""
    organiser(by)
    query = select(PersonRow, EntryRow).outerjoin(EntryRow).order_by(col(PersonRow.id))
    with database_of(home).reading() as session:
        return [
            Listed(
                person=Person.of(row),
                state="revoked" if row.revoked else "joined" if row.password_hash else "invited",
                team=entry.team if entry else None,
                alias=entry.alias if entry else None,
                extension=entry.extension if entry else None,
            )
            for row, entry in session.exec(query)
        ]


def person_called(session: Session, login: str) -> PersonRow:
    person = _find(session, login)
    if person is None:
        raise NotFoundError(f"Nobody has the login {login!r:.80}.")
    return person


def add_person(session: Session, invitee: Invitee) -> PersonRow:
    login, name, team = (
        login_key(invitee.login),
        *(" ".join(it.split()) for it in (invitee.name, invitee.team)),
    )
    if not login or any(
        len(it) > MAX_CHARACTERS or not it.isprintable() for it in (login, name, team)
    ):
        raise ArenaError(
            f"{invitee.login!r:.80}: a login is needed, and it, the name and the team are each one"
            f" line of up to {MAX_CHARACTERS} characters."
        )
    if login == CONSOLE.login or _find(session, login):
        raise ArenaError(
            f"The login {login} is taken. If it is yours, sign in or ask an organiser."
        )
    if session.exec(select(func.count(col(PersonRow.id)))).one() >= MAX_PEOPLE:
        raise ArenaError(f"A contest holds {MAX_PEOPLE:,} people.")
    entry_id = None if invitee.is_organiser else _entry_of(session, team).id
    person = PersonRow(
        login=login, name=name or login, is_organiser=invitee.is_organiser, entry_id=entry_id
    )
    session.add(person)
    session.flush()
    return person


def login_key(login: str) -> str:
    return key_of(login).replace("\0", "")


def _find(session: Session, login: str) -> PersonRow | None:
    return session.exec(select(PersonRow).where(PersonRow.login == login_key(login))).first()


def _entry_of(session: Session, team: str) -> EntryRow:
    teams = session.exec(select(EntryRow).where(col(EntryRow.team) != "")) if team else ()
    entry = next((each for each in teams if key_of(each.team or "") == key_of(team)), None)
    entry = entry or EntryRow(team=team or None)
    session.add(entry)
    session.flush()
    return entry


def _shut_out(session: Session, by: Person | None, login: str, act: str) -> PersonRow:
    log_act(session, by, f"{act} {login_key(login)}")
    person = person_called(session, login)
    person.password_hash = None
    tokens.cancel_all(session, person.id)
    return person

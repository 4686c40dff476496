"""Keeps the organiser's list of people: invites them, and resets or revokes their access."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import Session, col, func, select

from arena.errors import ArenaError
from arena.hosting.access import CONSOLE, NotFoundError, Person, log_act, require_organiser
from arena.hosting.identity import tokens
from arena.hosting.identity.tokens import Kind
from arena.names import key_of
from arena.store.home import Home, database_of
from arena.store.hosting_tables import EntryRow, PersonRow, UploadRow
from arena.store.tables import MAX_INTEGER
from arena.user_files.spreadsheet import as_csv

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
    team: str | None
    token: str | None
    """The token goes into their link. It is None if they have joined, or are revoked."""


@dataclass(frozen=True, kw_only=True)
class Listed:
    person: Person
    state: str
    """The state is `invited`, `joined` or `revoked`."""
    team: str | None
    alias: str | None
    extension: float | None


def invite(home: Home, by: Person | None, invitees: Sequence[Invitee]) -> list[Invited]:
    """Invite all of these people or none. Someone invited before gets a further link."""
    invited = []
    with database_of(home).writing() as session:
        require_organiser(by)
        for invitee in invitees:
            if person := find_person(session, invitee.login):
                _update(session, by, person, invitee)
            else:
                person = add_person(session, invitee)
            token = None
            if not person.password_hash and not person.revoked:
                token = tokens.issue(session, Kind.INVITATION, person.id)
                role = " as an organiser" if person.is_organiser else ""
                log_act(session, by, f"invited {person.login}{role}")
            team = session.get_one(EntryRow, person.entry_id).team if person.entry_id else None
            invited.append(Invited(login=person.login, name=person.name, team=team, token=token))
    return invited


def first_invitation(home: Home) -> str | None:
    """Return a token that invites the first organiser, or None if an organiser can sign in."""
    query = select(PersonRow).where(col(PersonRow.is_organiser), col(PersonRow.password_hash) != "")
    with database_of(home).reading() as session:
        if session.exec(query).first():
            return None
    with database_of(home).writing() as session:
        first = Invitee(login=FIRST_ORGANISER, name="Organiser", is_organiser=True)
        person = find_person(session, first.login) or add_person(session, first)
        person.revoked = False
        tokens.cancel_all(session, person.id)  # an earlier start's link may lie in a log
        log_act(session, CONSOLE, f"invited {person.login} as an organiser")
        return tokens.issue(session, Kind.INVITATION, person.id)


def links_csv(invited: Sequence[Invited], site: str) -> str:
    """Return the links as CSV for a mail merge. `site` is where people reach the server."""
    rows = ([it.login, it.name, it.team, it.token and link(site, it.token)] for it in invited)
    return as_csv([["login", "name", "team", "link"], *rows])


def link(site: str, token: str) -> str:
    return f"{site.rstrip('/')}/join/{token}"


def has_open_invitation(home: Home, by: Person | None) -> bool:
    require_organiser(by)
    with database_of(home).reading() as session:
        return tokens.any_of(session, Kind.OPEN_INVITATION)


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
    """Shut someone out until `reset` lets them in again. Their entry plays on."""
    if require_organiser(by).login == login_key(login):
        raise ArenaError("You cannot revoke your own access. Ask another organiser.")
    with database_of(home).writing() as session:
        _shut_out(session, by, login, "revoked the access of").revoked = True


def people(home: Home, by: Person | None) -> list[Listed]:
    """Return everyone, in the order in which they were invited."""
    require_organiser(by)
    query = select(PersonRow, EntryRow).outerjoin(EntryRow).order_by(col(PersonRow.id))
    with database_of(home).reading() as session:
        return [_listed(row, entry) for row, entry in session.exec(query)]


def listed(home: Home, by: Person | None, person_id: int) -> Listed:
    require_organiser(by)
    with database_of(home).reading() as session:
        row = session.get(PersonRow, person_id) if 0 < person_id <= MAX_INTEGER else None
        if row is None:
            raise NotFoundError("There is no such person.")
        return _listed(row, session.get(EntryRow, row.entry_id) if row.entry_id else None)


def person_called(session: Session, login: str) -> PersonRow:
    person = find_person(session, login)
    if person is None:
        raise NotFoundError(f"Nobody has the login {login!r:.80}.")
    return person


def add_person(session: Session, invitee: Invitee) -> PersonRow:
    login, name, team = _checked(invitee)
    is_reserved = login == CONSOLE.login or (login == FIRST_ORGANISER and not invitee.is_organiser)
    if is_reserved or find_person(session, login):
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


def _listed(row: PersonRow, entry: EntryRow | None) -> Listed:
    return Listed(
        person=Person.of(row),
        state="revoked" if row.revoked else "joined" if row.password_hash else "invited",
        team=entry.team if entry else None,
        alias=entry.alias if entry else None,
        extension=entry.extension if entry else None,
    )


def _checked(invitee: Invitee) -> tuple[str, str, str]:
    """Return the login, the name and the team as they are stored, or raise `ArenaError`."""
    name, team = (" ".join(text.split()) for text in (invitee.name, invitee.team))
    texts = login_key(invitee.login), name, team
    if not texts[0]:
        raise ArenaError("A login is needed, such as an email address or a student number.")
    if any(len(text) > MAX_CHARACTERS or not text.isprintable() for text in texts):
        raise ArenaError(
            f"{invitee.login!r:.80}: a login, a name and a team are each one line of up to"
            f" {MAX_CHARACTERS} characters."
        )
    return texts


def _update(session: Session, by: Person | None, person: PersonRow, invitee: Invitee) -> None:
    """Correct a person's name and team from a new list. What it leaves empty stays as it is."""
    _, name, team = _checked(invitee)
    if person.is_organiser != invitee.is_organiser:
        role = "an organiser" if person.is_organiser else "a contestant"
        raise ArenaError(f"{person.login} is already {role}. Use another login.")
    if name and name != person.name:
        log_act(session, by, f"changed the name of {person.login} to {name}")
        person.name = name
    entry = session.get(EntryRow, person.entry_id) if person.entry_id else None
    if entry and team and key_of(team) != key_of(entry.team or ""):
        if session.exec(select(UploadRow.id).where(UploadRow.entry_id == entry.id)).first():
            raise ArenaError(f"{person.login} cannot move to {team}: their entry has uploads.")
        log_act(session, by, f"moved {person.login} to the team {team}")
        joined = _entry_of(session, team)
        person.entry_id = joined.id
        if person.password_hash and not joined.alias:
            _hand_over_alias(session, person, entry, joined)


def _hand_over_alias(session: Session, person: PersonRow, old: EntryRow, new: EntryRow) -> None:
    """Move a lone member's alias to their new team, since only joining asks for an alias."""
    if session.exec(select(PersonRow.id).where(PersonRow.entry_id == old.id)).first():
        raise ArenaError(f"{person.login} can move to {new.team} once one of that team has joined.")
    alias, key, old.alias, old.key = old.alias, old.key, None, None
    session.flush()
    new.alias, new.key = alias, key


def find_person(session: Session, login: str) -> PersonRow | None:
    return session.exec(select(PersonRow).where(PersonRow.login == login_key(login))).first()


def _entry_of(session: Session, team: str) -> EntryRow:
    query = select(EntryRow).where(EntryRow.team_key == key_of(team))
    entry = session.exec(query).first() if team else None
    entry = entry or EntryRow(team=team or None, team_key=key_of(team) or None)
    session.add(entry)
    session.flush()
    return entry


def _shut_out(session: Session, by: Person | None, login: str, act: str) -> PersonRow:
    log_act(session, by, f"{act} {login_key(login)}")
    person = person_called(session, login)
    person.password_hash = None
    tokens.cancel_all(session, person.id)
    return person

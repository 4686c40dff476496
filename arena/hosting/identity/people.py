"""Keeps the organiser's list of people: invites, corrects, resets, revokes and removes them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sqlmodel import Session, col, select

from arena.errors import ArenaError
from arena.hosting.access import CONSOLE, NotFoundError, Person, log_act, require_organiser
from arena.hosting.changes.questions import Consent, Weight, unattended
from arena.hosting.changes.recording import Change, changing
from arena.hosting.changes.state import State
from arena.hosting.identity import platform_ids, teams, tokens
from arena.hosting.identity.doubts import remark_on_doubts
from arena.hosting.identity.tokens import Kind
from arena.names import key_of
from arena.store.home import Home, database_of
from arena.store.hosting_tables import EntryRow, PersonRow
from arena.store.tables import MAX_INTEGER
from arena.text import counted
from arena.user_files.spreadsheet import as_csv

MAX_PEOPLE = 5000
MAX_CHARACTERS = 200
FIRST_ORGANISER = "organiser"


@dataclass(frozen=True, kw_only=True)
class Invitee:
    login: str
    name: str = ""
    team: str = ""
    """Those with the same team share one entry. `-` means none, and empty changes nothing."""
    is_organiser: bool = False
    ids: dict[str, str] = field(default_factory=dict)
    """These are the ids by which a course platform knows them."""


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


def invite(
    home: Home,
    by: Person | None,
    invitees: Sequence[Invitee],
    consent: Consent = unattended,
    notes: Sequence[str] = (),
) -> list[Invited]:
    """Invite or correct all of these people, or none. Whoever has not joined gets a new link.

    The `notes` say how the list was read, and go into the question and the log.
    """
    with changing(home, by, consent) as change:
        session, whom = change.session, [_checked(each) for each in invitees]
        known = platform_ids.known_logins(session, [(it.login, it.ids) for it in whom])
        whom = [replace(it, login=known.get(it.login, it.login)) for it in whom]
        everyone = {row.login: row for row in session.exec(select(PersonRow))}
        rows = [_found_or_added(session, everyone, each) for each in whom]
        session.flush()
        wanted = {
            row.id: each.team or teams.NO_TEAM
            for row, each in zip(rows, whom, strict=True)
            if not row.is_organiser and (each.team or row.entry_id is None)
        }
        teams.place(session, wanted)
        invited = _with_links(session, rows)
        links = sum(it.token is not None for it in invited)
        change.what = f"{'invited' if links else 'updated'} {_in_short(rows)}"
        for note in notes:
            change.remark(note, Weight.PLAIN)
        contestants = [it for it in whom if not it.is_organiser]
        names = {it.login: it.name for it in contestants}
        remark_on_doubts(change, names, {it.login: it.team for it in contestants})
        if len(rows) > 1:
            made = f"This makes {counted(links, 'new link')}, for those who have not joined."
            change.remark(made, Weight.PLAIN)
    return invited


def correct_login(
    home: Home, by: Person | None, login: str, new_login: str, consent: Consent = unattended
) -> Invited:
    """Give someone another login, and a new link if they have not joined. They keep all else.

    A double that a corrected list has added under that login is removed, if it is unused.
    """
    with changing(home, by, consent) as change:
        session, new = change.session, _checked(Invitee(login=new_login)).login
        person, double = person_called(session, login), find_person(session, new)
        old, change.what = person.login, f"corrected the login {person.login} to {new}"
        if double is person:
            raise ArenaError(f"The login is {new} already.")
        if _is_reserved(new, person.is_organiser) or (double and double.is_organiser):
            raise ArenaError(f"The login {new} is taken.")
        if double:
            has_work = double.entry_id in change.before.with_work - {person.entry_id}
            if double.password_hash or has_work:
                raise ArenaError(
                    f"{new} is someone who has joined or has work. If they are {old} too, remove"
                    " the one whose work is not to count."
                )
            double.entry_id, double.login = None, f"\t{old}"
            session.flush()  # they swap their logins, which are unique
        person.login, person.ids = new, platform_ids.with_login_corrected(person.ids, old, new)
        session.flush()
        if double:
            double.login = old
        end_lost_access(change, by)
        return _with_links(session, [person])[0]


def remove(
    home: Home, by: Person | None, logins: Sequence[str], consent: Consent = unattended
) -> None:
    """Take contestants off the list and out of the grades. Their entries' work is kept."""
    with changing(home, by, consent) as change:
        rows = [person_called(change.session, login) for login in logins]
        change.what = f"removed {_in_short(rows)}"
        for row in rows:
            if row.is_organiser:
                raise ArenaError(f"{row.login} is an organiser. Revoke their access instead.")
            if row.entry_id and not change.before.entries[row.entry_id].team:
                row.own_entry_id = row.entry_id
            row.entry_id = None
        end_lost_access(change, by)


def end_lost_access(change: Change, by: Person | None) -> None:
    """Shut out whom the change has removed or revoked, and end the links of changed logins."""
    for now in State(change.session).people.values():
        if (was := change.before.people[now.id]) == now:
            continue
        person = change.session.get_one(PersonRow, now.id)
        if person.revoked or _is_removed(person):
            if person.id == require_organiser(by).id:
                raise ArenaError("You cannot revoke your own access. Ask another organiser.")
            _shut_out(change.session, person)
        elif was.login != now.login and not person.password_hash:
            tokens.cancel_all(change.session, person.id)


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


def reset(home: Home, by: Person | None, login: str, consent: Consent = unattended) -> str:
    """Sign someone out everywhere, forget their password, and return a new invitation."""
    with changing(home, by, consent) as change:
        person = person_called(change.session, login)
        change.what, person.revoked = f"reset the access of {person.login}", False
        change.remark(f"The password and the links that {person.login} has now stop working.")
        _shut_out(change.session, person)
        return tokens.issue(change.session, Kind.INVITATION, person.id)


def revoke(home: Home, by: Person | None, login: str, consent: Consent = unattended) -> None:
    """Shut someone out, with no credit, until `reset` lets them in again. Their entry plays on."""
    with changing(home, by, consent) as change:
        person = person_called(change.session, login)
        change.what, person.revoked = f"revoked the access of {person.login}", True
        end_lost_access(change, by)


def people(home: Home, by: Person | None) -> list[Listed]:
    """Return everyone, in the order in which they were invited."""
    require_organiser(by)
    query = select(PersonRow, EntryRow).outerjoin(EntryRow).order_by(col(PersonRow.id))
    with database_of(home).reading() as session:
        return [_listed(row, entry) for row, entry in session.exec(query) if not _is_removed(row)]


def listed(home: Home, by: Person | None, person_id: int) -> Listed:
    require_organiser(by)
    with database_of(home).reading() as session:
        row = session.get(PersonRow, person_id) if 0 < person_id <= MAX_INTEGER else None
        if row is None or _is_removed(row):
            raise NotFoundError("There is no such person.")
        return _listed(row, session.get(EntryRow, row.entry_id) if row.entry_id else None)


def person_called(session: Session, login: str) -> PersonRow:
    person = find_person(session, login)
    if person is None or _is_removed(person):
        raise NotFoundError(f"Nobody has the login {login!r:.80}.")
    return person


def add_person(session: Session, invitee: Invitee) -> PersonRow:
    """Add someone whose login is free: an organiser, or a contestant with an entry of their own."""
    everyone = {row.login: row for row in session.exec(select(PersonRow))}
    person = _new_person(session, everyone, _checked(invitee))
    session.flush()
    if not person.is_organiser:
        teams.place(session, {person.id: teams.NO_TEAM})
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


def _checked(invitee: Invitee) -> Invitee:
    """Return the invitee with the login, name and team as they are stored, or raise."""
    name, team = (" ".join(text.split()) for text in (invitee.name, invitee.team))
    texts = login_key(invitee.login), name, team
    if not texts[0]:
        raise ArenaError("A login is needed, such as an email address or a student number.")
    if any(len(text) > MAX_CHARACTERS or not text.isprintable() for text in texts):
        raise ArenaError(
            f"{invitee.login!r:.80}: a login, a name and a team are each one line of up to"
            f" {MAX_CHARACTERS} characters."
        )
    return replace(invitee, login=texts[0], name=name, team=team)


def _found_or_added(
    session: Session, everyone: dict[str, PersonRow], invitee: Invitee
) -> PersonRow:
    person = everyone.get(invitee.login) or _new_person(session, everyone, invitee)
    if person.is_organiser != invitee.is_organiser:
        role = "an organiser" if person.is_organiser else "a contestant"
        raise ArenaError(f"{person.login} is already {role}. Use another login.")
    person.name = invitee.name or person.name
    person.ids = platform_ids.merged(person.ids, invitee.ids)
    return person


def _new_person(session: Session, everyone: dict[str, PersonRow], invitee: Invitee) -> PersonRow:
    login, is_organiser = invitee.login, invitee.is_organiser
    if _is_reserved(login, is_organiser) or login in everyone:
        raise ArenaError(
            f"The login {login} is taken. If it is yours, sign in or ask an organiser."
        )
    if len(everyone) >= MAX_PEOPLE:
        raise ArenaError(f"A contest holds {MAX_PEOPLE:,} people, with those who were removed.")
    name = invitee.name or login
    person = PersonRow(login=login, name=name, is_organiser=is_organiser, entry_id=None)
    session.add(everyone.setdefault(login, person))
    return person


def _with_links(session: Session, rows: Sequence[PersonRow]) -> list[Invited]:
    waiting = [it.id for it in rows if not it.password_hash and not it.revoked]
    made = tokens.issue_each(session, Kind.INVITATION, waiting)
    names: dict[int | None, str | None] = dict(
        session.exec(select(EntryRow.id, EntryRow.team)).all()
    )
    return [
        Invited(login=it.login, name=it.name, team=names.get(it.entry_id), token=made.get(it.id))
        for it in rows
    ]


def find_person(session: Session, login: str) -> PersonRow | None:
    return session.exec(select(PersonRow).where(PersonRow.login == login_key(login))).first()


def _in_short(rows: Sequence[PersonRow]) -> str:
    return rows[0].login if len(rows) == 1 else f"{len(rows):,} people"


def _is_reserved(login: str, for_organiser: bool) -> bool:
    return login == CONSOLE.login or (login == FIRST_ORGANISER and not for_organiser)


def _is_removed(person: PersonRow) -> bool:
    return not person.is_organiser and person.entry_id is None


def _shut_out(session: Session, person: PersonRow) -> None:
    if person.password_hash:
        person.password_hash = ""  # not None, which would say that they never had one
    tokens.cancel_all(session, person.id)

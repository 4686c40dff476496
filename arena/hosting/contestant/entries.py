"""Gives a contestant's or team's entry: its alias, its versions and their sources."""

import shutil
import stat
import time
from dataclasses import dataclass
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from sqlmodel import Session, col, select

from arena.contest.roster.submitted import find_bot
from arena.contest.shipped import SAMPLES
from arena.contest.submission.holdings import is_reserved
from arena.errors import ArenaError
from arena.hosting import access
from arena.hosting.access import ForbiddenError, NotFoundError, Person
from arena.names import checked_name, key_of
from arena.referee.building.damage import require_whole
from arena.referee.job import Program
from arena.store.files import files_in
from arena.store.home import Home, database_of, files_of
from arena.store.hosting_tables import ContestRow, EntryRow, PersonRow, UploadRow
from arena.store.tables import VersionRow


@dataclass(frozen=True, kw_only=True)
class Version:
    number: int
    digest: str
    submitted_at: float
    """This is when its upload was received."""


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: int
    alias: str | None
    members: list[str]
    versions: list[Version]
    """The latest comes first."""
    deadline: float | None
    """It includes any extension, unless entries are frozen."""
    closed_because: str | None
    """This says why the entry can no longer be changed, if that is so."""


def own_entry(home: Home, person: Person | None) -> Entry:
    with database_of(home).reading() as session:
        return describe(session, session.get_one(EntryRow, access.own_entry_id(person)))


def choose_final(home: Home, person: Person | None, version: int | None) -> None:
    """Choose the version for the final. With None, it takes whichever is current then."""
    with database_of(home).writing() as session:
        row = session.get_one(EntryRow, access.own_entry_id(person))
        entry = describe(session, row)
        if entry.closed_because:
            raise ForbiddenError(entry.closed_because)
        if version is not None and version not in [each.number for each in entry.versions]:
            raise ArenaError(f"Your entry has no version {version}.")
        row.final_version = version


def choose_alias(home: Home, person: Person | None, alias: str) -> None:
    """Name an entry that has no alias, as after its member was moved out of a team."""
    with database_of(home).writing() as session:
        row = session.get_one(EntryRow, access.own_entry_id(person))
        if row.alias:
            raise ArenaError(f"Your entry is called {row.alias} already.")
        set_alias(session, row, alias)


def require_owner(home: Home, person: Person | None, bot: str) -> None:
    """Raise unless the person owns `bot`, a name or a `name@version`, or is an organiser."""
    access.require_signed_in(person)
    with database_of(home).reading() as session:
        entry = entry_called(session, bot.partition("@")[0])
    access.require_owner_or_organiser(person, entry.id if entry else None)


def describe(session: Session, row: EntryRow, at: float | None = None) -> Entry:
    """Return the entry as it stands at the time `at`, by default now."""
    contest = ContestRow.read(session)
    bot = find_bot(session, row.alias) if row.alias else None
    extension = None if contest.frozen else row.extension
    deadline = contest.deadline and max(contest.deadline, extension or 0)
    closed_because = None
    if bot and bot.disqualified:
        closed_because = "This entry is disqualified."
    elif contest.frozen:
        closed_because = "Entries are frozen" + (
            ", which ends extensions." if row.extension else "."
        )
    elif deadline and (at or time.time()) > deadline:
        closed_because = "The deadline has passed."
    members = select(PersonRow.name).where(PersonRow.entry_id == row.id)
    return Entry(
        id=row.id,
        alias=row.alias,
        members=list(session.exec(members.order_by(col(PersonRow.id)))),
        versions=versions_of(session, row.alias) if row.alias else [],
        deadline=deadline,
        closed_because=closed_because,
    )


def versions_of(session: Session, name: str) -> list[Version]:
    bot = find_bot(session, name)
    query = select(VersionRow).where(VersionRow.bot_id == (bot.id if bot else None))
    return [
        Version(number=row.number, digest=row.digest, submitted_at=row.submitted_at)
        for row in session.exec(query.order_by(col(VersionRow.number).desc()))
    ]


def entry_called(session: Session, alias: str) -> EntryRow | None:
    return session.exec(select(EntryRow).where(EntryRow.key == key_of(alias))).first()


def set_alias(session: Session, entry: EntryRow, alias: str) -> None:
    alias = checked_name(alias, "bot")
    staff = session.exec(select(UploadRow.bot).where(col(UploadRow.entry_id).is_(None)))
    reserved = {*SAMPLES, *map(key_of, staff)}
    is_a_bot = find_bot(session, alias) or is_reserved(session, alias)
    if entry_called(session, alias) or is_a_bot or key_of(alias) in reserved:
        raise ArenaError(f"The alias {alias} is taken. Choose another.")
    entry.alias, entry.key = alias, key_of(alias)


def write_source(
    home: Home, person: Person | None, bot: str, version: int, file: IO[bytes]
) -> None:
    require_owner(home, person, bot)
    with database_of(home).reading() as session:
        digests = {each.number: each.digest for each in versions_of(session, bot)}
    if version not in digests:
        raise NotFoundError(f"There is no version {version} of {bot:.80}.")
    with ZipFile(file, "w") as archive:
        add_source(home, archive, bot, digests[version])


def add_source(home: Home, archive: ZipFile, bot: str, digest: str, prefix: str = "") -> None:
    """Add a bot's files to the archive, or raise DamageError if they are not as handed in."""
    folder = files_of(home).folder(digest)
    require_whole([Program(bot, folder, digest=digest)])
    for name, path in files_in(folder).items():
        member = ZipInfo(prefix + name, time.localtime()[:6])
        member.file_size, member.compress_type = path.stat().st_size, ZIP_DEFLATED
        member.external_attr = (stat.S_IFREG | 0o755) << 16  # in the store it is read-only
        with path.open("rb") as stored, archive.open(member, "w") as packed:
            shutil.copyfileobj(stored, packed)

"""Receives uploads into the queue, and shows their state."""

import hashlib
import math
import os
import re
import shutil
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO, NamedTuple

from sqlmodel import Session, col, func, select

from arena.errors import ArenaError
from arena.hosting import access
from arena.hosting.access import ForbiddenError, NotFoundError, OverLimitError, Person
from arena.hosting.contestant import entries, turns
from arena.hosting.terms import MAX_UPLOAD_BYTES, is_low_on_disk
from arena.hosting.times import local_time
from arena.names import checked_name
from arena.referee.confine import sandbox
from arena.store.home import Home, database_of
from arena.store.hosting_tables import ContestRow, EntryRow, PersonRow, UploadRow
from arena.store.tables import MAX_INTEGER
from arena.temp_folder import temp_folder
from arena.text import counted
from arena.units import size_text

MAX_WAITING = 3
"""An entry may have this many uploads in the queue."""
CHECKS_A_DAY = 100
SHOWN = 50
_DAY = 86400


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    ACCEPTED = "accepted"
    """A check gets this state if the bot would have been accepted."""
    REFUSED = "refused"


WAITING = (State.QUEUED, State.RUNNING)


@dataclass(frozen=True, kw_only=True)
class QueuedUpload:
    id: int
    bot: str
    sent_by: str
    """This is the name of the person who sent it."""
    only_check: bool
    received_at: float
    file_name: str
    sha256: str
    """This is the hash of the bytes that were received."""
    state: State
    ahead: int
    """This many uploads are before it in its line of the queue."""
    needs_build: bool
    """It is False until the upload has had its first turn, in which its files are looked at."""
    log: str
    version: int | None


class Quota(NamedTuple):
    used: int
    """This many were sent in the last 24 hours."""
    returns_at: float | None
    """If it is spent, another may be sent from this time on."""


def require_fit_server(home: Home) -> None:
    if problem := sandbox.problem():
        raise ForbiddenError(f"This server takes no uploads, since it has no sandbox: {problem}.")
    if is_low_on_disk(home):
        raise OverLimitError("The server is low on disk, and takes no uploads. Tell an organiser.")


def receive(
    home: Home,
    person: Person | None,
    file_name: str,
    chunks: Iterable[bytes],
    *,
    only_check: bool = False,
    staff_bot: str | None = None,
    received_at: float | None = None,
) -> QueuedUpload:
    """Queue an upload so that it survives a crash and return it, or raise `ArenaError`.

    Its time is that of its last byte: `received_at`, from a caller that already holds them all.
    """
    with database_of(home).reading() as session:
        _bot_for(session, person, only_check, staff_bot, received_at or time.time())
    require_fit_server(home)
    file_name = _safe_file_name(file_name)
    (home.path / "uploads").mkdir(exist_ok=True)
    with temp_folder(home.path / "uploads", "arriving-") as staging:
        (folder := staging / "upload").mkdir()
        with (folder / file_name).open("wb") as file:
            sha256 = _write(chunks, file)
        received_at = received_at or time.time()
        with database_of(home).writing() as session:
            bot, entry_id = _bot_for(session, person, only_check, staff_bot, received_at)
            if staff_bot is not None and not only_check:
                access.log_act(session, person, f"uploaded the staff bot {bot}")
            row = UploadRow(
                person_id=access.require_signed_in(person).id,
                entry_id=entry_id,
                bot=bot,
                only_check=only_check,
                received_at=received_at,
                file_name=file_name,
                sha256=sha256,
                state=State.QUEUED,
            )
            session.add(row)
            session.flush()
            shutil.rmtree(folder_of(home, row), ignore_errors=True)  # of a crash before a commit
            folder.rename(folder_of(home, row))
            _sync(folder_of(home, row), folder_of(home, row).parent)
            return _describe(session, row, queue_of(session))


def upload(home: Home, person: Person | None, upload_id: int) -> QueuedUpload:
    access.require_signed_in(person)
    with database_of(home).reading() as session:
        row = session.get(UploadRow, upload_id) if 0 < upload_id <= MAX_INTEGER else None
        if row is None:
            raise NotFoundError(f"There is no upload {upload_id}.")
        access.require_owner_or_organiser(person, row.entry_id)
        return _describe(session, row, queue_of(session))


def uploads(home: Home, person: Person | None) -> list[QueuedUpload]:
    """Return the latest uploads first: those of one's entry, or for an organiser everyone's."""
    query = select(UploadRow).order_by(col(UploadRow.id).desc()).limit(SHOWN)
    if not access.require_signed_in(person).is_organiser:
        query = query.where(UploadRow.entry_id == access.own_entry_id(person))
    with database_of(home).reading() as session:
        queue = queue_of(session)
        return [_describe(session, row, queue) for row in session.exec(query).all()]


def own_quota(home: Home, person: Person | None) -> Quota:
    """Return how one's entry stands with its quota of submissions."""
    with database_of(home).reading() as session:
        allowed = ContestRow.read(session).quota
        return _quota(session, access.own_entry_id(person), False, allowed, time.time())


def waiting(session: Session, *where: bool) -> int:
    query = select(func.count()).where(col(UploadRow.state).in_(WAITING), *where)
    return session.exec(query).one()


def queue_of(session: Session) -> list[UploadRow]:
    """Return the uploads that wait or are being judged, in the order of their turns."""
    return turns.in_turn(
        session.exec(select(UploadRow).where(col(UploadRow.state).in_(WAITING))).all()
    )


def folder_of(home: Home, row: UploadRow) -> Path:
    return home.path / "uploads" / str(row.id)


def _bot_for(
    session: Session, person: Person | None, only_check: bool, staff_bot: str | None, at: float
) -> tuple[str, int | None]:
    """Return the bot's name and entry, or raise if this person may not upload at that time."""
    if staff_bot is not None:
        access.require_organiser(person)
        name = checked_name(staff_bot, "bot")
        if entries.entry_called(session, name):
            raise ArenaError(f"{name} is a contestant's alias. Choose another name.")
        return name, None
    entry = entries.describe(session, session.get_one(EntryRow, access.own_entry_id(person)), at)
    if entry.closed_because:
        raise ForbiddenError(entry.closed_because)
    if waiting(session, UploadRow.entry_id == entry.id) >= MAX_WAITING:
        raise OverLimitError(f"You have {MAX_WAITING} uploads in the queue. Wait for one to end.")
    contest = ContestRow.read(session)
    allowed, kind = (CHECKS_A_DAY, "check") if only_check else (contest.quota, "submission")
    if returns_at := _quota(session, entry.id, only_check, allowed, at).returns_at:
        is_too_late = entry.deadline and returns_at > entry.deadline
        raise OverLimitError(
            f"Your entry has used its {counted(allowed, kind)} of the last 24 hours. It gets"
            f" another at {local_time(returns_at, contest.time_zone)}"
            + (", which is after the deadline." if is_too_late else ".")
        )
    if entry.alias is None:
        raise ForbiddenError("Your entry has no alias yet. Choose one on the site, under My entry.")
    return entry.alias, entry.id


def _quota(session: Session, entry_id: int, only_check: bool, allowed: int, at: float) -> Quota:
    today = select(UploadRow.received_at).where(
        UploadRow.entry_id == entry_id,
        UploadRow.only_check == only_check,
        UploadRow.received_at > at - _DAY,
    )
    sent = sorted(session.exec(today))
    return Quota(len(sent), math.ceil(sent[-allowed] + _DAY) if len(sent) >= allowed else None)


def _write(chunks: Iterable[bytes], file: BinaryIO) -> str:
    digest, size = hashlib.sha256(), 0
    for chunk in chunks:
        size += len(chunk)
        if size > MAX_UPLOAD_BYTES:
            raise OverLimitError(f"An upload may be up to {size_text(MAX_UPLOAD_BYTES)}.")
        digest.update(chunk)
        file.write(chunk)
    if not size:
        raise ArenaError("The upload is empty. Choose a file.")
    file.flush()
    os.fsync(file.fileno())
    return digest.hexdigest()


def _sync(*folders: Path) -> None:
    """Flush the folders, so that their files' names are on the disk. Only Linux gets this far."""
    for folder in folders:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _safe_file_name(file_name: str) -> str:
    last_part = re.split(r"[/\\]", file_name)[-1]
    return re.sub(r"[^\w. ()+-]", "_", last_part)[-60:].strip(". ") or "upload"


def _describe(session: Session, row: UploadRow, queue: Sequence[UploadRow]) -> QueuedUpload:
    fields = row.model_dump(exclude={"person_id", "entry_id", "tries", "state", "queued_at"})
    sender = session.get_one(PersonRow, row.person_id)
    ahead = turns.ahead_of(row, queue) if row.state == State.QUEUED else 0
    return QueuedUpload(**fields, sent_by=sender.name, state=State(row.state), ahead=ahead)

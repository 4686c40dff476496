"""Receives uploads into the queue, and shows their state."""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO

from sqlmodel import Session, col, func, select

from arena.errors import ArenaError
from arena.hosting import access
from arena.hosting.access import ForbiddenError, NotFoundError, OverLimitError, Person
from arena.hosting.contestant import entries
from arena.hosting.terms import MAX_UPLOAD_BYTES, is_low_on_disk
from arena.names import checked_name
from arena.referee.confine import sandbox
from arena.store.home import Home, database_of
from arena.store.hosting_tables import ContestRow, EntryRow, UploadRow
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
    only_check: bool
    received_at: float
    file_name: str
    sha256: str
    """This is the hash of the bytes that were received."""
    state: State
    ahead: int
    """This many uploads are before it in the queue."""
    log: str
    version: int | None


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
            return _describe(session, row)


def upload(home: Home, person: Person | None, upload_id: int) -> QueuedUpload:
    access.require_signed_in(person)
    with database_of(home).reading() as session:
        row = session.get(UploadRow, upload_id) if 0 < upload_id <= MAX_INTEGER else None
        if row is None:
            raise NotFoundError(f"There is no upload {upload_id}.")
        access.require_owner_or_organiser(person, row.entry_id)
        return _describe(session, row)


def uploads(home: Home, person: Person | None) -> list[QueuedUpload]:
    """Return the latest uploads first: those of one's entry, or for an organiser everyone's."""
    query = select(UploadRow).order_by(col(UploadRow.id).desc()).limit(SHOWN)
    if not access.require_signed_in(person).is_organiser:
        query = query.where(UploadRow.entry_id == access.own_entry_id(person))
    with database_of(home).reading() as session:
        return [_describe(session, row) for row in session.exec(query).all()]


def submissions_today(home: Home, person: Person | None) -> int:
    """Return how much of its quota one's entry has used in the last 24 hours."""
    with database_of(home).reading() as session:
        return _uploads_today(session, access.own_entry_id(person), False, time.time())


def waiting(session: Session, *where: bool) -> int:
    query = select(func.count()).where(col(UploadRow.state).in_(WAITING), *where)
    return session.exec(query).one()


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
    quota = CHECKS_A_DAY if only_check else (session.get(ContestRow, 1) or ContestRow()).quota
    if _uploads_today(session, entry.id, only_check, at) >= quota:
        allowed = counted(quota, "check" if only_check else "submission")
        raise OverLimitError(f"Your entry has used its {allowed} of the last 24 hours.")
    if entry.alias is None:
        raise ForbiddenError("Your entry has no alias yet. Choose one on the site, under My entry.")
    return entry.alias, entry.id


def _uploads_today(session: Session, entry_id: int, only_check: bool, at: float) -> int:
    today = select(func.count()).where(
        UploadRow.entry_id == entry_id,
        UploadRow.only_check == only_check,
        UploadRow.received_at > at - _DAY,
    )
    return session.exec(today).one()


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


def _describe(session: Session, row: UploadRow) -> QueuedUpload:
    fields = row.model_dump(exclude={"person_id", "entry_id", "tries", "state"})
    ahead = waiting(session, UploadRow.id < row.id) if row.state == State.QUEUED else 0
    return QueuedUpload(**fields, state=State(row.state), ahead=ahead)

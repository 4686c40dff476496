"""Packs a home into one archive while it is in use. Unpacked, that is a home again."""

import os
import sqlite3
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from sqlmodel import col, select

from arena.contest.configuration import CONFIGURATION_FILE
from arena.contest.hosting.uploads import WAITING, folder_of
from arena.errors import ArenaError
from arena.referee.building.workshop import workshop
from arena.referee.launch import copy_folder
from arena.store.home import Home, database_of
from arena.store.hosting_tables import UploadRow


def back_up(home: Home, target: Path) -> None:
    """A .tar.gz that its owner alone can read. It replaces an earlier one only when it is whole."""
    if not home.path.is_dir():
        raise ArenaError(f"There is no home at {home.path}. Name it with --home.")
    if not database_of(home).is_sqlite:
        raise ArenaError("Only SQLite is backed up. Use your database's own tool, and copy bots/.")
    if not target.parent.is_dir():
        raise ArenaError(f"There is no folder {target.parent}.")
    if target.exists() and not (target.is_file() and tarfile.is_tarfile(target)):
        raise ArenaError(f"{target} exists, and is not an earlier backup. Choose another name.")
    with workshop(home.path, "backup-") as snapshot:
        _take_snapshot(home, snapshot)
        descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=f"{target.name}.")
        try:
            with os.fdopen(descriptor, "wb") as file:
                with tarfile.open(fileobj=file, mode="w:gz", compresslevel=3) as archive:
                    _pack(home, snapshot, archive)
                file.flush()
                os.fsync(descriptor)
            Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)


def _take_snapshot(home: Home, folder: Path) -> None:
    """The database and the queue's files as they are at one moment."""
    database = database_of(home)
    with (
        database.explaining_errors(),
        closing(sqlite3.connect(str(database.url.database), isolation_level=None)) as source,
        closing(sqlite3.connect(folder / "arena.db")) as copy,
    ):
        # A judged upload's file is deleted. Writers wait until the files are linked and the
        # reading has begun, but not for the long copy.
        with database.writing() as session:
            for row in session.exec(select(UploadRow).where(col(UploadRow.state).in_(WAITING))):
                queued = folder_of(home, row)
                copy_folder(queued, folder / queued.relative_to(home.path), share=True)
            source.execute("BEGIN")
            source.execute("SELECT count(*) FROM upload").fetchall()
        source.backup(copy)


def _pack(home: Home, snapshot: Path, archive: tarfile.TarFile) -> None:
    """A bot's files are stored before its rows and never change, so none that is needed lacks."""
    for path in sorted(snapshot.iterdir()):
        archive.add(path, path.name)
    bots = (path for path in home.path.glob("bots/*") if not path.name.startswith("incoming-"))
    for path in (home.path / CONFIGURATION_FILE, home.path / "builds" / "logs", *sorted(bots)):
        if path.exists():
            archive.add(path.resolve(), path.relative_to(home.path).as_posix())

"""Packs a home into one archive while it is in use. Unpacked, that is a home again, on SQLite."""

import os
import tarfile
import tempfile
from pathlib import Path

from sqlmodel import col, select

from arena.contest.configuration import CONFIGURATION_FILE
from arena.errors import ArenaError
from arena.hosting.contestant.uploads import WAITING, folder_of
from arena.referee.confine.launch import copy_folder
from arena.store.home import Home, database_of
from arena.store.hosting_tables import UploadRow
from arena.store.snapshot import snapshot
from arena.temp_folder import temp_folder


def back_up(home: Home, target: Path) -> None:
    """Write a .tar.gz that only its owner can read. It replaces an older one once it is whole."""
    if not home.path.is_dir():
        raise ArenaError(f"There is no home at {home.path}. Name it with --home.")
    if not target.parent.is_dir():
        raise ArenaError(f"There is no folder {target.parent}.")
    if not os.access(target.parent, os.W_OK):
        raise ArenaError(f"You may not write in {target.parent.resolve()}. Choose another folder.")
    if target.exists() and not (target.is_file() and tarfile.is_tarfile(target)):
        raise ArenaError(f"{target} exists, and is not an earlier backup. Choose another name.")
    with temp_folder(home.path, "backup-") as folder:
        # A judged upload's file is deleted, so writers wait until the queue's files are linked.
        with snapshot(database_of(home), folder / "arena.db") as session:
            for row in session.exec(select(UploadRow).where(col(UploadRow.state).in_(WAITING))):
                queued = folder_of(home, row)
                copy_folder(queued, folder / queued.relative_to(home.path), share=True)
        descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=f"{target.name}.")
        try:
            with os.fdopen(descriptor, "wb") as file:
                with tarfile.open(fileobj=file, mode="w:gz", compresslevel=3) as archive:
                    _pack(home, folder, archive)
                file.flush()
                os.fsync(descriptor)
            Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)


def _pack(home: Home, folder: Path, archive: tarfile.TarFile) -> None:
    """Add the snapshot and the bots, whose files are stored before their rows and never change."""
    for path in sorted(folder.iterdir()):
        archive.add(path, path.name)
    bots = (path for path in home.path.glob("bots/*") if not path.name.startswith("incoming-"))
    for path in (home.path / CONFIGURATION_FILE, home.path / "builds" / "logs", *sorted(bots)):
        if path.exists():
            archive.add(path.resolve(), path.relative_to(home.path).as_posix())

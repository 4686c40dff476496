"""Opens and locks the home, which is the folder that holds an arena's state."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import Self

from arena.errors import ArenaError, DatabaseError
from arena.store import sqlite
from arena.store.database import REVISION, Database, file_lock
from arena.store.files import Files
from arena.text import typed_path


class Home:
    """A Home holds an arena's state, in `path`, or `ARENA_HOME`, or `~/.durak-arena`.

    The folder is made on first use. `database_url` names a database other than the SQLite file in
    that folder.
    """

    def __init__(self, path: str | Path | None = None, database_url: str | None = None) -> None:
        chosen = path or os.environ.get("ARENA_HOME") or "~/.durak-arena"
        self.path = typed_path(chosen).resolve()
        if database_url is None:
            database_url = os.environ.get("ARENA_DATABASE_URL", "")
        self.database_url = database_url

    def close(self) -> None:
        """Let go of the database. The home opens it again if it is used again."""
        if database := self.__dict__.pop("_database", None):
            database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _database(self) -> Database:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds secret seeds
        except OSError as error:
            raise ArenaError(
                f"The home {self.path} cannot be made: {error.strerror}. Choose another --home."
            ) from None
        url, file = self.database_url, self.path / "arena.db"
        # Bots are stored only once the database is whole, so they are looked for first.
        must_exist = not url and _holds_own_bots(self.path)
        if must_exist and (damage := sqlite.damage_to(file)):
            raise _damaged(file, damage)
        database = Database(url) if url else Database.in_file(file)
        try:
            if (revision := database.revision()) != REVISION:
                if must_exist and revision is None:
                    raise _damaged(file, "without its tables")
                from arena.store.upgrade import upgrade

                with lock(self, "upgrade"):
                    upgrade(database)
        except BaseException:
            database.close()
            raise
        return database


class SandboxedHome(Home):
    """A SandboxedHome runs bots in the sandbox or not at all, whatever its configuration says."""


def _holds_own_bots(folder: Path) -> bool:
    """Return whether a home holds bots, and not as a cluster's worker, which has no database."""
    return not (folder / "incoming").is_dir() and any(folder.glob(f"bots/{'?' * 64}"))


def _damaged(file: Path, how: str) -> DatabaseError:
    elsewhere = " If it is kept elsewhere, set ARENA_DATABASE_URL." if how == "missing" else ""
    return DatabaseError(
        f"The database {file} is damaged: it is {how}, though this home holds bots. Nothing has"
        f" been changed.{elsewhere} {sqlite.RESTORE}. To begin again here, move the folder"
        f" {file.with_name('bots')} and any {file.name}* away."
    )


def database_of(home: Home) -> Database:
    return home._database


def files_of(home: Home) -> Files:
    database_of(home)  # a home from a newer release is refused before anything is written to it
    return Files(home.path / "bots")


@contextmanager
def lock(
    home: Home, name: str, refusal: str | None = None, *, retake: bool = False
) -> Iterator[None]:
    """Wait for this home's lock, or with a `refusal` raise it. A dead holder's lock is freed.

    A refusal also meets other homes that share the database: see `Database.locked`.
    """
    shared = database_of(home).locked(name, refusal, retake) if refusal else nullcontext()
    with file_lock(home.path / "locks" / name, refusal), shared:
        yield

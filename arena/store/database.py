"""Opens the database and hands out its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, event, exc, inspect, make_url, text
from sqlmodel import Session, create_engine

from arena.errors import ArenaError

REVISION = "0001"
"""The newest migration. Knowing it here spares most commands the import of Alembic."""

_BUSY_SECONDS = 60


class Database:
    def __init__(self, url: str | URL) -> None:
        try:
            self.url = make_url(url)
            self.is_sqlite = self.url.get_backend_name() == "sqlite"
            arguments = {"timeout": _BUSY_SECONDS} if self.is_sqlite else {}
            self.engine = create_engine(self.url, connect_args=arguments)
        except (exc.ArgumentError, ImportError, ValueError) as error:
            raise ArenaError(f"ARENA_DATABASE_URL cannot be used: {error}") from None
        if self.is_sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)

    @classmethod
    def in_file(cls, path: Path) -> "Database":
        return cls(URL.create("sqlite", database=str(path)))

    def reading(self) -> AbstractContextManager[Session]:
        return self._transaction(writes=False)

    def writing(self) -> AbstractContextManager[Session]:
        """All of it is stored, or none. Writers take turns."""
        return self._transaction(writes=True)

    def revision(self) -> str | None:
        with self.reading() as session:
            if not inspect(session.connection()).has_table("alembic_version"):
                return None
            found = session.connection().scalar(text("SELECT version_num FROM alembic_version"))
            return None if found is None else str(found)

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except (exc.DBAPIError, sqlite3.Error) as error:
            cause = str(getattr(error, "orig", error)).strip()
            if "full" in cause or "disk I/O" in cause:  # SQLite says either of a full disk
                cause += ". Free some disk space and try again: what was stored is safe"
            where = self.url.database if self.is_sqlite else self.url
            raise ArenaError(f"The database {where} failed: {cause}.") from error

    @contextmanager
    def _transaction(self, writes: bool) -> Iterator[Session]:
        engine = self.engine.execution_options(writes=writes)
        with self.explaining_errors(), Session(engine, expire_on_commit=False) as session:
            yield session
            session.commit()


def _configure_sqlite(connection: sqlite3.Connection, _: Any) -> None:
    connection.isolation_level = None  # transactions begin in _begin_sqlite
    connection.execute("PRAGMA foreign_keys = ON")


def _begin_sqlite(connection: Connection) -> None:
    # A transaction that reads first and writes later would fail at once on meeting another writer.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

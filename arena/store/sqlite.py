"""Opens an SQLite database so that writers take turns, and explains its errors."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event

RESTORE = "Restore it from a backup, or choose another --home"
_PAGE_BYTES = 4096


def open_engine(url: URL, busy_seconds: int) -> Engine:
    engine = create_engine(url, connect_args={"timeout": busy_seconds})
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", _begin)
    return engine


def explain(url: URL, error: BaseException) -> str:
    cause = str(error).strip()
    if "full" in cause or "disk I/O" in cause:  # it says either of a full disk
        cause += ". Free some disk space and try again: what was stored is safe"
    elif "malformed" in cause or "not a database" in cause:
        cause += f". It is damaged. {RESTORE}"
    return f"The database {url.database} failed: {cause}."


def damage_to(file: Path) -> str | None:
    """Return what is plainly wrong with a database's file, without opening it.

    SQLite would take an empty file for a new database, and delete its write-ahead log.
    """
    if not file.exists():
        return "missing"
    size = file.stat().st_size
    if not size:
        return "empty"
    # A full disk can leave part of a page at the end, which the log then makes good.
    if size < _PAGE_BYTES or (size % _PAGE_BYTES and not Path(f"{file}-wal").exists()):
        return "cut short"
    return None


def copy(connection: Connection, file: Path | str) -> None:
    """Copy the database, as the connection sees it, into the file."""
    with closing(sqlite3.connect(file)) as target:
        connection.connection.backup(target)


def _configure(connection: sqlite3.Connection, _: Any) -> None:
    connection.isolation_level = None  # transactions begin in _begin
    connection.execute("PRAGMA foreign_keys = ON")


def _begin(connection: Connection) -> None:
    # A transaction that reads first and writes later would fail at once on meeting another writer.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

"""Opens an SQLite database so that writers take turns, and explains its errors."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event


def open_engine(url: URL, busy_seconds: int) -> Engine:
    engine = create_engine(url, connect_args={"timeout": busy_seconds})
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", _begin)
    return engine


def explain(url: URL, error: BaseException) -> str:
    cause = str(error).strip()
    if "full" in cause or "disk I/O" in cause:  # it says either of a full disk
        cause += ". Free some disk space and try again: what was stored is safe"
    return f"The database {url.database} failed: {cause}."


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

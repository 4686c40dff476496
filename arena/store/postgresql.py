"""Makes PostgreSQL behave as SQLite does, with one writer at a time."""

import hashlib
import os
from functools import partial
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc

from arena.errors import ArenaError

# Each end gives up within a minute on a machine that has vanished, and so frees its locks.
_KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
_CONNECTING = {"connect_timeout": 10, "tcp_user_timeout": 60_000, **_KEEPALIVES}
_WRITERS = "writers"
_LOCK_NOT_AVAILABLE, _DISK_FULL = "55P03", "53100"
_OUT_OF_REACH = ("08", "57")
"""The classes of error for a broken connection, and for a server that is stopping or starting."""


def open_engine(url: URL, busy_seconds: int) -> Engine:
    arguments = {name: value for name, value in _CONNECTING.items() if name not in url.query}
    try:
        engine = create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args=arguments | {"client_encoding": "utf8"},
            pool_pre_ping=True,
        )
    except ImportError:
        raise ArenaError(
            "ARENA_DATABASE_URL names PostgreSQL, which needs an extra:"
            " pip install '.[postgresql]' in the source folder of durak-arena"
        ) from None
    event.listen(engine, "connect", partial(_configure, busy_seconds))
    event.listen(engine, "begin", _begin)
    return engine


def explain(url: URL, error: BaseException) -> str:
    """Return an error's cause and cure, without its later lines or the URL, which hold secrets."""
    cause = str(error).strip().partition("\n")[0].removeprefix("connection failed: ").rstrip(".")
    state = getattr(error, "sqlstate", None)
    if state is None or state.startswith(_OUT_OF_REACH):
        cause += ". Check that PostgreSQL is running and that ARENA_DATABASE_URL is right"
    elif state == _DISK_FULL:
        cause += ". Free some disk space on its server and try again: what was stored is safe"
    elif state == _LOCK_NOT_AVAILABLE:
        cause += ". Another command has been writing for too long. End it, and try again"
    name = url.database or os.environ.get("PGDATABASE")
    return f"The PostgreSQL database{f' {name}' if name else ''} failed: {cause}."


class AdvisoryLock:
    """An AdvisoryLock keeps out all other clients for as long as its own connection lives."""

    def __init__(self, engine: Engine, name: str) -> None:
        self._engine = engine.execution_options(isolation_level="AUTOCOMMIT")
        self._key = _key(name)
        self._connection: Connection | None = None

    def take(self) -> bool:
        self.close()
        self._connection = connection = self._engine.connect()
        connection.detach()  # so that closing ends it, and it takes no place in the pool
        # The server needs a moment to notice that the last holder has gone.
        connection.exec_driver_sql("SET lock_timeout = '1s'")
        try:
            connection.exec_driver_sql(f"SELECT pg_advisory_lock({self._key})")
        except exc.DBAPIError as error:
            self.close()
            if getattr(error.orig, "sqlstate", None) != _LOCK_NOT_AVAILABLE:
                raise
        return self._connection is not None

    def is_held(self) -> bool:
        try:
            if self._connection is not None:
                self._connection.exec_driver_sql("SELECT 1")
        except exc.DBAPIError:
            self.close()
        return self._connection is not None

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            connection.close()


def _configure(busy_seconds: int, connection: Any, _: Any) -> None:
    connection.execute(f"SET lock_timeout = '{busy_seconds}s'")
    for name, value in _KEEPALIVES.items():
        connection.execute(f"SET tcp_{name} = {value}")
    connection.commit()


def _begin(connection: Connection) -> None:
    options = connection.get_execution_options()
    if options.get("writes"):
        # A snapshot would be taken before the wait, and miss what the last writer stored.
        connection.exec_driver_sql(
            "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
            f" SELECT pg_advisory_xact_lock({_key(_WRITERS)})"
        )
    elif "isolation_level" not in options:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")


def _key(name: str) -> int:
    """Return the number by which the advisory lock of this name goes."""
    return int.from_bytes(hashlib.sha256(f"durak-arena {name}".encode()).digest()[:7])

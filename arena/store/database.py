"""Opens the database and hands out its transactions."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Any

from sqlalchemy import URL, Engine, event, exc, inspect, make_url, text
from sqlmodel import Session

from arena.errors import ArenaError, DatabaseError
from arena.store import postgresql, sqlite

REVISION = "0002"
"""The newest migration. Knowing it here spares most commands the import of Alembic."""

_BUSY_SECONDS = 60
_BACKENDS = {"sqlite": sqlite, "postgresql": postgresql, "postgres": postgresql}


class Database:
    def __init__(self, url: str | URL) -> None:
        self.url = url if isinstance(url, URL) else _read_url(url)
        self._backend = _BACKENDS[self.url.get_backend_name()]
        self.is_sqlite = self._backend is sqlite
        try:
            self.engine: Engine = self._backend.open_engine(self.url, _BUSY_SECONDS)
        except (exc.ArgumentError, ImportError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise ArenaError(f"ARENA_DATABASE_URL cannot be used: {cause}") from None
        event.listen(self.engine, "before_cursor_execute", _clean_parameters, retval=True)
        self._lock_checks: list[Callable[[], None]] = []
        self._checking = Lock()

    @classmethod
    def in_file(cls, path: Path) -> "Database":
        return cls(URL.create("sqlite", database=str(path)))

    def close(self) -> None:
        self.engine.dispose()

    def reading(self) -> AbstractContextManager[Session]:
        """Open a session that sees the database as it was at the session's first query."""
        return self._transaction(writes=False)

    def writing(self) -> AbstractContextManager[Session]:
        """Open a session whose changes are all stored, or none. Writers take turns."""
        return self._transaction(writes=True)

    @contextmanager
    def locked(self, name: str, refusal: str, retake: bool) -> Iterator[None]:
        """Hold a lock against other homes that share the database, or raise `refusal`.

        In PostgreSQL it goes with its connection. Another may then have had it, so writing fails
        for the rest of the block, unless the holder remembers nothing and can just `retake` it.
        """
        if self.is_sqlite:
            file = Path(self.url.database or "").resolve()
            with file_lock(file.with_name("locks") / f"{file.name}-{name}", refusal):
                yield
            return
        held = postgresql.AdvisoryLock(self.engine, name)

        def check() -> None:
            if held.is_held():
                return
            if not retake:
                raise DatabaseError("The connection to PostgreSQL broke. What was stored is safe.")
            if not held.take():
                raise DatabaseError(refusal)

        with closing(held):
            with self.explaining_errors():
                if not held.take():
                    raise ArenaError(refusal)
            with self._checking:
                self._lock_checks.append(check)
            try:
                yield
            finally:
                with self._checking:
                    self._lock_checks.remove(check)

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
            cause = getattr(error, "orig", error)
            raise DatabaseError(self._backend.explain(self.url, cause)) from cause
        except exc.TimeoutError:
            raise DatabaseError("All connections to the database are in use. Try again.") from None

    def _check_locks(self, *_: Any) -> None:
        """Check the locks within a writer's turn, so that the next holder finds all it wrote."""
        with self._checking:
            for check in self._lock_checks:
                check()

    @contextmanager
    def _transaction(self, writes: bool) -> Iterator[Session]:
        engine = self.engine.execution_options(writes=writes)
        with self.explaining_errors(), Session(engine, expire_on_commit=False) as session:
            if writes and self._lock_checks:
                event.listen(session, "after_begin", self._check_locks)
            yield session
            session.commit()


def file_lock(file: Path, refusal: str | None) -> AbstractContextManager[object]:
    """Take the lock of a file, to hold in a `with`. Wait for it, or with a `refusal` raise that."""
    import filelock

    file.parent.mkdir(exist_ok=True)
    try:
        return filelock.FileLock(file).acquire(blocking=refusal is None)
    except filelock.Timeout:
        raise ArenaError(refusal) from None


def _read_url(given: str) -> URL:
    """Parse a database URL. A refusal quotes none of it, since any part may be the password."""
    with suppress(exc.ArgumentError, ValueError):
        url = make_url(given)
        backend = _BACKENDS.get(url.get_backend_name())
        if backend is sqlite or (backend and given.count("@") <= 1):
            return url
    raise ArenaError(
        "ARENA_DATABASE_URL cannot be used. Write it like postgresql://user:password@host/database,"
        " with %40 for an @ within a part, or like sqlite:////path/to/arena.db."
    )


def _clean_parameters(
    _connection: Any, _cursor: Any, statement: str, parameters: Any, *_: Any
) -> tuple[str, Any]:
    return statement, _storable(parameters)


def _storable(value: Any) -> Any:
    """Escape NUL, which PostgreSQL refuses in text, and lone surrogates, which both refuse."""
    kind = type(value)
    if kind is str and ("\0" in value or not value.isascii()):
        return value.replace("\0", r"\x00").encode(errors="backslashreplace").decode()
    if kind is dict:
        return {name: _storable(each) for name, each in value.items()}
    if kind is tuple or kind is list:
        return kind(map(_storable, value))
    return value

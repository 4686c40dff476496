"""Copies the database, as it is at one moment, into an SQLite file."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import insert, select
from sqlmodel import Session

from arena.store import hosting_tables, sqlite  # noqa: F401 - the first adds its tables to the metadata
from arena.store.database import Database
from arena.store.tables import Row
from arena.store.upgrade import upgrade

_ROWS_AT_ONCE = 10_000


@contextmanager
def snapshot(database: Database, file: Path) -> Iterator[Session]:
    """Yield a session on what is copied, while writers wait. The long copy follows the block."""
    with database.reading() as source:
        with database.writing() as turn:
            turn.connection()  # a transaction begins only when it is used
            source.connection().exec_driver_sql("SELECT count(*) FROM tournament").all()
            yield source
        if database.is_sqlite:
            sqlite.copy(source.connection(), file)
        else:
            with closing(Database.in_file(file)) as target:
                upgrade(target)
                copy_rows(source, target)


def copy_rows(source: Session, target: Database) -> None:
    """Copy every row into the target's tables, which must be empty."""
    with target.writing() as session:
        for table in Row.metadata.sorted_tables:
            query = select(table).execution_options(yield_per=_ROWS_AT_ONCE)
            with source.connection().execute(query) as result:
                for rows in result.mappings().partitions():
                    session.connection().execute(insert(table), list(map(dict, rows)))

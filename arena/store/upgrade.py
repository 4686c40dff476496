"""Brings a database to this release's schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from arena.errors import ArenaError
from arena.store import sqlite
from arena.store.database import Database

MIGRATIONS = Path(__file__).parent / "migrations"


def alembic_config(migrations: Path = MIGRATIONS) -> Config:
    config = Config()
    config.set_main_option("script_location", str(migrations).replace("%", "%%"))
    return config


def upgrade(database: Database, migrations: Path = MIGRATIONS) -> None:
    """Migrate the database as one writer, or raise ArenaError if it is from a newer release.

    The caller keeps other upgrades of an SQLite file out.
    """
    config = alembic_config(migrations)
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    found = database.revision()
    if found == known[0]:
        return
    if found is not None and found not in known:
        raise ArenaError(
            f"The database is from a newer release of Durak Arena (schema {found}; this one knows"
            f" up to {known[0]}). Upgrade durak-arena, or choose another --home."
        )
    with database.explaining_errors(), database.engine.connect() as connection:
        if database.is_sqlite:
            if found:
                sqlite.copy(connection, f"{database.url.database}.{found}.bak")
            connection.connection.execute("PRAGMA journal_mode = WAL")
            # SQLite alters a table by dropping it, and foreign keys would drop its children too.
            connection.connection.execute("PRAGMA foreign_keys = OFF")
        with connection.execution_options(writes=True).begin():
            if not database.is_sqlite:
                _require_utf8(connection)
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
            if database.is_sqlite and connection.exec_driver_sql("PRAGMA foreign_key_check").all():
                raise ArenaError("Upgrading the database would lose rows, so it is unchanged.")
        connection.invalidate()  # SQLite's has its foreign keys off


def _require_utf8(connection: Connection) -> None:
    encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
    if encoding != "UTF8":
        raise ArenaError(
            f"The PostgreSQL database is in {encoding}, and names and output need UTF8."
            " Make another: createdb --encoding UTF8 --locale C --template template0 NAME"
        )

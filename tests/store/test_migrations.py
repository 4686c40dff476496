"""The schema, and moving a database from one release to the next."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from arena import contest
from arena.store.database import REVISION
from arena.store.home import database_of
from arena.store.tables import Row
from arena.store.upgrade import MIGRATIONS, alembic_config, upgrade
from tests.postgresql import on_both_databases, on_postgresql

ADD_COLUMN = """
    with op.batch_alter_table("tournament") as batch:
        batch.add_column(sa.Column("motto", sa.String()))
"""
REBUILD_PARENT = """
    with op.batch_alter_table("tournament", recreate="always") as batch:
        batch.add_column(sa.Column("motto", sa.String()))
"""


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def migrations_and_one_more(folder, body):
    migrations = shutil.copytree(MIGRATIONS, folder / "migrations")
    (migrations / "versions" / "next.py").write_text(
        "import sqlalchemy as sa\nfrom alembic import op\n"
        f"revision, down_revision = 'next', {REVISION!r}\ndef upgrade():{body}"
    )
    return migrations


@on_both_databases
def test_the_migrations_build_what_the_models_describe(home):
    with database_of(home).engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Row.metadata) == []


def test_the_stated_revision_is_the_only_head():
    assert ScriptDirectory.from_config(alembic_config()).get_heads() == [REVISION]


def test_a_database_from_a_newer_release_is_refused_untouched(cup, cli, tmp_path):
    file = cup.path / "arena.db"
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before, stored = file.read_bytes(), sorted((cup.path / "bots").rglob("*"))
    (tmp_path / "new.py").write_text("def play(view): ...")
    for words in (["rankings"], ["submit", "new.py"], ["match", "new.py", "thrifty"]):
        assert "from a newer release" in cli(*words, exits=1).stderr
    assert file.read_bytes() == before
    assert sorted((cup.path / "bots").rglob("*")) == stored
    assert not list(cup.path.glob("*.bak"))


@on_postgresql
def test_a_postgresql_database_from_a_newer_release_is_refused(cup, cli, postgresql):
    postgresql.execute("UPDATE alembic_version SET version_num = '9999'", cup.database_url)
    assert "from a newer release" in cli("rankings", exits=1).stderr


@on_both_databases
def test_a_migration_is_applied_whole_or_not_at_all(cup, tmp_path):
    database, rounds = database_of(cup), list(contest.export(cup, "cup"))
    failing = ADD_COLUMN + "    op.execute('DELETE FROM round'); op.execute('nonsense')"
    with pytest.raises(contest.ArenaError, match="syntax error"):
        upgrade(database, migrations_and_one_more(tmp_path / "bad", failing))
    assert database.revision() == REVISION
    upgrade(database, migrations_and_one_more(tmp_path / "good", ADD_COLUMN))
    assert database.revision() == "next"
    assert list(contest.export(cup, "cup")) == rounds


def test_rebuilding_a_parent_table_keeps_its_children_and_leaves_a_backup(cup, tmp_path):
    before, rounds = dump(cup.path / "arena.db"), list(contest.export(cup, "cup"))
    database = database_of(cup)
    upgrade(database, migrations_and_one_more(tmp_path, REBUILD_PARENT))
    assert database.revision() == "next"
    assert list(contest.export(cup, "cup")) == rounds
    assert dump(cup.path / f"arena.db.{REVISION}.bak") == before
    with database.engine.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1


def test_a_migration_that_would_orphan_rows_is_undone(cup, tmp_path):
    before = dump(cup.path / "arena.db")
    careless = REBUILD_PARENT + "    op.execute('DELETE FROM tournament')"
    with pytest.raises(contest.ArenaError, match="would lose rows"):
        upgrade(database_of(cup), migrations_and_one_more(tmp_path, careless))
    assert dump(cup.path / "arena.db") == before

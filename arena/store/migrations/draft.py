"""`python -m arena.store.migrations.draft MESSAGE` drafts the migration for changed tables."""

import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from alembic import command

from arena.store.database import Database
from arena.store.upgrade import alembic_config, upgrade


def main(message: str) -> None:
    with TemporaryDirectory() as folder, closing(Database.in_file(Path(folder, "db"))) as database:
        upgrade(database)
        number = f"{int(database.revision() or 0) + 1:04}"
        config = alembic_config()
        with database.engine.begin() as config.attributes["connection"]:
            command.revision(config, message, autogenerate=True, rev_id=number)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""`python -m arena.store.migrations.draft MESSAGE` drafts the migration for changed tables."""

import sys
import tempfile
from pathlib import Path

from alembic import command

from arena.store.database import Database
from arena.store.upgrade import alembic_config, upgrade


def main(message: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        database = Database.in_file(Path(folder, "draft.db"))
        upgrade(database)
        number = f"{int(database.revision() or 0) + 1:04}"
        config = alembic_config()
        with database.engine.begin() as config.attributes["connection"]:
            command.revision(config, message, autogenerate=True, rev_id=number)
        database.engine.dispose()


if __name__ == "__main__":
    main(*sys.argv[1:])

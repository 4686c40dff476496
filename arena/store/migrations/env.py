"""Runs the migrations for Alembic, on the connection that `arena.store.upgrade` supplies."""

from alembic import context

from arena.store import hosting_tables  # noqa: F401 - it adds its tables to the metadata
from arena.store.tables import Row

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Row.metadata,
    render_as_batch=True,
)
context.run_migrations()

"""Let a tournament say how its play is going."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("tournament", sa.Column("heard_at", sa.Float()))
    op.add_column("tournament", sa.Column("series_in_play", sa.Integer()))
    op.add_column("tournament", sa.Column("seconds_left", sa.Float()))

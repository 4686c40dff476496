"""Let a tournament say how its play is going, keep the notes on moves, and let acts be undone."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("tournament", sa.Column("heard_at", sa.Float()))
    op.add_column("tournament", sa.Column("series_in_play", sa.Integer()))
    op.add_column("tournament", sa.Column("seconds_left", sa.Float()))
    op.add_column(
        "tournament", sa.Column("cancelled", sa.Boolean, nullable=False, server_default=sa.false())
    )
    for name in ("revealed_ties", "revealed_series"):
        op.add_column("tournament", sa.Column(name, sa.Integer, nullable=False, server_default="0"))
    op.create_table(
        "note",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("tournament_id", sa.Integer, sa.ForeignKey("tournament.id"), nullable=False),
        sa.Column("series", sa.Integer, nullable=False),
        sa.Column("round", sa.Integer, nullable=False),
        sa.Column("entrant", sa.Integer, nullable=False),
        sa.Column("bot", sa.String, nullable=False, index=True),
        sa.Column("texts", sa.JSON, nullable=False),
        sa.Index("ix_note_tournament_id_series", "tournament_id", "series"),
    )
    op.add_column("person", sa.Column("own_entry_id", sa.Integer()))
    op.add_column(
        "contest", sa.Column("analysis_share", sa.Integer(), nullable=False, server_default="10")
    )
    op.add_column("rating_point", sa.Column("rules", sa.String()))
    op.add_column("act", sa.Column("edits", sa.JSON()))
    op.add_column("person", sa.Column("ids", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("person", sa.Column("senders", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column(
        "contest", sa.Column("milestones", sa.JSON(), nullable=False, server_default="[]")
    )
    op.add_column(
        "upload", sa.Column("needs_build", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("upload", sa.Column("queued_at", sa.Float(), nullable=False, server_default="0"))
    op.create_index("ix_entrant_name", "entrant", ["name"])
    texts = ("download", "file_name", "sender", "author", "bot", "summary", "reason", "build_log")
    op.create_table(
        "hand_in",
        sa.Column("id", sa.Integer(), nullable=False),
        *(sa.Column(name, sa.String(), nullable=False) for name in texts),
        *(sa.Column(name, sa.Boolean(), nullable=False) for name in ("late", "set_aside")),
        *(sa.Column(name, sa.Float(), nullable=False) for name in ("received_at", "read_at")),
        sa.Column("sent_at", sa.String()),
        sa.Column("version", sa.Integer()),
        sa.Column("digest", sa.String()),
        sa.PrimaryKeyConstraint("id", name="pk_hand_in"),
    )
    op.create_index("ix_hand_in_sender", "hand_in", ["sender"])

"""Creates the first tables. Keys and indexes are named by the convention in `tables.py`."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Float, ForeignKey, Integer, LargeBinary, String

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "act",
        Column("id", Integer, primary_key=True),
        Column("at", Float, nullable=False),
        Column("who", String, nullable=False),
        Column("what", String, nullable=False),
    )
    op.create_table(
        "bot",
        Column("id", Integer, primary_key=True),
        Column("name", String, nullable=False),
        Column("key", String, nullable=False, unique=True),
        Column("current", Integer, nullable=False),
        Column("withdrawn", Boolean, nullable=False),
        Column("is_staff", Boolean, nullable=False),
        Column("disqualified", Boolean, nullable=False),
    )
    op.create_table(
        "contest",
        Column("id", Integer, primary_key=True),
        Column("title", String, nullable=False),
        Column("time_zone", String, nullable=False),
        Column("deadline", Float),
        Column("quota", Integer, nullable=False),
        Column("frozen", Boolean, nullable=False),
        Column("ladder_on", Boolean, nullable=False),
        Column("final", String),
    )
    op.create_table(
        "entry",
        Column("id", Integer, primary_key=True),
        Column("team", String),
        Column("team_key", String, unique=True),
        Column("alias", String),
        Column("key", String, unique=True),
        Column("extension", Float),
        Column("final_version", Integer),
    )
    op.create_table(
        "rating_point",
        Column("id", Integer, primary_key=True),
        Column("bot", String, nullable=False, index=True),
        Column("version", Integer, nullable=False),
        Column("at", Float, nullable=False),
        Column("rounds", Integer, nullable=False),
        Column("mu", Float, nullable=False),
        Column("mu_low", Float, nullable=False),
        Column("mu_high", Float, nullable=False),
    )
    op.create_table(
        "tournament",
        Column("id", Integer, primary_key=True),
        Column("name", String, nullable=False),
        Column("key", String, nullable=False, unique=True),
        Column("format", String, nullable=False),
        Column("rated", Boolean, nullable=False),
        Column("seed", String, nullable=False),
        Column("rules", String, nullable=False),
        Column("settings", JSON, nullable=False),
        Column("confinements", JSON, nullable=False),
        Column("seconds_played", Float, nullable=False),
        Column("queued", Boolean, nullable=False),
        Column("problem", String),
        Column("closed", Boolean, nullable=False),
        Column("created_at", Float, nullable=False),
    )
    op.create_table(
        "entrant",
        Column("tournament_id", Integer, ForeignKey("tournament.id"), primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("name", String, nullable=False),
        Column("version", Integer, nullable=False),
        Column("digest", String, nullable=False),
        Column("python", String),
        Column("parameters", String, nullable=False),
        Column("is_benchmark", Boolean, nullable=False),
        Column("benched_after", Integer),
        Column("output", String, nullable=False),
        Column("timings", JSON, nullable=False),
    )
    op.create_table(
        "incident",
        Column("id", Integer, primary_key=True),
        Column("tournament_id", Integer, ForeignKey("tournament.id"), nullable=False, index=True),
        Column("entrant", Integer, nullable=False),
        Column("reason", String, nullable=False),
        Column("detail", String, nullable=False),
        Column("output", String, nullable=False),
        Column("series", Integer),
        Column("round", Integer),
        Column("move", Integer),
    )
    op.create_table(
        "meeting",
        Column("tournament_id", Integer, ForeignKey("tournament.id"), primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("lineup", String, nullable=False),
        Column("results", String),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "person",
        Column("id", Integer, primary_key=True),
        Column("login", String, nullable=False, unique=True),
        Column("name", String, nullable=False),
        Column("is_organiser", Boolean, nullable=False),
        Column("entry_id", Integer, ForeignKey("entry.id")),
        Column("password_hash", String),
        Column("revoked", Boolean, nullable=False),
    )
    op.create_table(
        "round",
        Column("tournament_id", Integer, ForeignKey("tournament.id"), primary_key=True),
        Column("series", Integer, primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("packed", LargeBinary, nullable=False),
        Column("prints", String),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "version",
        Column("bot_id", Integer, ForeignKey("bot.id"), primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("digest", String, nullable=False),
        Column("answer_seconds", Float, nullable=False),
        Column("submitted_at", Float, nullable=False),
    )
    op.create_table(
        "token",
        Column("sha256", String, primary_key=True),
        Column("kind", String, nullable=False),
        Column("person_id", Integer, ForeignKey("person.id"), index=True),
        Column("expires_at", Float, nullable=False),
    )
    op.create_table(
        "upload",
        Column("id", Integer, primary_key=True),
        Column("person_id", Integer, ForeignKey("person.id"), nullable=False),
        Column("entry_id", Integer, ForeignKey("entry.id"), index=True),
        Column("bot", String, nullable=False),
        Column("only_check", Boolean, nullable=False),
        Column("received_at", Float, nullable=False),
        Column("file_name", String, nullable=False),
        Column("sha256", String, nullable=False),
        Column("state", String, nullable=False, index=True),
        Column("tries", Integer, nullable=False),
        Column("log", String, nullable=False),
        Column("version", Integer),
    )

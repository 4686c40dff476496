"""Tells a hosted contest's organisers what commands have done to its bots and its play."""

from sqlmodel import Session, col, select

from arena.store.home import Home, database_of
from arena.store.hosting_tables import ActRow, PersonRow

CONSOLE_LOGIN = "console"


def log_command_in(session: Session, what: str) -> None:
    """Log an act within the caller's transaction, if the home has contestants to grade."""
    if session.exec(select(PersonRow.id).where(~col(PersonRow.is_organiser))).first():
        session.add(ActRow(who=CONSOLE_LOGIN, what=what))


def log_command(home: Home, what: str) -> None:
    with database_of(home).writing() as session:
        log_command_in(session, what)

"""Reads the course of a stored knockout or Swiss tournament."""

from sqlmodel import Session

from arena.contest.ties.bracket import play_knockout
from arena.contest.ties.course import Course, Terms
from arena.contest.ties.swiss import play_swiss
from arena.contest.ties.umpire import Umpire
from arena.contest.tournament.catalog import entrants_of, meetings_of
from arena.store.tables import TournamentRow

TERMS = "ties"
"""The terms are kept under this key in a tournament's stored settings."""


def terms_of(row: TournamentRow) -> Terms | None:
    """Return the tournament's terms, or None if it is not made of ties."""
    return Terms(**row.settings[TERMS]) if TERMS in row.settings else None


def course_by(umpire: Umpire) -> Course:
    """Return the course that the umpire's terms and meetings give."""
    return play_swiss(umpire) if umpire.terms.swiss_stages else play_knockout(umpire)


def stored_course(session: Session, row: TournamentRow) -> Course:
    """Return the course so far of a tournament that is made of ties."""
    terms, entrants = terms_of(row), entrants_of(session, row)
    assert terms
    benched = {it.number: it.benched_after for it in entrants if it.benched_after is not None}
    return course_by(Umpire(terms, meetings_of(session, row), benched))

"""Tells cheaply whether the board, or a tournament's report, may have changed."""

from typing import NamedTuple

from sqlmodel import col, func, select

from arena.contest.formats import RUNG_FORMATS
from arena.contest.roster.submitted import roster_stamp
from arena.hosting.terms import terms
from arena.store.home import Home, database_of
from arena.store.tables import MeetingRow, TournamentRow, VersionRow

_PROGRESS = {"heard_at", "series_in_play", "seconds_left"}
"""Pages take these columns from the listing, which is renewed without a stamp."""


class Stamp(NamedTuple):
    in_play: object
    """This part changes each time that a running tournament stores results."""
    settled: object
    """This part changes with all else, such as the start or the end of play."""


def change_stamp(home: Home, tournament: str | None = None) -> Stamp:
    """Return the stamp of this tournament's report, or of the board.

    It holds whole rows and not chosen columns, so it notices any act, by whatever process. Results
    and benchings are stored along with their tournament's `seconds_played`.
    """
    is_past_rung = col(TournamentRow.format).in_(RUNG_FORMATS) & col(TournamentRow.closed)
    is_rated = col(TournamentRow.rated)
    # Another tournament with its seed keeps that seed secret.
    seed = select(TournamentRow.seed).where(TournamentRow.name == tournament).correlate(None)
    matters = col(TournamentRow.seed).in_(seed) if tournament else is_rated & ~is_past_rung
    last = select(func.max(col(MeetingRow.number)))
    last = last.where(MeetingRow.tournament_id == TournamentRow.id)
    query = select(TournamentRow, last.scalar_subquery()).where(matters)
    in_play: list[object] = []
    settled: list[object] = [terms(home)]
    with database_of(home).reading() as session:
        for row, meetings in session.exec(query.order_by(col(TournamentRow.id))):
            whole = row.model_dump(exclude=_PROGRESS), meetings
            if row.heard_at is None:
                settled.append(whole)
            else:
                in_play.append(whole)
                settled.append(row.model_dump(exclude={*_PROGRESS, "seconds_played", "settings"}))
        settled.append(roster_stamp(session))
        if tournament is None:
            versions = select(func.count(), func.sum(VersionRow.submitted_at))
            settled.append(tuple(session.exec(versions).one()))
            settled.append(session.exec(select(func.count()).where(is_rated, is_past_rung)).one())
    return Stamp(in_play, settled)

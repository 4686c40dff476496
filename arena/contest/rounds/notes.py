"""Stores the notes that bots attach to their moves, within bounds, and reads them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, delete, insert
from sqlmodel import Session, col, func, select

from arena.referee.job import Meeting
from arena.referee.results import PlayedRound
from arena.store.tables import EntrantRow, NoteRow, TournamentRow

ROUNDS_OF_AN_ENTRANT = 1_000
"""An entrant's notes are kept for the first so many of its rounds that have any."""
ROUNDS_OF_A_BOT = 10_000
"""Over all tournaments, a bot's notes are kept for the latest so many rounds."""


def store_notes(
    session: Session,
    entrants: Sequence[EntrantRow],
    played: Mapping[Meeting, list[list[PlayedRound]]],
) -> None:
    noted: dict[int, list[dict[str, Any]]] = defaultdict(list)
    for meeting, series in sorted(played.items()):
        for rotation, rounds in enumerate(series):
            for number, round_ in enumerate(rounds, 1):
                for seat, texts in round_.notes.items():
                    row = {
                        "series": meeting.series_number(rotation),
                        "round": number,
                        "texts": texts,
                    }
                    noted[meeting.seats(rotation)[seat]].append(row)
    for number, rows in noted.items():
        _store_within_bounds(session, entrants[number], rows)


def notes_on(
    session: Session, row: TournamentRow, series: int, number: int, *only: ColumnElement[bool]
) -> dict[int, str]:
    """Return a round's notes by the number of the move, from entrants that meet the conditions."""
    query = select(NoteRow.texts).filter_by(tournament_id=row.id, series=series, round=number)
    query = query.join(EntrantRow, col(EntrantRow.number) == NoteRow.entrant)
    query = query.where(EntrantRow.tournament_id == row.id, *only)
    return {int(move): text for texts in session.exec(query) for move, text in texts.items()}


def _store_within_bounds(session: Session, entrant: EntrantRow, rows: list[dict[str, Any]]) -> None:
    whose = {"tournament_id": entrant.tournament_id, "entrant": entrant.number, "bot": entrant.name}
    stored = session.exec(select(func.count()).select_from(NoteRow).filter_by(**whose)).one()
    if stored < ROUNDS_OF_AN_ENTRANT:
        fresh = [row | whose for row in rows[: ROUNDS_OF_AN_ENTRANT - stored]]
        session.connection().execute(insert(NoteRow), fresh)
        newest_first = (
            select(NoteRow.id).filter_by(bot=entrant.name).order_by(col(NoteRow.id).desc())
        )
        too_old = col(NoteRow.id).in_(newest_first.offset(ROUNDS_OF_A_BOT))
        session.connection().execute(delete(NoteRow).where(too_old))

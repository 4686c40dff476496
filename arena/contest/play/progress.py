"""Says how far a run is: to its caller, and through the database to everyone else."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from sqlalchemy import update
from sqlmodel import col

from arena.contest.play.agenda import Agenda
from arena.contest.tournament.catalog import describe
from arena.errors import DatabaseError
from arena.store.database import Database
from arena.store.tables import TournamentRow

_PUBLISH_SECONDS = 2.0


@dataclass(frozen=True, kw_only=True)
class Progress:
    """A run reports this to `Run.on_progress`, to say how far it is."""

    tournament: str
    series_done: int
    """The number of series that are stored, or dropped."""
    series_dropped: int = 0
    """The number that will not be played, because a bot was benched."""
    series_in_flight: float
    """About how many more have been played, but would be lost if the run stopped now."""
    series: int
    seed_hash: str | None
    """It is None unless the tournament is rated."""
    status: tuple[float, str] | None
    """A run that may stop early says here how far it is, from 0 to 1 and in words."""
    seconds_left: float | None = None
    """How long the run should still take. It is None until that can be told."""


class Reporter:
    """The reporter follows one run, and must be closed when that ends."""

    def __init__(
        self,
        database: Database,
        row: TournamentRow,
        agenda: Agenda,
        on_progress: Callable[[Progress], None] | None,
    ) -> None:
        with database.reading() as session:
            self._tournament = describe(session, row)
        self._database = database
        self._id = row.id
        self._agenda = agenda
        self._on_progress = on_progress
        self._publish_at = monotonic()

    def report(self, series_in_play: float = 0.0, whole_schedule: float | None = None) -> None:
        """Report the agenda as it is stored, given the seconds that all the rest would take."""
        agenda, tournament = self._agenda, self._tournament
        seconds_left = agenda.rule.seconds_left(whole_schedule)
        if monotonic() >= self._publish_at:
            self._publish_at = monotonic() + _PUBLISH_SECONDS
            in_play = round(series_in_play)
            self._publish(heard_at=time.time(), series_in_play=in_play, seconds_left=seconds_left)
        if self._on_progress:
            players = tournament.rules.players
            progress = Progress(
                tournament=tournament.name,
                series_done=(agenda.scheduled - len(agenda.unplayed)) * players,
                series_dropped=agenda.dropped * players,
                series_in_flight=series_in_play,
                series=max(agenda.scheduled * players, agenda.rule.most_series),
                seed_hash=tournament.seed_hash if tournament.is_rated else None,
                status=agenda.rule.status(),
                seconds_left=seconds_left,
            )
            self._on_progress(progress)

    def close(self) -> None:
        """Say that play has stopped. If the database has gone, the silence will say it."""
        with suppress(DatabaseError):
            self._publish(heard_at=None, series_in_play=None, seconds_left=None)

    def _publish(self, **values: float | None) -> None:
        with self._database.writing() as session:
            statement = update(TournamentRow).where(col(TournamentRow.id) == self._id)
            session.connection().execute(statement.values(values))

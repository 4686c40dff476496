"""Plays queued tournaments first, then the practice for milestones, and otherwise the ladder."""

import logging
from collections.abc import Callable
from contextlib import suppress

from sqlmodel import col, select

from arena.contest.lifecycle.climbing import ladder
from arena.contest.lifecycle.starting import resume
from arena.contest.play.progress import Progress
from arena.contest.play.runner import Run
from arena.contest.roster.preflight import active_bots
from arena.contest.roster.submitted import roster_stamp
from arena.contest.tournament.catalog import find
from arena.errors import ArenaError, DatabaseError
from arena.hosting.course.practice import practice_stamp, practise
from arena.hosting.terms import is_low_on_disk, terms
from arena.store.home import Home, database_of
from arena.store.tables import TournamentRow


class _CancelledError(Exception):
    """A _CancelledError stops play that the organisers no longer want."""


class PlayQueue:
    def __init__(self, home: Home, workers: int | None = None) -> None:
        self._home = home
        self._workers = workers
        self._settled_field: object = None
        self._practised: object = None

    def play_next(self) -> bool:
        """Play the next thing until it ends or is called off. Return False if there is none."""
        with suppress(_CancelledError):
            if name := self._queued():
                self._play_tournament(name)
            elif self._wants_practice():
                self._practise()
            elif self._wants_ladder() and (field := self._field()) != self._settled_field:
                rules = terms(self._home).settings.rules
                if len(active_bots(self._home, rules)) >= rules.players:
                    ladder(self._home, run=self._run(self._wants_ladder))
                self._settled_field = field
            else:
                return False
        return True

    def _play_tournament(self, name: str) -> None:
        problem = None
        try:
            resume(self._home, name, run=self._run(lambda: self._queued() == name))
        except DatabaseError:
            raise  # it stays queued
        except ArenaError as error:
            problem = str(error)
        with database_of(self._home).writing() as session:
            row = find(session, name)
            row.queued, row.problem = False, problem

    def _practise(self) -> None:
        stamp = practice_stamp(self._home)
        for problem in practise(self._home, self._run(lambda: not self._queued())):
            logging.getLogger(__name__).warning("A milestone has no practice: %s", problem)
        self._practised = stamp

    def _wants_practice(self) -> bool:
        is_new = practice_stamp(self._home) not in (None, self._practised)
        return is_new and not is_low_on_disk(self._home)

    def _run(self, is_wanted: Callable[[], bool]) -> Run:
        def go_on_if_wanted(_: Progress) -> None:
            if not is_wanted():
                raise _CancelledError

        return Run(workers=self._workers, on_progress=go_on_if_wanted)

    def _queued(self) -> str | None:
        query = select(TournamentRow.name).where(col(TournamentRow.queued))
        with database_of(self._home).reading() as session:
            return session.exec(query.order_by(col(TournamentRow.id))).first()

    def _wants_ladder(self) -> bool:
        is_on = terms(self._home).ladder_on and not is_low_on_disk(self._home)
        return is_on and not (self._queued() or self._wants_practice())

    def _field(self) -> object:
        with database_of(self._home).reading() as session:
            return terms(self._home).settings.rules, roster_stamp(session)

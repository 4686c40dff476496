"""Plays a round robin of thinking bots on a virtual clock, so that days of play take seconds.

The dispatcher, the jobs, their rotations and their allowances are the real ones. The bots and the
cards are not: a round is four turns, each of which stands for a quarter of its moves, and a coin
decides it. `make bench FIGURES=thinking-real` checks the costs below against a real run.
"""

import asyncio
import heapq
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import count
from queue import Empty
from random import Random
from types import SimpleNamespace
from unittest import mock

from arena.contest.play.agenda import Agenda
from arena.contest.play.dispatcher import Dispatcher
from arena.contest.settings import Settings
from arena.contest.tournament import groups
from arena.contest.tournament.schedule import pass_size, schedule
from arena.contest.tournament.stop_rules import PassEnds, StopRule, TimeBudget
from arena.referee.job import Meeting, Setup
from arena.referee.tables.play import play_meetings
from arena.referee.tables.player import Player
from arena.store.results import read_results

COMMAND_SECONDS = 1.5
"""The command and its workers take so long to start, and to end."""
START_SECONDS = 0.25
MOVE_SECONDS = 0.0005
"""A move that is asked for on its own takes the arena so long."""
MOVES_A_ROUND, TURNS_A_ROUND = 58, 4


def steady(seconds):
    """A bot is a function from how far a round is, from 0 to 1, to the seconds of a move."""
    return lambda _: seconds


@dataclass
class Played:
    workers: int
    seconds: float = 0.0
    thinking: float = 0.0
    """It is counted when its meeting is stored."""
    wasted: float = 0.0
    """So much thinking was never stored."""
    most_at_risk: float = 0.0
    """At the worst moment, one worker had so many seconds of thinking that were not stored."""
    longest_meeting: float = 0.0
    forecasts: list = field(default_factory=list)
    """Each is a moment, and the time that was then said to be left."""

    @property
    def busy(self):
        return self.thinking / (self.workers * self.seconds)

    def worst_forecast(self):
        """Return the largest relative error, from a fifth of the way to nine tenths."""
        return max(
            abs(said / (self.seconds - at) - 1)
            for at, said in self.forecasts
            if 0.2 < at / self.seconds < 0.9
        )


def round_robin(bots, workers, series=2, budget=None):
    return _World(bots, workers).play(Settings(series=series, budget=budget))


class _World:
    """This is the executor, the dispatcher's inbox and the clock.

    A job does not hear from the dispatcher, so it is played at once, and its results wait for
    their moments.
    """

    memory_for_job = 2**50

    def __init__(self, bots, workers):
        self.bots, self.slots, self.played = bots, workers, Played(workers)
        self.now, self.in_job = COMMAND_SECONDS, 0.0
        self.unstored = {}
        self._coming, self._inbox, self._order = [], [], count()

    def play(self, settings):
        passes = groups.everyone(len(self.bots), 2)
        lineups, rule = schedule(passes, settings), StopRule()
        programs = dict(enumerate(self.bots))
        setup = Setup(
            programs=programs, rules=settings.rules, limits=settings.limits, host=None, seed=""
        )
        stand_ins = {
            "contest.play.dispatcher.monotonic": lambda: self.now,
            "contest.tournament.stop_rules.monotonic": lambda: self.now,
            "contest.play.dispatcher.SimpleQueue": lambda: self,
            "referee.tables.play.players_of": self._players,
            "referee.tables.rotation.Table": _Table,
            "referee.system.processes.kill_descendants": lambda: None,
        } | {
            f"referee.tables.{module}.perf_counter": lambda: self.in_job
            for module in ("allowance", "play", "player", "rotation")
        }
        with ExitStack() as stack:
            self._loop = stack.enter_context(asyncio.Runner())
            for name, stand_in in stand_ins.items():
                stack.enter_context(mock.patch(f"arena.{name}", stand_in))
            if settings.budget:
                rule = TimeBudget(settings.budget, 0, PassEnds(pass_size(passes)))
            agenda = Agenda([(Meeting(*it), None) for it in enumerate(lineups, 1)], rule)
            dispatcher = Dispatcher(setup, agenda, self)
            for result in dispatcher.results():
                for meeting in result.played:
                    assert meeting.number in agenda.unplayed, "it was played twice"
                    agenda.settle(meeting, read_results("12|21"))
                if self.now > 1.01 * (self.played.forecasts or [(0,)])[-1][0]:
                    self.played.forecasts.append((self.now, dispatcher.seconds_left or 0))
        last = rule.last_meeting(agenda.last_played) or len(lineups)
        assert all(number > last for number in agenda.unplayed), "it is left unfinished"
        self.played.seconds = self.now
        return self.played

    def submit(self, job, listener):
        def at_its_moment(deliver, result):
            played = self.played
            played.most_at_risk = max(played.most_at_risk, sum(self.unstored.values()))
            for seconds in map(self.unstored.pop, result.played):
                played.thinking += seconds
                played.longest_meeting = max(played.longest_meeting, seconds)
            heapq.heappush(self._coming, (self.in_job, next(self._order), deliver, result))

        self.in_job, self.unstored, last = self.now, {}, Future()
        rest = self._loop.run(play_meetings(job, lambda part: at_its_moment(listener, part)))
        at_its_moment(last.set_result, rest)
        self.played.wasted += sum(self.unstored.values())
        return last

    def put(self, message):
        self._inbox.append(message)

    def qsize(self):
        return len(self._inbox)

    def get(self, timeout=None):
        if not self._inbox:
            if not self._coming:
                raise Empty
            self.now, _, deliver, result = heapq.heappop(self._coming)
            deliver(result)
        return self._inbox.pop(0)

    def _players(self, setup):
        return {at: _Player(at, self, setup) for at in setup.programs}


class _Player(Player):
    def __init__(self, entrant, world, setup):
        super().__init__(entrant, None, setup)
        self._world = world

    async def start(self):
        self._world.in_job += START_SECONDS
        self.max_tables = self._setup.limits.tables

    async def ask(self, tables):
        self.results.clear()
        if not tables:
            return []
        world, table, moves = self._world, tables[0], MOVES_A_ROUND / TURNS_A_ROUND
        thinking = moves * world.bots[self.entrant](table.turns / (TURNS_A_ROUND - 1))
        world.in_job += thinking + moves * MOVE_SECONDS
        world.unstored[table.meeting] = world.unstored.get(table.meeting, 0) + thinking
        self.pace = 2
        return [None]


class _Table:
    round = SimpleNamespace(faults=())

    def __init__(self, number, setup, meeting, rotation):
        self.id, self.meeting, self.entrants = number, meeting, meeting.seats(rotation)
        self.series = SimpleNamespace(score=[0, 0], is_over=False)
        self.played, self._points = [], setup.rules.points_to_win
        self._coin = Random(meeting.series_number(rotation))
        self.deal()

    def deal(self):
        self.turns, self.engine = 0, SimpleNamespace(is_over=self._is_over, to_move=0)

    def answer(self, _):
        self.turns += 1
        self.engine.to_move = self.turns % 2
        return None if self._is_over() else self.entrants[self.engine.to_move]

    def _is_over(self):
        return self.turns == TURNS_A_ROUND

    def end_round(self):
        self.played.append(None)
        self.series.score[self._coin.randrange(2)] += 1
        self.series.is_over = self._points in self.series.score
        return [b"", b""]

    def forget(self, entrant):
        pass

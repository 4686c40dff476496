"""Keeps an executor's slots filled with jobs, and passes on their results as they come."""

import math
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from heapq import nlargest
from itertools import chain, islice, takewhile
from queue import Empty, SimpleQueue
from time import monotonic

from arena.contest.play.agenda import Agenda
from arena.contest.play.job_size import FILL, MAX_SIZE, JobCutter, job_seconds
from arena.contest.play.speeds import Speeds
from arena.referee.job import Meeting, MeetingsJob, Setup, deals_of
from arena.referee.results import JobResult
from arena.referee.workers.pool import Executor

_WAIT_SECONDS = 0.5
_IN_SIGHT = 3 * MAX_SIZE
"""The most untaken meetings among which a job's are chosen."""
_SMALL_REST_SECONDS = 3.0
"""Less play than this is not worth a job of its own, and goes with the one before."""


@dataclass(eq=False)
class _Flight:
    """A flight is a job that is running."""

    meetings: set[Meeting]
    """These are still the job's to play."""
    meetings_by_entrant: Counter[int]
    last: int
    """This is the highest number among the meetings that it has not handed back."""
    unstored_seconds: float = 0.0
    series_in_play: float = 0.0


class Dispatcher:
    """The dispatcher cuts the agenda into jobs, as far as its stop rule allows."""

    def __init__(self, setup: Setup, agenda: Agenda, executor: Executor) -> None:
        self.setup = setup
        """It is replaced when a new stage brings new entrants."""
        self._agenda = agenda
        self._executor = executor
        self._speeds = Speeds(setup.rules)
        self._flights: set[_Flight] = set()
        self._inbox: SimpleQueue[tuple[_Flight, JobResult | Future[JobResult]]] = SimpleQueue()
        self._begun_at = monotonic()

    @property
    def series_in_play(self) -> float:
        """Return about how many series have been played that a stop would lose."""
        return sum(flight.series_in_play for flight in self._flights)

    @property
    def seconds_left(self) -> float | None:
        """Return how long the whole agenda should still take, or None before any round ends."""
        if not self._speeds.measured:
            return None
        speeds = self._speeds
        play = speeds.seconds_of_all(self._agenda.meetings_by_entrant) - self._unstored_seconds()
        play /= min(self._executor.slots, len(self._agenda.unplayed)) or 1
        for flight in self._flights:  # no other worker can help with a running job
            play = max(
                play, speeds.seconds_of_all(flight.meetings_by_entrant) - flight.unstored_seconds
            )
        return speeds.seconds_with_starts(max(play, 0.0))

    def results(self) -> Iterator[JobResult]:
        """Yield what is new at least twice a second. The caller settles it on the agenda."""
        agenda = self._agenda
        while agenda.unplayed and self._horizon() and monotonic() < agenda.rule.deadline:
            while len(self._flights) < self._executor.slots and (job := self._next_job()):
                self._submit(job)
            if not self._flights:
                return
            news = JobResult()
            try:
                with suppress(Empty):
                    self._receive(news, *self._inbox.get(timeout=_WAIT_SECONDS))
                    for _ in range(self._inbox.qsize()):
                        self._receive(news, *self._inbox.get())
            except Exception:
                yield news  # what came before a job failed is still stored
                raise
            yield news

    def _submit(self, job: MeetingsJob) -> None:
        flight = _Flight(set(job.meetings), _by_entrant(job.meetings), max(job.meetings).number)
        self._flights.add(flight)
        last = self._executor.submit(job, lambda result: self._inbox.put((flight, result)))
        last.add_done_callback(lambda _: self._inbox.put((flight, last)))

    def _receive(
        self, news: JobResult, flight: _Flight, result: JobResult | Future[JobResult]
    ) -> None:
        if isinstance(result, Future):
            self._flights.remove(flight)
            result = result.result()
        self._speeds.learn(result)
        flight.meetings.difference_update(result.played, result.handed_back)
        flight.meetings_by_entrant.subtract(_by_entrant([*result.played, *result.handed_back]))
        if result.handed_back:
            flight.last = max((meeting.number for meeting in flight.meetings), default=0)
        flight.series_in_play = result.series_in_play
        flight.unstored_seconds += sum(effort.seconds for effort in result.efforts.values())
        flight.unstored_seconds -= sum(self._speeds.seconds_of(it.lineup) for it in result.played)
        news.add(result)

    def _unstored_seconds(self) -> float:
        return sum(max(flight.unstored_seconds, 0.0) for flight in self._flights)

    def _horizon(self) -> float:
        agenda, left = self._agenda, self.seconds_left
        rate = len(agenda.unplayed) / left if left else None
        if rate:  # more workers do not shorten the longest meeting, which must also end in time
            longest = sum(nlargest(self.setup.rules.players, self._speeds.measured.values()))
            rate *= max(0.0, 1 - 3 * longest / max(agenda.rule.deadline - monotonic(), 1e-3))
        done = next(iter(agenda.unplayed)) - 1
        begun = max(done, agenda.last_played, *(flight.last for flight in self._flights))
        return agenda.rule.horizon(done, begun, rate)

    def _next_job(self) -> MeetingsJob | None:
        horizon = self._horizon()
        taken = {meeting for flight in self._flights for meeting in flight.meetings}
        nearest = islice(self._agenda.unplayed.values(), len(taken) + _IN_SIGHT)
        due = takewhile(lambda meeting: meeting.number <= horizon, nearest)
        free = [meeting for meeting in due if meeting not in taken]
        if not free:
            return None
        wanted, allowed = self._job_seconds(free, taken)
        cutter = JobCutter(self._speeds, self.setup.limits, self._executor.memory_for_job)
        if horizon < math.inf:  # the schedule may be cut, so it must be played without gaps
            meetings = cutter.in_order(self._each_deal_once(free), wanted)
        else:
            free = self._each_deal_once(self._unmeasured_first(free, taken))
            meetings = cutter.among_few_bots(free, wanted)
        setup = self.setup.of_entrants(_by_entrant(meetings))
        efforts = {entrant: self._speeds.efforts[entrant] for entrant in setup.programs}
        longest, spare = self._allowed(math.inf), cutter.spare_memory(setup.programs)
        return MeetingsJob(setup, meetings, allowed, efforts, longest, spare)

    def _each_deal_once(self, free: list[Meeting]) -> list[Meeting]:
        """Keep the first meeting of each deal, so that no process of a job sees a deck twice."""
        firsts: dict[int, Meeting] = {}
        for meeting in free:
            firsts.setdefault(deals_of(meeting.number, self.setup.same_deals), meeting)
        return list(firsts.values())

    def _allowed(self, elapsed: float) -> float:
        """Return how long a job may play, once the run has lasted `elapsed` seconds."""
        # A job that the deadline cuts off loses all that it has not stored.
        time_left = self._agenda.rule.deadline - monotonic()
        return min(job_seconds(self.setup.rules.players, elapsed), time_left / 2)

    def _job_seconds(self, free: list[Meeting], taken: set[Meeting]) -> tuple[float, float]:
        """Return how long the next job is meant to play, and the longest that it may."""
        allowed = self._allowed(monotonic() - self._begun_at)
        # Until a bot is measured this is a guess, and a job hands back what it has no time for.
        wanted = FILL * (allowed if self._speeds.measured else self._allowed(math.inf))
        if len(free) < _IN_SIGHT:  # the end is near, and all workers should reach it together
            untaken = self._speeds.seconds_of_all(_by_entrant(free))
            running = self._speeds.seconds_of_all(_by_entrant(taken)) - self._unstored_seconds()
            wanted = min(wanted, (untaken + running) / self._executor.slots)
            if self._speeds.measured and untaken - wanted < min(wanted / 2, _SMALL_REST_SECONDS):
                return untaken, max(allowed, untaken / FILL)
        return wanted, allowed

    def _unmeasured_first(self, free: list[Meeting], taken: set[Meeting]) -> list[Meeting]:
        """Begin at the first bot that has not played, since the time left depends on each."""
        seen = self._speeds.measured.keys() | _by_entrant(taken).keys()
        first = next((at for at, it in enumerate(free) if not seen.issuperset(it.lineup)), 0)
        return free[first:] + free[:first]


def _by_entrant(meetings: list[Meeting] | set[Meeting]) -> Counter[int]:
    return Counter(chain.from_iterable(meeting.lineup for meeting in meetings))

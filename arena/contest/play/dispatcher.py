"""Keeps an executor's slots filled with jobs, and passes on their results."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice, takewhile
from time import monotonic

from arena.contest.play.agenda import Agenda
from arena.contest.play.job_size import MAX_SIZE, JobSizer
from arena.referee.job import JobResult, MeetingsJob, Setup
from arena.referee.workers.pool import Executor


class Dispatcher:
    """The dispatcher cuts the agenda into jobs, as far as its stop rule allows."""

    def __init__(self, setup: Setup, agenda: Agenda, executor: Executor) -> None:
        self._setup = setup
        self._agenda = agenda
        self._executor = executor
        self._sizer = JobSizer(setup.limits.memory)
        self._in_flight: dict[Future[JobResult], MeetingsJob] = {}
        self._begun = agenda.last_played

    def results(self) -> Iterator[list[JobResult]]:
        """Yield the new results at least twice a second. The caller settles them on the agenda."""
        agenda = self._agenda
        while agenda.unplayed and self._horizon() and monotonic() < agenda.rule.deadline:
            while len(self._in_flight) < self._executor.slots and (job := self._next_job()):
                self._in_flight[self._executor.submit(job)] = job
                self._begun = max(self._begun, job.meetings[-1].number)
            if not self._in_flight:
                return
            done, _ = wait(self._in_flight, timeout=0.5, return_when=FIRST_COMPLETED)
            for future in done:
                del self._in_flight[future]
                self._sizer.learn(future.result())
                yield [future.result()]
            if not done:
                yield []

    def _horizon(self) -> float:
        done = next(iter(self._agenda.unplayed)) - 1
        rate = self._sizer.meetings_a_second
        slots = self._executor.slots
        return self._agenda.rule.horizon(done, max(self._begun, done), rate and rate * slots)

    def _next_job(self) -> MeetingsJob | None:
        horizon, slots = self._horizon(), self._executor.slots
        nearest = islice(self._agenda.unplayed.values(), 3 * MAX_SIZE * slots)
        due = list(takewhile(lambda meeting: meeting.number <= horizon, nearest))
        taken = {meeting for job in self._in_flight.values() for meeting in job.meetings}
        free = [meeting for meeting in due if meeting not in taken]
        if not free:
            return None
        left = len(due) - self._executor.series_in_flight / self._setup.rules.players
        meetings = self._sizer.cut(free, left / slots, self._executor.memory_for_job)
        setup = self._setup.of_entrants(entrant for met in meetings for entrant in met.lineup)
        # A job that the deadline cuts off is lost whole.
        seconds = min(self._sizer.seconds, (self._agenda.rule.deadline - monotonic()) / 2)
        return MeetingsJob(setup, meetings, seconds)

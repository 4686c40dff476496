"""Keeps an executor's slots filled with jobs, and hands their results to the writer."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from itertools import islice, takewhile
from time import monotonic

from arena.contest.play.job_size import MAX_SIZE, Pacing
from arena.contest.play.writer import Writer
from arena.contest.tournament.stop_rules import Course
from arena.referee.job import Job, JobResult
from arena.referee.workers.pool import Executor


class Dispatcher:
    def __init__(self, any_job: Job, writer: Writer, course: Course, executor: Executor) -> None:
        """`any_job` has all the programs, and no meetings."""
        self._any_job = any_job
        self._writer = writer
        self._course = course
        self._executor = executor
        self._pacing = Pacing(any_job.limits.memory)
        self._in_flight: dict[Future[JobResult], Job] = {}
        self._begun = writer.played_before

    def play(self, report: Callable[[int, float], None]) -> None:
        """`report` is told the meetings that are left, and the series played by running jobs."""
        report(len(self._writer.unplayed), 0.0)
        while self._writer.unplayed and self._horizon() and monotonic() < self._course.deadline:
            while len(self._in_flight) < self._executor.slots and (job := self._next_job()):
                self._in_flight[self._executor.submit(job)] = job
                self._begun = max(self._begun, job.meetings[-1].number)
            if not self._in_flight:
                return
            done, _ = wait(self._in_flight, timeout=0.5, return_when=FIRST_COMPLETED)
            for future in done:
                del self._in_flight[future]
                self._pacing.learn(future.result())
                self._writer.store(future.result())
            report(len(self._writer.unplayed), self._executor.series_in_flight)

    def _horizon(self) -> float:
        done = next(iter(self._writer.unplayed)) - 1
        rate = self._pacing.meetings_a_second
        slots = self._executor.slots
        return self._course.horizon(done, max(self._begun, done), rate and rate * slots)

    def _next_job(self) -> Job | None:
        horizon, slots = self._horizon(), self._executor.slots
        nearest = islice(self._writer.unplayed.values(), 3 * MAX_SIZE * slots)
        due = list(takewhile(lambda meeting: meeting.number <= horizon, nearest))
        taken = {meeting for job in self._in_flight.values() for meeting in job.meetings}
        free = [meeting for meeting in due if meeting not in taken]
        if not free:
            return None
        left = len(due) - self._executor.series_in_flight / self._any_job.rules.players
        meetings = self._pacing.cut(free, left / slots, self._executor.memory_for_job)
        programs = self._any_job.programs
        return replace(
            self._any_job,
            programs={entrant: programs[entrant] for met in meetings for entrant in met.lineup},
            meetings=meetings,
            # A job that the deadline cuts off is lost whole.
            seconds=min(self._pacing.seconds, (self._course.deadline - monotonic()) / 2),
        )

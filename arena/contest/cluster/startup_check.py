"""Tells a bot that cannot start from a worker that cannot start it, as for lack of a runtime."""

import asyncio
from dataclasses import replace

from arena.contest.cluster.machine import UnfitError
from arena.durak import Reason
from arena.referee.job import Job, JobResult
from arena.referee.workers.pool import WorkerPool


class StartupCheck:
    def __init__(self, any_job: Job) -> None:
        self._any_job = any_job
        self._pool = WorkerPool(1)
        self._starts_here: dict[int, bool] = {}

    async def excuse(self, result: JobResult, started: set[int]) -> None:
        """Raises if a bot that has never started on the worker does start on this machine."""
        started |= {entrant for entrant, conduct in result.conduct.items() if conduct.has_started}
        for entrant, conduct in result.conduct.items():
            failure = next((it for it in conduct.incidents if it.reason is Reason.STARTUP), None)
            if failure and entrant not in started and await self._starts(entrant):
                said = "".join(failure.output.strip().splitlines()[-1:])
                raise UnfitError(
                    f"{self._any_job.programs[entrant].name} starts on the coordinator and not on"
                    f" this worker, where {failure.detail}{f': {said:.200}' if said else '.'}"
                )

    def close(self) -> None:
        self._pool.close()

    async def _starts(self, entrant: int) -> bool:
        if entrant not in self._starts_here:
            job = replace(self._any_job, programs={entrant: self._any_job.programs[entrant]})
            result = await asyncio.wrap_future(self._pool.submit(job))
            self._starts_here[entrant] = result.conduct[entrant].has_started
        return self._starts_here[entrant]

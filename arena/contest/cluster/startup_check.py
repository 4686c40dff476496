"""Tells a bot that cannot start from a worker that cannot start it, as for lack of a runtime."""

import asyncio

from arena.contest.cluster.machine import UnfitError
from arena.durak import Reason
from arena.referee.job import Setup, StartupJob
from arena.referee.results import JobResult
from arena.referee.workers.pool import WorkerPool


class StartupCheck:
    def __init__(self) -> None:
        self._pool = WorkerPool(1)
        self._starts_here: dict[int, bool] = {}

    async def require_fit(self, setup: Setup, result: JobResult, started: set[int]) -> None:
        """Raise `UnfitError` if a bot that has never started on the worker does start here."""
        started |= {entrant for entrant, conduct in result.conduct.items() if conduct.has_started}
        for entrant, conduct in result.conduct.items():
            failure = next((it for it in conduct.incidents if it.reason is Reason.STARTUP), None)
            if failure and entrant not in started and await self._starts(setup, entrant):
                said = "".join(failure.output.strip().splitlines()[-1:])
                raise UnfitError(
                    f"{setup.programs[entrant].name} starts on the coordinator and not on"
                    f" this worker, where {failure.detail}{f': {said:.200}' if said else '.'}"
                )

    def close(self) -> None:
        self._pool.close()

    async def _starts(self, setup: Setup, entrant: int) -> bool:
        if entrant not in self._starts_here:
            job = StartupJob(setup.of_entrants([entrant]))
            result = await asyncio.wrap_future(self._pool.submit(job))
            self._starts_here[entrant] = result.conduct[entrant].has_started
        return self._starts_here[entrant]

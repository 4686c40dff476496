"""Watches a bot's process tree: its memory, its processes, and what it does out of turn."""

import asyncio
from time import perf_counter

from arena.durak import Reason
from arena.referee import system
from arena.referee.blame import BotFaultError
from arena.referee.job import Limits
from arena.units import size_text

INTERVAL_SECONDS = 0.2
_IDLE_SHARE = 0.2
"""Of a core: what a bot may use beyond its turns before it is frozen between them."""
_CROWD = 4
"""With more threads than this at work at once, a bot yields its cores to all others."""


def out_of_memory(limits: Limits) -> BotFaultError:
    return BotFaultError(Reason.MEMORY, f"it used more than {size_text(limits.memory)} of memory")


class Watch:
    def __init__(self, limits: Limits) -> None:
        self.peak_memory = 0
        self.breach: BotFaultError | None = None
        """The limit for which the tree was killed."""
        self._pid = 0
        self._task: asyncio.Task[None] | None = None
        self._limits = limits
        self._restless = False
        self._frozen: list[int] = []
        self._turn_began: float | None = None
        self._turn_seconds = 0.0
        self._cpu_seconds = 0.0

    def begin(self, pid: int) -> None:
        self._pid = pid
        self._task = asyncio.create_task(self._keep())

    def end(self) -> None:
        if self._task is not None:
            self._task.cancel()
            self.peak_memory = max(self.peak_memory, system.usage_of(self._pid).memory)

    def turn_begins(self) -> None:
        """Start-up counts as a turn."""
        self._turn_began = perf_counter()
        if self._frozen:
            system.thaw(self._frozen)
            self._frozen = []

    def turn_ends(self) -> None:
        self._count_turn_time()
        self._turn_began = None
        if self._restless:
            self._frozen = system.freeze(self._pid)

    async def _keep(self) -> None:
        while self.breach is None:
            await asyncio.sleep(INTERVAL_SECONDS)
            self._look()

    def _look(self) -> None:
        usage, limits = system.usage_of(self._pid), self._limits
        self.peak_memory = max(self.peak_memory, usage.memory)
        if usage.exceeds(limits.memory):
            self.breach = out_of_memory(limits)
        elif usage.threads > limits.processes:
            detail = f"it started more than {limits.processes} processes and threads"
            self.breach = BotFaultError(Reason.CRASH, detail)
        if self.breach:
            system.kill_tree(self._pid)
            return

        self._count_turn_time()
        computed, self._cpu_seconds = usage.cpu_seconds - self._cpu_seconds, usage.cpu_seconds
        self._restless |= computed - self._turn_seconds > _IDLE_SHARE * INTERVAL_SECONDS
        self._turn_seconds = 0.0
        if self._restless:
            if sum(map(system.runnable_threads, usage.pids)) > _CROWD:
                system.demote(usage.pids)
            if self._turn_began is None:
                self._frozen = system.freeze(self._pid)

    def _count_turn_time(self) -> None:
        if self._turn_began is not None:
            now = perf_counter()
            self._turn_seconds += now - self._turn_began
            self._turn_began = now

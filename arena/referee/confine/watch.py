"""Watches a bot's process tree: its memory, its processes, and what it does out of turn."""

import asyncio
from time import perf_counter

from arena.durak import Reason
from arena.referee.blame import BotFaultError, HostFaultError
from arena.referee.confine.cgroup import Cgroup
from arena.referee.job import Limits
from arena.referee.system import processes
from arena.referee.system.usage import runnable_threads, usage_of
from arena.units import size_text

INTERVAL_SECONDS = 0.2
_IDLE_SHARE = 0.2
"""Of a core: what a bot may use beyond its turns before it is frozen between them."""
_FIRST_PENALTY_INTERVALS, _PENALTY_GROWTH = 2, 4
"""Freezing makes a quick move several times slower, and Java's compiler offends only at first."""
_MOST_BUSY_THREADS = 8
"""With more threads than this at work at once, a bot yields its cores to all others."""


class Watch:
    def __init__(self, limits: Limits) -> None:
        self.peak_memory = 0
        self._breach: BotFaultError | HostFaultError | None = None
        self._group: Cgroup | None = None
        self._pid = 0
        self._task: asyncio.Task[None] | None = None
        self._limits = limits
        self._penalty = 0
        """The number of intervals for which the bot is still to be frozen between its turns."""
        self._next_penalty = _FIRST_PENALTY_INTERVALS
        self._demoted: set[int] = set()
        self._frozen: set[int] = set()
        self._turn_began: float | None = None
        self._turn_seconds = 0.0
        self._cpu_seconds = 0.0

    def begin(self, pid: int, group: Cgroup) -> None:
        self._pid, self._group = pid, group
        self._task = asyncio.create_task(self._watch_until_breach())

    def end(self) -> None:
        if self._task is not None:
            self._task.cancel()
            self.peak_memory = max(self.peak_memory, usage_of(self._pid).memory)

    def breach(self) -> BotFaultError | HostFaultError | None:
        """Return the fault for a broken limit or a lack of memory, even if just one child died."""
        if self._breach is None and self._group is not None and self._group.lost_a_member():
            self._breach = self._group.host_fault()
            if self._breach is None:
                self._breach = self._out_of_memory()
                self.peak_memory = max(self.peak_memory, self._limits.memory)
        return self._breach

    def turn_begins(self) -> None:
        """Start timing a turn, or start-up, and thaw the bot if it is frozen."""
        self._turn_began = perf_counter()
        if self._frozen:
            processes.thaw(self._frozen)
            self._frozen = set()

    def turn_ends(self) -> None:
        self._count_turn_time()
        self._turn_began = None
        if self._penalty:
            self._frozen |= processes.freeze(self._pid, self._frozen)

    async def _watch_until_breach(self) -> None:
        while self._breach is None:
            await asyncio.sleep(INTERVAL_SECONDS)
            self._check_usage()

    def _check_usage(self) -> None:
        usage, limits = usage_of(self._pid), self._limits
        self.peak_memory = max(self.peak_memory, usage.memory)
        if usage.exceeds(limits.memory):
            self._breach = self._out_of_memory()
        elif usage.threads > limits.processes:
            detail = f"it started more than {limits.processes} processes and threads"
            self._breach = BotFaultError(Reason.CRASH, detail)
        if self.breach():
            processes.kill_tree(self._pid)
            return

        self._count_turn_time()
        computed, self._cpu_seconds = usage.cpu_seconds - self._cpu_seconds, usage.cpu_seconds
        if computed - self._turn_seconds > _IDLE_SHARE * INTERVAL_SECONDS:
            self._penalty = self._next_penalty
            self._next_penalty *= _PENALTY_GROWTH
        elif self._penalty and self._turn_seconds and not self._demoted:
            self._penalty -= 1
        self._turn_seconds = 0.0
        if self._penalty:
            if self._demoted or sum(map(runnable_threads, usage.pids)) > _MOST_BUSY_THREADS:
                self._demoted &= usage.pids
                self._demoted |= set(filter(processes.demote, usage.pids - self._demoted))
            if self._turn_began is None:
                self._frozen |= processes.freeze(self._pid, self._frozen)

    def _out_of_memory(self) -> BotFaultError:
        detail = f"it used more than {size_text(self._limits.memory)} of memory"
        return BotFaultError(Reason.MEMORY, detail)

    def _count_turn_time(self) -> None:
        if self._turn_began is not None:
            now = perf_counter()
            self._turn_seconds += now - self._turn_began
            self._turn_began = now

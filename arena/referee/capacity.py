"""Works out how many jobs this machine's cores and memory can hold."""

from arena.durak import Rules
from arena.referee.job import Limits
from arena.referee.system import processes
from arena.referee.system.usage import usable_memory

_SHARE_FOR_BOTS = 0.8


def memory_for_bots() -> int:
    return int(usable_memory() * _SHARE_FOR_BOTS)


def memory_for_table(rules: Rules, limits: Limits) -> int:
    """Return the bytes that the bots at one table take if they all reach their limit."""
    return rules.players * limits.memory


def jobs_that_fit(cores: int, memory: int, rules: Rules, limits: Limits) -> int:
    """Return one job for each core that has the memory for a table, and at least one."""
    return max(1, min(cores, memory // memory_for_table(rules, limits)))


def cores_for(workers: int) -> list[int | None]:
    """Return the core that each worker keeps to, or None for each if they do not fill the cores.

    On a core of their own, a worker's bots wake sooner and disturb no others. With fewer workers,
    the system knows better which cores are free.
    """
    cores = processes.usable_cores()
    return [*cores] if workers == len(cores) else [None] * workers

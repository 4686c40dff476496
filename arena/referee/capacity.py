"""What this machine has for bots."""

from arena.durak import Rules
from arena.referee import system
from arena.referee.job import Limits

_SHARE_FOR_BOTS = 0.8


def memory_for_bots() -> int:
    return int(system.usable_memory() * _SHARE_FOR_BOTS)


def memory_for_table(rules: Rules, limits: Limits) -> int:
    """What the bots at one table take if they all reach their limit."""
    return rules.players * limits.memory


def jobs_that_fit(cores: int, memory: int, rules: Rules, limits: Limits) -> int:
    """One for each core, as far as each has the memory for a table, and at least one."""
    return max(1, min(cores, memory // memory_for_table(rules, limits)))


def cores_for(workers: int) -> list[int | None]:
    """With a worker for each core, each keeps to its own: its bots wake sooner and disturb no
    others. With fewer, the system knows better which cores are free."""
    cores = system.usable_cores()
    return [*cores] if workers == len(cores) else [None] * workers

"""Shares out this machine's cores."""

from arena.contest.settings import Settings
from arena.referee import system
from arena.referee.capacity import memory_for_bots


def workers_that_fit(settings: Settings) -> int:
    """One for each core, if the bots at one table on each can all reach their limit."""
    one_table = settings.rules.players * settings.limits.memory
    return max(1, min(len(system.usable_cores()), memory_for_bots() // one_table))


def leave_a_core() -> None:
    """Keep this process, its workers and their bots off one core, if there are several."""
    first, *others = system.usable_cores()
    system.stay_on(*others or [first])


def give_way() -> None:
    """For a process whose work can wait."""
    system.be_nice()

"""Shares out this machine's cores."""

from arena.contest.settings import Settings
from arena.referee.capacity import jobs_that_fit, memory_for_bots
from arena.referee.system import processes


def workers_that_fit(settings: Settings) -> int:
    cores = len(processes.usable_cores())
    return jobs_that_fit(cores, memory_for_bots(), settings.rules, settings.limits)


def leave_a_core() -> None:
    """Keep this process, its workers and their bots off one core, if there are several."""
    first, *others = processes.usable_cores()
    processes.pin_to_cores(*others or [first])


def lower_priority() -> None:
    """Lower the priority of this process, whose work can wait."""
    processes.lower_priority()

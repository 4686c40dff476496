"""Shares out this machine's cores."""

from arena.contest.settings import Settings
from arena.referee.capacity import jobs_that_fit, memory_for_bots
from arena.referee.system.processes import lower_priority as lower_priority  # for the server
from arena.referee.system.processes import pin_to_cores, usable_cores


def workers_that_fit(settings: Settings) -> int:
    cores = len(usable_cores())
    return jobs_that_fit(cores, memory_for_bots(), settings.rules, settings.limits)


def leave_a_core() -> None:
    """Keep this process, its workers and their bots off one core, if there are several."""
    first, *others = usable_cores()
    pin_to_cores(*others or [first])

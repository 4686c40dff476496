"""Defines the two ways in which a turn can fail. The type says whose fault it is."""

from arena.durak import Reason
from arena.errors import ArenaError


class BotFaultError(Exception):
    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason
        self.detail = detail


class HostFaultError(ArenaError):
    """The arena or the machine failed. It costs no bot anything."""


class DamageError(HostFaultError):
    """A bot's stored files do not have their hash. Only the same files can repair them."""


class ChangedFilesError(HostFaultError):
    """A bot's files changed during a job, so its latest rounds are void. It can be tried again."""


HOST_FAULT_TRIES = 3

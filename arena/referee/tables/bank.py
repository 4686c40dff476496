"""Keeps the time that a bot may spend in a round beyond its move limit.

Nobody can tell which turn of a request the time went on, nor which table a bot thinks about. So
with a bank a bot sits at one table, and a turn has its request to itself.
"""

from arena.durak import Round
from arena.referee.bot.clock import FineStopwatch
from arena.referee.bot.connection import Request
from arena.referee.job import Limits
from arena.v1 import bot_pb2 as pb


class Bank:
    """A Bank outlasts its bot's processes, and only a turn that is answered changes it."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._round: Round | None = None
        self._seconds = 0.0

    def offered(self, request: Request, round_: Round) -> Request:
        """Return the request for a turn of this round, with what is in the bank added."""
        limits = self._limits
        if round_ is not self._round:
            self._round, self._seconds = round_, limits.time_bank
        bank_ms = round(self._seconds * 1000)
        terms = pb.Request(
            time_limit_ms=round(limits.move_time * 1000) + bank_ms,
            time_bank_ms=bank_ms,
            time_increment_ms=round(limits.time_increment * 1000),
        )
        data = request.data + terms.SerializeToString()  # of a field given twice, the last counts
        return request._replace(data=data, bank=bank_ms / 1000, stopwatch=FineStopwatch())

    def settle(self, seconds: float) -> None:
        """Take out what an answer's `seconds` were over the move limit, and add the increment."""
        over = max(seconds - self._limits.move_time, 0.0)
        self._seconds = max(self._seconds - over, 0.0) + self._limits.time_increment

"""What a bot is told when a round ends."""

from typing import NamedTuple

from arena.durak.events import Event
from arena.durak.outcome import Outcome


class RoundResult(NamedTuple):
    seat: int
    round_number: int
    outcome: Outcome
    faulted_seats: tuple[int, ...]
    history: tuple[Event, ...]
    score: tuple[int, ...]
    """By seat, this round included."""
    series_over: bool

    @property
    def won(self) -> bool:
        return self.seat in self.outcome.winners

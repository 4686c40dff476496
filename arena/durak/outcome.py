"""Describes how a round ended: the places, and any forfeits."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from arena.durak.rules import Rules


class Reason(StrEnum):
    """A Reason is why a bot forfeits a round. Rounds store its position: add only at the end."""

    TIMEOUT = "timeout"
    ILLEGAL_MOVE = "illegal_move"
    CRASH = "crash"
    PROTOCOL = "protocol"
    MEMORY = "memory"
    STARTUP = "startup"


class Fault(NamedTuple):
    """A Fault says which seat forfeited a round, why and when."""

    seat: int
    reason: Reason
    move: int
    """This many moves had been made before the fault."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """An Outcome holds the place in which each seat finished a round."""

    places: tuple[int, ...]
    """Places are listed by seat and count from 1. Seats that tie, and partners, share one."""

    @classmethod
    def judge(cls, order: Sequence[int], faulted: Collection[int], rules: Rules) -> "Outcome":
        """Return the outcome that ranks sides by when they went out, and faulted ones last."""
        sides = [rules.side_of(seat) for seat in range(rules.players)]
        lateness = dict.fromkeys(sides, 0)
        for seat, side in enumerate(sides):
            late = rules.players + 1 if seat in faulted else order[seat]
            lateness[side] = max(lateness[side], late)
        return cls.ranked([lateness[side] for side in sides])

    @classmethod
    def ranked(cls, values: Sequence[int]) -> "Outcome":
        """Return the outcome that ranks the seats by these values, with the lowest first."""
        distinct = sorted(set(values))
        return cls(tuple(distinct.index(value) + 1 for value in values))

    @property
    def is_draw(self) -> bool:
        """Whether every seat shares first place."""
        return max(self.places) == 1

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that get a point: the first out, or none in a draw."""
        return self._seats_at(1)

    @property
    def losers(self) -> tuple[int, ...]:
        """The seats in last place, or none in a draw."""
        return self._seats_at(max(self.places))

    @property
    def loser(self) -> int | None:
        """The durak, if there is just one."""
        losers = self.losers
        return losers[0] if len(losers) == 1 else None

    def _seats_at(self, place: int) -> tuple[int, ...]:
        if self.is_draw:
            return ()
        return tuple([seat for seat, held in enumerate(self.places) if held == place])

    def __str__(self) -> str:
        if self.is_draw:
            return "a draw"
        if self.loser is not None:
            return f"seat {self.loser} is the durak"
        return f"seats {' and '.join(map(str, self.losers))} are last"

"""Defines the course of a tournament of ties. Bots go by their entrants' numbers, in seed order."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from arena.store.results import Lineup

Bracket = Literal["winners", "losers", "third place", "final", "swiss"]
Decider = Literal["series", "rounds", "extra pairs", "seed", "benching", "bye", "draw"]


class Terms(NamedTuple):
    """The terms are fixed at the start. With the results, they give the whole course."""

    bots: int
    pairs: int
    """The number of mirrored pairs in a tie."""
    extra_pairs: int = 0
    double: bool = False
    swiss_stages: int = 0
    """It is 0 for a knockout."""


class Slot(NamedTuple):
    """A slot is one side of a tie. Its bot is None until the tie that it comes from is decided."""

    bot: int | None
    winner_of: int | None = None
    loser_of: int | None = None


@dataclass
class Fixture:
    """A fixture is a tie as far as it has got. A bye has one slot."""

    number: int
    stage: str
    bracket: Bracket
    slots: tuple[Slot, ...]
    series: dict[int, list[int | None]] = field(default_factory=dict)
    """By the number of each played series, these are its rounds' winners, with None for a draw."""
    extra_pairs: int = 0
    is_void: bool = False
    """Both bots are benched, or both have failed to start in every round."""
    winner: int | None = None
    decided_by: Decider | None = None

    @property
    def bots(self) -> Lineup:
        return tuple(slot.bot for slot in self.slots if slot.bot is not None)

    @property
    def loser(self) -> int | None:
        others = [bot for bot in self.bots if self.winner not in (None, bot)]
        return others[0] if others else None

    def rounds_won(self, bot: int) -> int:
        return sum(rounds.count(bot) for rounds in self.series.values())

    def series_won(self, bot: int) -> int:
        return sum(_lead(rounds, bot) > 0 for rounds in self.series.values())

    def deciding_round(self) -> tuple[int, int] | None:
        """Return the series and the round that secured the win, if play decided the tie."""
        if self.winner is None or self.decided_by not in ("series", "rounds", "extra pairs"):
            return None
        lead, left, last_won = 0, len(self.series), None
        for number, rounds in self.series.items():
            if self.winner in rounds:
                last_won = number, len(rounds) - rounds[::-1].index(self.winner)
            its_lead = _lead(rounds, self.winner)
            lead, left = lead + (its_lead > 0) - (its_lead < 0), left - 1
            if self.decided_by == "series" and lead > left:
                break
        return last_won


def _lead(rounds: list[int | None], bot: int) -> int:
    """Return the rounds that the bot has won, less those that it has lost."""
    return sum(1 if winner == bot else -1 for winner in rounds if winner is not None)


class Line(NamedTuple):
    """A line is one bot's place. Only a Swiss table has the figures."""

    place: int
    bot: int
    points: float | None = None
    buchholz: float | None = None
    sonneborn_berger: float | None = None
    round_lead: int | None = None


@dataclass
class Course:
    """A course has the ties in playing order, the places, and what is to be played next."""

    fixtures: list[Fixture] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    wanted: list[Lineup] = field(default_factory=list)
    """These meetings come next, and are not on the schedule yet."""
    is_over: bool = True
    """The umpire sets this to False at the first meeting that has no results."""

    @property
    def winner(self) -> int | None:
        return self.lines[0].bot if self.is_over else None

    def add(self, stage: str, bracket: Bracket, *slots: Slot) -> Fixture:
        self.fixtures.append(Fixture(len(self.fixtures) + 1, stage, bracket, slots))
        return self.fixtures[-1]

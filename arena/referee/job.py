"""Defines the jobs that go to a worker. They are plain values, as their results are."""

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import add, sub
from pathlib import Path
from typing import NamedTuple, Self

from arena.durak import Rules
from arena.errors import ArenaError
from arena.referee.host import Host

MAX_TABLES = 256
MAX_TRIAL_ROUNDS = 20


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The limits say what every bot is allowed. Times are in seconds."""

    move_time: float = 0.5
    startup_time: float = 10.0
    tables: int = MAX_TABLES
    """The most series that one process plays at once."""
    memory: int = 2**30
    """The bytes that the bot's whole process tree may take."""
    processes: int = 256
    """Threads count too."""
    scratch: int = 64 * 2**20
    """The bytes that it may write in the sandbox."""
    build_time: float = 900.0
    """The limit for fetching packages, and again for the build command."""
    build_size: int = 4 * 2**30
    time_bank: float = 0.0
    """The time that its moves in a round may together take beyond `move_time`."""
    time_increment: float = 0.0
    """The time that each move adds to the bank."""

    @property
    def has_time_bank(self) -> bool:
        return bool(self.time_bank or self.time_increment)

    def __post_init__(self) -> None:
        for what, seconds in (("move", self.move_time), ("start-up", self.startup_time)):
            if not 0.001 <= seconds <= 3600:
                raise ArenaError(f"The {what} time must be from 1 ms to 1 hour, not {seconds:g} s.")
        for what, seconds in (("bank", self.time_bank), ("increment", self.time_increment)):
            if seconds and not 0.001 <= seconds <= 3600:
                raise ArenaError(
                    f"The time {what} must be 0, or from 1 ms to 1 hour, not {seconds:g} s."
                )
        for what in ("tables", "processes"):
            if getattr(self, what) < 1:
                raise ArenaError(
                    f"The number of {what} must be 1 or more, not {getattr(self, what)}."
                )
        for what in ("memory", "scratch", "build_size"):
            if not 2**20 <= getattr(self, what) <= 2**40:
                raise ArenaError(f"The limit on {what} must be from 1 MB to 1,024 GB.")


def memory_to_allow(limits: Limits, peak: int) -> int:
    """Return the bytes to set aside for a bot: twice its peak, or with none half its limit."""
    return min(2 * peak or limits.memory // 2, limits.memory)


class Program(NamedTuple):
    """A program is as much of a bot as a worker needs."""

    name: str
    folder: Path
    """The folder is named for the hash of its files."""
    python: str | None = None
    """This is its author's own interpreter, if it is not to run on the arena's."""
    parameters: Mapping[str, str] | None = None
    digest: str = ""
    """Its files must have this hash, if there is one."""


class Meeting(NamedTuple):
    """Some bots play the same decks once from each seat. With two bots it is a mirrored pair."""

    number: int
    """This is its place in the schedule, from 1. It picks its decks, through `deals_of`."""
    lineup: tuple[int, ...]
    """These are the entrants' numbers by seat, in the first series."""

    def seats(self, rotation: int) -> tuple[int, ...]:
        return self.lineup[rotation:] + self.lineup[:rotation]

    def series_number(self, rotation: int) -> int:
        return (self.number - 1) * len(self.lineup) + rotation + 1


class SameDeals(NamedTuple):
    """These meetings come in runs of `size`, and every run has the deals of the first."""

    first: int
    last: int
    size: int
    deal: int = 0
    """If it is given, every run has the deals from this number on instead."""


def deals_of(meeting: int, same_deals: Sequence[SameDeals]) -> int:
    """Return the number of the meeting whose decks this one plays, which is usually its own."""
    for first, last, size, deal in reversed(same_deals):
        if first <= meeting <= last:
            return (deal or first) + (meeting - first) % size
    return meeting


@dataclass(frozen=True, kw_only=True)
class Setup:
    """The setup is what every kind of job needs: the bots, and the terms on which they play."""

    programs: dict[int, Program]
    """They are kept by entrant number."""
    rules: Rules
    limits: Limits
    host: Host
    seed: str
    keep_prints: bool = False
    """Note what the bots print at each move. It makes them play one table at a time."""
    same_deals: Sequence[SameDeals] = ()
    """A job must not have two meetings with the same deals, or a process could see both."""

    def of_entrants(self, entrants: Iterable[int]) -> Self:
        """Return the same setup with the programs of these entrants alone."""
        return replace(self, programs={entrant: self.programs[entrant] for entrant in entrants})


@dataclass
class Effort:
    """An effort adds up the time that one bot's turns have taken, and how far they have got."""

    seconds: float = 0.0
    rounds: int = 0
    series: int = 0
    rounds_of_series: int = 0
    """The number of the rounds that were in series that have ended."""

    def __add__(self, other: "Effort") -> "Effort":
        return Effort(*map(add, vars(self).values(), vars(other).values()))

    def __sub__(self, other: "Effort") -> "Effort":
        return Effort(*map(sub, vars(self).values(), vars(other).values()))

    def seconds_per_series(self, rules: Rules) -> float | None:
        """Return the bot's seconds in a series, or None until it has seen a round to its end."""
        if not self.rounds:
            return None
        # Until series have ended, one is taken to be four fifths as long as it can be.
        usual_rounds = (rules.points_to_win - 1) * rules.players * 0.8 + 1
        rounds_per_series = (self.rounds_of_series + usual_rounds) / (self.series + 1)
        return self.seconds / self.rounds * rounds_per_series


class MeetingsJob(NamedTuple):
    """This job plays meetings of a tournament, each once from each seat."""

    setup: Setup
    meetings: list[Meeting]
    seconds: float = math.inf
    """Meetings that would not fit in this much play are handed back. At least one is played."""
    efforts: Mapping[int, Effort] = {}
    """This is what the bots have taken so far, by entrant. The job measures the others itself."""
    longest: float = 0.0
    """It may play this long instead, if starting its bots takes much of its time."""
    spare_memory: float = math.inf
    """The bytes in which bots that have never played must fit together, or they do not start."""

    def without(self, handed_back: Container[Meeting]) -> "MeetingsJob":
        """Return the job as it is tried again, after it has handed these meetings back."""
        return self._replace(meetings=[it for it in self.meetings if it not in handed_back])


class TrialJob(NamedTuple):
    """This job tries entrant 0: it plays `meetings` to their end, and only opens the `crowd`."""

    setup: Setup
    meetings: list[Meeting]
    crowd: list[Meeting]


class GuestJob(NamedTuple):
    """This job plays each meeting once, unmirrored, with an entrant who plays from outside."""

    setup: Setup
    meetings: list[Meeting]
    guest: int


class StartupJob(NamedTuple):
    """This job only starts each bot, to see whether it can."""

    setup: Setup


Job = MeetingsJob | TrialJob | GuestJob | StartupJob

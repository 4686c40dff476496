"""Defines the plain values that go to a worker and come back."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from arena.durak import Fault, Reason, Rules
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
    """One process plays at most so many series at once."""
    memory: int = 2**30
    """The bot's whole process tree may take so many bytes."""
    processes: int = 256
    """Threads count too."""
    scratch: int = 64 * 2**20
    """In the sandbox it may write so many bytes."""
    build_time: float = 900.0
    """Fetching packages may take so long, and so may the build command."""
    build_size: int = 4 * 2**30

    def __post_init__(self) -> None:
        for what, seconds in (("move", self.move_time), ("start-up", self.startup_time)):
            if not 0.001 <= seconds <= 3600:
                raise ArenaError(f"The {what} time must be from 1 ms to 1 hour, not {seconds:g} s.")
        for what in ("tables", "processes"):
            if getattr(self, what) < 1:
                raise ArenaError(
                    f"The number of {what} must be 1 or more, not {getattr(self, what)}."
                )
        for what in ("memory", "scratch", "build_size"):
            if not 2**20 <= getattr(self, what) <= 2**40:
                raise ArenaError(f"The limit on {what} must be from 1 MB to 1,024 GB.")


class Program(NamedTuple):
    """A program is as much of a bot as a worker needs."""

    name: str
    folder: Path
    """The folder is named for the hash of its files."""
    python: str | None = None
    """This is its author's own interpreter, if it is not to run on the arena's."""
    parameters: Mapping[str, str] | None = None


class Meeting(NamedTuple):
    """Some bots play the same decks once from each seat. With two bots it is a mirrored pair."""

    number: int
    """This is its place in the schedule, from 1, which also picks its decks."""
    lineup: tuple[int, ...]
    """These are the entrants' numbers by seat, in the first series."""

    def seats(self, rotation: int) -> tuple[int, ...]:
        return self.lineup[rotation:] + self.lineup[:rotation]

    def series_number(self, rotation: int) -> int:
        return (self.number - 1) * len(self.lineup) + rotation + 1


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

    def of_entrants(self, entrants: Iterable[int]) -> Self:
        """Return the same setup with the programs of these entrants alone."""
        return replace(self, programs={entrant: self.programs[entrant] for entrant in entrants})


class MeetingsJob(NamedTuple):
    """This job plays meetings of a tournament, each once from each seat."""

    setup: Setup
    meetings: list[Meeting]
    seconds: float = math.inf
    """Meetings not begun in about this much play are handed back. At least one is played."""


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


class PlayedRound(NamedTuple):
    packed: bytes
    places: tuple[int, ...]
    faults: tuple[Fault, ...]
    prints: dict[int, str]
    """What was printed is kept by the number of moves made before."""


class Incident(NamedTuple):
    """An incident is one fault, with what is known of its cause."""

    entrant: int
    reason: Reason
    detail: str
    output: str
    """This is the last that the bot printed."""
    series: int | None = None
    """It is None if no round was charged, because several turns were open, or none."""
    round: int | None = None
    move: int | None = None
    """So many moves had been made."""


@dataclass
class Conduct:
    """Conduct is how one bot behaved in a job."""

    incidents: list[Incident] = field(default_factory=list)
    output: str = ""
    answer_times: Counter[int] = field(default_factory=Counter)
    """Its decisions are counted by `time_bucket`."""
    slowest_reply: float = 0.0
    slowest_start: float = 0.0
    peak_memory: int = 0
    most_tables: int = 0
    rounds: int = 0

    @property
    def has_started(self) -> bool:
        return self.slowest_start > 0


@dataclass
class JobResult:
    played: dict[Meeting, list[list[PlayedRound]]]
    """Each whole meeting has its series here, by rotation."""
    conduct: dict[int, Conduct]
    start_seconds: float
    play_seconds: float


_BUCKETS_PER_DOUBLING = 8


def time_bucket(seconds: float) -> int:
    """Return a time's bucket. Buckets are 9% apart, so that many times take little room."""
    return round(math.log2(max(seconds, 1e-6)) * _BUCKETS_PER_DOUBLING)


def bucket_seconds(bucket: int) -> float:
    return float(2 ** (bucket / _BUCKETS_PER_DOUBLING))


def mean_seconds(answer_times: Mapping[int, int]) -> float:
    total = sum(bucket_seconds(bucket) * count for bucket, count in answer_times.items())
    return total / max(sum(answer_times.values()), 1)

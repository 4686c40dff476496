"""The plain values that go to a worker and come back."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from arena.durak import Fault, Reason, Rules
from arena.errors import ArenaError
from arena.referee.host import Host

MAX_TABLES = 256
MAX_TRIAL_ROUNDS = 20


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What every bot is allowed. Times are in seconds."""

    move_time: float = 0.5
    startup_time: float = 10.0
    tables: int = MAX_TABLES
    """The most series that one process plays at once."""
    memory: int = 2**30
    """Bytes, for the bot's whole process tree."""
    processes: int = 256
    """Threads count too."""
    scratch: int = 64 * 2**20
    """Bytes that it may write, in the sandbox."""
    build_time: float = 900.0
    """For each step: fetching packages, and the build command."""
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
    """A bot, as much of it as a worker needs."""

    name: str
    folder: Path
    """Named for the hash of its files."""
    python: str | None = None
    """Its author's own interpreter, if it is not to run on the arena's."""
    parameters: Mapping[str, str] | None = None


class Meeting(NamedTuple):
    """Some bots play the same decks once from each seat. With two bots, a mirrored pair."""

    number: int
    """Its place in the schedule, from 1, which also picks its decks."""
    lineup: tuple[int, ...]
    """The entrants' numbers by seat, in the first series."""

    def seats(self, rotation: int) -> tuple[int, ...]:
        return self.lineup[rotation:] + self.lineup[:rotation]

    def series_number(self, rotation: int) -> int:
        return (self.number - 1) * len(self.lineup) + rotation + 1


@dataclass(frozen=True, kw_only=True)
class Job:
    programs: dict[int, Program]
    """By entrant number."""
    meetings: list[Meeting]
    """With none, the job is a roll call: its bots are only started."""
    rules: Rules
    limits: Limits
    host: Host
    seed: str
    seconds: float = math.inf
    """Meetings not begun in about this much play are handed back. At least one is played."""
    keep_prints: bool = False
    """Note what the bots print at each move. It makes them play one table at a time."""
    trial_series: int = 0
    """Makes the job a trial, in which only so many meetings are played to their end."""
    guest: int | None = None
    """An entrant with no program, who plays from outside. No meeting is then mirrored."""


class PlayedRound(NamedTuple):
    packed: bytes
    places: tuple[int, ...]
    faults: tuple[Fault, ...]
    prints: dict[int, str]
    """By the number of moves made before."""


class Incident(NamedTuple):
    """One fault, with what is known of its cause."""

    entrant: int
    reason: Reason
    detail: str
    output: str
    """The last that the bot printed."""
    series: int | None = None
    """None if no round was charged, because several turns were open, or none."""
    round: int | None = None
    move: int | None = None
    """How many moves had been made."""


@dataclass
class Conduct:
    """How one bot behaved in a job."""

    incidents: list[Incident] = field(default_factory=list)
    output: str = ""
    answer_times: Counter[int] = field(default_factory=Counter)
    """Decisions by `time_bucket`."""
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
    """Each whole meeting's series, by rotation."""
    conduct: dict[int, Conduct]
    start_seconds: float
    play_seconds: float


_BUCKETS_PER_DOUBLING = 8


def time_bucket(seconds: float) -> int:
    """Times are counted in steps of 9%, so that any number of them takes little room."""
    return round(math.log2(max(seconds, 1e-6)) * _BUCKETS_PER_DOUBLING)


def bucket_seconds(bucket: int) -> float:
    return float(2 ** (bucket / _BUCKETS_PER_DOUBLING))


def mean_seconds(answer_times: Mapping[int, int]) -> float:
    total = sum(bucket_seconds(bucket) * count for bucket, count in answer_times.items())
    return total / max(sum(answer_times.values()), 1)

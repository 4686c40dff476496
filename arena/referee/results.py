"""Defines what comes back from a worker, in parts while a job runs and the rest at its end."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.durak import Fault, Reason
from arena.referee.job import Effort, Meeting


class PlayedRound(NamedTuple):
    packed: bytes
    places: tuple[int, ...]
    faults: tuple[Fault, ...]
    prints: dict[int, str]
    """What was printed is kept by the number of moves made before."""
    notes: Mapping[int, dict[int, str]] = {}
    """A seat that gave notes has them here by the number of the move, from 1."""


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
    """The number of moves that had been made."""


@dataclass
class Conduct:
    """Conduct is how one bot behaved in a job, or in a part of one."""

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

    def add(self, later: "Conduct") -> None:
        """Take in how the bot behaved later."""
        self.incidents += later.incidents
        self.output = later.output or self.output
        self.answer_times.update(later.answer_times)
        self.rounds += later.rounds
        for worst in ("slowest_reply", "slowest_start", "peak_memory", "most_tables"):
            setattr(self, worst, max(getattr(self, worst), getattr(later, worst)))


@dataclass
class JobResult:
    """A result holds what has happened in a job since its last result."""

    played: dict[Meeting, list[list[PlayedRound]]] = field(default_factory=dict)
    """Each whole meeting has its series here, by rotation."""
    conduct: dict[int, Conduct] = field(default_factory=dict)
    efforts: dict[int, Effort] = field(default_factory=dict)
    start_seconds: float = 0.0
    """The time that went on starting and stopping bots."""
    handed_back: list[Meeting] = field(default_factory=list)
    """The job will not play these."""
    series_in_play: float = 0.0
    """About how many series have been played in meetings that are not whole yet."""

    def add(self, later: "JobResult") -> None:
        """Take in the meetings and the conduct of a later result."""
        self.played |= later.played
        self.handed_back += later.handed_back
        for entrant, conduct in later.conduct.items():
            self.conduct.setdefault(entrant, Conduct()).add(conduct)


class Interim(NamedTuple):
    """A worker sends this for a result that is not its job's last."""

    result: JobResult


Listener = Callable[[JobResult], None]
"""A listener is told each result of a job but the last, on some other thread."""

_BUCKETS_PER_DOUBLING = 8


def time_bucket(seconds: float) -> int:
    """Return a time's bucket. Buckets are 9% apart, so that many times take little room."""
    return round(math.log2(max(seconds, 1e-6)) * _BUCKETS_PER_DOUBLING)


def bucket_seconds(bucket: int) -> float:
    return float(2 ** (bucket / _BUCKETS_PER_DOUBLING))


def mean_seconds(answer_times: Mapping[int, int]) -> float:
    total = sum(bucket_seconds(bucket) * count for bucket, count in answer_times.items())
    return total / max(sum(answer_times.values()), 1)

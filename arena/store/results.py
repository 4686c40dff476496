"""A meeting's lineup and results as short text, so that rankings never open the rounds.

Results look like `12 21,0:timeout|21 21`: series between bars, rounds between spaces, each round
its places by seat and then any faults as seat and reason. A dropped meeting has no series.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from arena.durak import Fault, Reason

Played = tuple[tuple[int, ...], str]
"""A meeting's lineup, and its results as stored."""


class RoundSummary(NamedTuple):
    places: tuple[int, ...]
    faults: tuple[tuple[int, Reason], ...]


def write_lineup(lineup: Sequence[int]) -> str:
    return ",".join(map(str, lineup))


@lru_cache(maxsize=2**16)
def read_lineup(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(",")))


def write_round(places: Sequence[int], faults: Iterable[Fault]) -> str:
    return "".join(map(str, places)) + "".join(f",{fault.seat}:{fault.reason}" for fault in faults)


def join_rounds(rounds: Iterable[str]) -> str:
    return " ".join(rounds)


def join_series(series: Iterable[str]) -> str:
    return "|".join(series)


def split_series(results: str) -> list[str]:
    return results.split("|") if results else []


@lru_cache(maxsize=2**14)
def read_series(text: str) -> tuple[RoundSummary, ...]:
    return tuple(map(_read_round, text.split()))


@lru_cache(maxsize=2**12)
def _read_round(text: str) -> RoundSummary:
    places, *faults = text.split(",")
    return RoundSummary(
        tuple(map(int, places)), tuple((int(fault[0]), Reason(fault[2:])) for fault in faults)
    )

"""Stores a meeting's lineup and results as short text, so that rankings never open the rounds.

Results look like `12 21,0:timeout|21 21`: series between bars, rounds between spaces, each round
its places by seat and then any faults as seat and reason. Only this module knows that text. A
million rounds hold only some hundreds of distinct series, so each is read once and then shared.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from sqlalchemy import ColumnElement, Dialect, String, TypeDecorator, type_coerce

from arena.durak import Fault, Outcome, Reason


class RoundSummary(NamedTuple):
    """A round's summary has its places by seat, and the seat and reason of each fault."""

    places: tuple[int, ...]
    faults: tuple[tuple[int, Reason], ...] = ()

    @classmethod
    def of(cls, places: tuple[int, ...], faults: Iterable[Fault]) -> Self:
        return cls(places, tuple((fault.seat, fault.reason) for fault in faults))


Lineup = tuple[int, ...]
"""A lineup has the entrants' numbers by seat, in a meeting's first series."""
SeriesSummary = tuple[RoundSummary, ...]
Results = tuple[SeriesSummary, ...]
"""A meeting's results are its series by rotation. A dropped meeting has none."""


def score_of_first(results: Results) -> tuple[int, int, int]:
    """Return the rounds that the first of a meeting's two bots has won, drawn and lost."""
    losses = [
        None if (loser := Outcome(round_.places).loser) is None else loser == its_seat
        for its_seat, rounds in enumerate(results)
        for round_ in rounds
    ]
    return losses.count(False), losses.count(None), losses.count(True)


class LineupText(TypeDecorator[Lineup]):
    """A column of this type holds a `Lineup`."""

    impl, cache_ok = String, True

    def process_bind_param(self, value: Lineup | None, dialect: Dialect) -> str | None:
        return None if value is None else ",".join(map(str, value))

    def process_result_value(self, value: str | None, dialect: Dialect) -> Lineup | None:
        return None if value is None else _read_lineup(value)


class ResultsText(TypeDecorator[Results]):
    """A column of this type holds `Results`."""

    impl, cache_ok = String, True

    def process_bind_param(self, value: Results | None, dialect: Dialect) -> str | None:
        return None if value is None else "|".join(map(_write_series, value))

    def process_result_value(self, value: str | None, dialect: Dialect) -> Results | None:
        return None if value is None else read_results(value)


def holds_a_fault(results: object) -> ColumnElement[bool]:
    """Return the condition that a column of results has a round with a fault."""
    return type_coerce(results, String).contains(":")


@lru_cache(maxsize=2**14)
def read_results(text: str) -> Results:
    """Return the results that are stored as this text."""
    return tuple(map(read_series, text.split("|"))) if text else ()


def split_results(texts: Sequence[str], seats: int) -> list[str]:
    """Return the text of each rotation of these stored results, empty if it was not played."""
    series = "|".join(texts).split("|")
    if len(series) < seats * len(texts):  # a bot was benched in the middle of a meeting
        return [each for text in texts for each in (text + "|" * seats).split("|")[:seats]]
    return series


def split_lineups(texts: Sequence[str]) -> list[str]:
    """Return the entrants' numbers in these stored lineups, one after another."""
    return ",".join(texts).split(",")


@lru_cache(maxsize=2**16)
def _read_lineup(text: str) -> Lineup:
    return tuple(map(int, text.split(",")))


@lru_cache(maxsize=2**14)
def read_series(text: str) -> SeriesSummary:
    """Return the series that is stored as this text."""
    return tuple(map(_read_round, text.split()))


@lru_cache(maxsize=2**12)
def _read_round(text: str) -> RoundSummary:
    places, *faults = text.split(",")
    return RoundSummary(
        tuple(map(int, places)), tuple((int(fault[0]), Reason(fault[2:])) for fault in faults)
    )


@lru_cache(maxsize=2**14)
def _write_series(series: SeriesSummary) -> str:
    return " ".join(
        "".join(map(str, places)) + "".join(f",{seat}:{reason}" for seat, reason in faults)
        for places, faults in series
    )

"""Checks an export against a tournament's seed and its published hash, with no database."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from arena.contest.benching import Bench
from arena.contest.entrants import Entrant
from arena.contest.environment import environment_for
from arena.contest.ranking import DISQUALIFIED, Standing, standings
from arena.contest.record_files import read_records
from arena.contest.settings import Settings
from arena.contest.tally import Tally
from arena.durak import Record, Rules
from arena.durak.decks import Decks, seed_hash
from arena.durak.series import Series
from arena.errors import ArenaError
from arena.referee.job import Meeting
from arena.store import results as text
from arena.text import typed_path
from arena.toml_file import decode

_COMPARED = (
    "mu",
    "sigma",
    "rounds_won",
    "rounds_lost",
    "series_won",
    "series_lost",
    "faults",
)
_TOLERANCE = 1e-3


@dataclass(frozen=True, kw_only=True)
class Audit:
    rounds: int
    series: int
    fewest_series: int
    """That any two bots who met played together. An export cut short shows here."""
    most_series: int
    standings: list[Standing]
    """Worked out from the export alone."""


class _Played(NamedTuple):
    number: int
    bots: tuple[str, ...]
    results: str
    rules: Rules


def audit(
    export: str | Path,
    seed: str,
    published_hash: str,
    *,
    rankings: str | Path | None = None,
    method: str = "fit",
) -> Audit:
    """Raises at the first thing that is wrong. `rankings` is a file of `arena rankings --json`."""
    if seed_hash(seed) != published_hash.strip().lower():
        raise ArenaError(
            f"That seed has the hash {seed_hash(seed)}, which is not the published one."
        )
    played = list(_checked_series(export, seed))
    if not played:
        raise ArenaError(f"{export} holds no round records.")
    rules, names = played[0].rules, list(dict.fromkeys(bot for it in played for bot in it.bots))
    bench = Bench()
    meetings = list(_meetings(played, names, bench))
    entrants = [Entrant(name, 0, "") for name in names]
    published = {} if rankings is None else _read_rankings(typed_path(rankings))
    # The organiser's decisions are not in the rounds, so they are taken as published, and shown.
    rows = {bot: published.get(name, {}) for bot, name in enumerate(names)}
    disqualified = {bot for bot, row in rows.items() if row.get("benched") == DISQUALIFIED}
    tally = Tally.of(rules, entrants, meetings, {*bench.benched, *disqualified})
    tally.disqualified = disqualified
    tally.staff = {bot for bot, row in rows.items() if row.get("is_staff")}
    method = Settings(method=method).method if rules.players == 2 else "classic"
    ranked = list(standings(tally, method, environment_for(rules)).values())
    if rankings is not None:
        _compare(ranked, published, rankings)
    together = Counter(frozenset(each.bots) for each in played).values()
    return Audit(
        rounds=sum(len(text.read_series(each.results)) for each in played),
        series=len(played),
        fewest_series=min(together),
        most_series=max(together),
        standings=ranked,
    )


def _checked_series(export: str | Path, seed: str) -> Iterator[_Played]:
    last, rules = 0, None
    for number, rounds in groupby(read_records(export), key=lambda each: each[0].get("series")):
        if type(number) is not int or number <= last:
            raise ArenaError(f"After series {last} comes series {number!r:.20}: not as exported.")
        in_series = list(rounds)
        last, rules = number, rules or in_series[0][1].rules
        yield _check_series(number, in_series, rules, seed)


def _check_series(
    number: int, rounds: list[tuple[dict[str, Any], Record]], rules: Rules, seed: str
) -> _Played:
    series = Series(rules, Decks(seed, (number - 1) // rules.players + 1))
    bots = rounds[0][0].get("bots")
    if not isinstance(bots, list) or len(bots) != rules.players:
        raise ArenaError(f"Series {number} does not name a bot for each seat.")
    for data, record in rounds:
        deal = series.deal().deal
        agrees = {
            "is played after the series was over": not series.is_over,
            "is missing": data.get("round") == series.round_number,
            "has other rules than the first": record.rules == rules,
            "has other bots than its series": data.get("bots") == bots,
            "is not the deal that the seed gives": record.deal.stock == deal.stock
            and list(map(set, record.deal.hands)) == list(map(set, deal.hands)),
            "has the wrong dealer": data.get("dealer") == series.dealer,
            "has the wrong leader": record.deal.leader == deal.leader,
        }
        for otherwise, holds in agrees.items():
            if not holds:
                raise ArenaError(f"Series {number}, round {series.round_number} {otherwise}.")
        series.add(record.outcome)
    if not series.is_over:
        raise ArenaError(f"Series {number}, round {series.round_number} is missing.")
    summary = (text.write_round(record.outcome.places, record.faults) for _, record in rounds)
    return _Played(number, tuple(map(str, bots)), text.join_rounds(summary), rules)


def _meetings(
    played: list[_Played], names: list[str], bench: Bench
) -> Iterator[tuple[Meeting, str]]:
    """Only a benching can explain a missing series."""
    players, expected = played[0].rules.players, 1
    for number, group in groupby(played, key=lambda each: (each.number - 1) // players + 1):
        series = list(group)
        if number > expected and not bench.benched:
            raise ArenaError(f"Series {(expected - 1) * players + 1} is missing.")
        bench.skip_to(number)
        meeting = Meeting(number, tuple(map(names.index, series[0].bots)))
        for rotation, each in enumerate(series):
            if each.number != meeting.series_number(rotation):
                raise ArenaError(f"Series {meeting.series_number(rotation)} is missing.")
            if each.bots != tuple(names[bot] for bot in meeting.seats(rotation)):
                raise ArenaError(f"Series {each.number} does not mirror series {series[0].number}.")
        results = text.join_series(each.results for each in series)
        bench.add(meeting, results)
        if (kept := bench.series_kept(meeting)) != len(series):
            wrong = "is missing" if kept > len(series) else "was played by a benched bot"
            raise ArenaError(f"Series {meeting.series_number(min(kept, len(series)))} {wrong}.")
        expected = number + 1
        yield meeting, results


def _read_rankings(path: Path) -> dict[str, dict[str, Any]]:
    try:
        rows = {row["label"]: row for row in json.loads(decode(path.read_bytes()))}
        for row in rows.values():
            row |= {key: float(row[key]) for key in ("rank", *_COMPARED)}
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError):
        raise ArenaError(f"{path} is not what `arena rankings --json` prints.") from None
    return rows


def _compare(
    ranked: list[Standing], published: dict[str, dict[str, Any]], path: str | Path
) -> None:
    # A bot that has played no round has no record to check.
    played = {bot for bot, row in published.items() if row["rounds_won"] or row["rounds_lost"]}
    if absent := played - {standing.label for standing in ranked}:
        raise ArenaError(f"{path} ranks {min(absent)}, which is not in the export.")
    for standing in ranked:
        if standing.label not in published:
            raise ArenaError(f"{path} leaves out {standing.label}.")
        for key in _COMPARED:
            said, found = published[standing.label][key], getattr(standing, key)
            if not abs(said - found) <= _TOLERANCE:
                raise ArenaError(
                    f"{path} gives {standing.label} the {key} {said:g}, not {found:g}."
                )
    # Ranks are compared by way of the ratings, since equal ones may come in either order.
    placed = (standing for standing in ranked if not standing.is_staff)
    for above, below in pairwise(sorted(placed, key=lambda it: published[it.label]["rank"])):
        if below.rank < above.rank and (above.benched or below.mu > above.mu + _TOLERANCE):
            raise ArenaError(f"{path} ranks {above.label} above {below.label}.")

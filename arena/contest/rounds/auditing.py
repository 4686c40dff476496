"""Checks an export against a tournament's seed and its published hash, with no database."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from arena.contest.ranking.counts import Score
from arena.contest.ranking.standings import DISQUALIFIED, Standing, standings
from arena.contest.ranking.tally import Tally
from arena.contest.roster.entrants import Entrant
from arena.contest.rounds.record_files import read_records
from arena.contest.settings import Settings, environment_for
from arena.contest.tournament.benching import Bench
from arena.durak import Deal, Record, Rules
from arena.durak.decks import Decks, seed_hash
from arena.durak.series import Series
from arena.errors import ArenaError
from arena.referee.job import Meeting
from arena.store.results import Results, RoundSummary, SeriesSummary
from arena.text import typed_path

_RATING = ("mu", "sigma", "mu_low", "mu_high", "rank_best", "rank_worst")
_COMPARED = (*_RATING, *Score._fields, "faults")
_TOLERANCE = 1e-3


@dataclass(frozen=True, kw_only=True)
class Audit:
    """An audit says how much of a tournament was checked, and what ranking that gives."""

    rounds: int
    series: int
    fewest_series: int
    """No pairing or group without a benched bot played fewer. An export cut short shows here."""
    most_series: int
    standings: list[Standing]
    """They are worked out from the export alone."""


class _Played(NamedTuple):
    number: int
    bots: tuple[str, ...]
    rounds: SeriesSummary
    rules: Rules


def audit(
    export: str | Path,
    seed: str,
    published_hash: str,
    *,
    rankings: str | Path | None = None,
    method: str = "fit",
) -> Audit:
    """Check an export, and raise `ArenaError` at the first thing that is wrong.

    `rankings` is a file of `arena rankings --json`, which must then agree with the rounds.
    """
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
    published = {} if rankings is None else _read_rankings(typed_path(rankings))
    if left_out := [name for name in names if rankings is not None and name not in published]:
        raise ArenaError(f"{rankings} leaves out {left_out[0]}.")
    names += [name for name in published if name not in names]  # entrants who never played
    entrants = [Entrant(name, 0, "") for name in names]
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
    benched = {names[bot] for bot in bench.benched}
    by_group = Counter(frozenset(each.bots) for each in played)
    whole = [count for group, count in by_group.items() if benched.isdisjoint(group)]
    together = whole or by_group.values()
    return Audit(
        rounds=sum(len(each.rounds) for each in played),
        series=len(played),
        fewest_series=min(together),
        most_series=max(together),
        standings=ranked,
    )


def _checked_series(export: str | Path, seed: str) -> Iterator[_Played]:
    last, rules = 0, None
    for number, rounds in groupby(read_records(export), key=lambda each: each[0].get("series")):
        if type(number) is not int:
            where = f"after series {last}" if last else "at the start"
            raise ArenaError(
                f"The record {where} has no series number. An audit takes what `arena export`"
                " prints; `arena verify` checks the moves of other records."
            )
        if number <= last:
            raise ArenaError(f"After series {last} comes series {number}: not as exported.")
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
    if len(set(map(str, bots))) < len(bots):
        raise ArenaError(
            f"In series {number} a bot plays itself, so the export does not tell the sides apart."
            " `arena verify` checks its moves."
        )
    for data, record in rounds:
        deal = series.deal().deal
        is_as_dealt = _are_alike(record.deal, deal)
        if not is_as_dealt and _are_alike(record.deal, Series(rules, Decks(seed, 1)).deal().deal):
            raise ArenaError(
                f"Series {number} repeats the first deal of series 1. That is right only in a"
                " tuning, which has no ranking to audit: `arena verify` checks its moves."
            )
        agrees = {
            "is played after the series was over": not series.is_over,
            "is missing": data.get("round") == series.round_number,
            "has other rules than the first": record.rules == rules,
            "has other bots than its series": data.get("bots") == bots,
            "is not the deal that the seed gives": is_as_dealt,
            "has the wrong dealer": data.get("dealer") == series.dealer,
            "has the wrong leader": record.deal.leader == deal.leader,
        }
        for otherwise, holds in agrees.items():
            if not holds:
                raise ArenaError(f"Series {number}, round {series.round_number} {otherwise}.")
        series.add(record.outcome)
    if not series.is_over:
        raise ArenaError(f"Series {number}, round {series.round_number} is missing.")
    summary = tuple(RoundSummary.of(record.outcome.places, record.faults) for _, record in rounds)
    return _Played(number, tuple(map(str, bots)), summary, rules)


def _are_alike(one: Deal, other: Deal) -> bool:
    return one.stock == other.stock and [*map(set, one.hands)] == [*map(set, other.hands)]


def _meetings(
    played: list[_Played], names: list[str], bench: Bench
) -> Iterator[tuple[Meeting, Results]]:
    """Yield the series as meetings. Only a benching can explain a missing series."""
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
        results = tuple(each.rounds for each in series)
        bench.add(meeting, results)
        if (kept := bench.series_kept(meeting)) != len(series):
            wrong = "is missing" if kept > len(series) else "was played by a benched bot"
            raise ArenaError(f"Series {meeting.series_number(min(kept, len(series)))} {wrong}.")
        expected = number + 1
        yield meeting, results


def _read_rankings(path: Path) -> dict[str, dict[str, Any]]:
    rows: dict[str, dict[str, Any]] = {}
    try:
        for row in json.loads(path.read_bytes()):
            label = row["label"]
            if label in rows or not re.match(rf"{re.escape(row['name'])}($|[@:]| \(files )", label):
                raise ArenaError(f"{path} lists {label!r:.80} twice, or under another name.")
            rows[label] = row | {key: float(row[key]) for key in ("rank", *_COMPARED)}
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError):
        raise ArenaError(f"{path} is not what `arena rankings --json` prints.") from None
    return rows


def _compare(
    ranked: list[Standing], published: dict[str, dict[str, Any]], path: str | Path
) -> None:
    for standing in ranked:
        row = published[standing.label]
        for key in _COMPARED:
            said, found = row[key], getattr(standing, key)
            if not abs(said - found) <= _TOLERANCE:
                raise ArenaError(
                    f"{path} gives {standing.label} the {key} {said:g}, not {found:g}."
                )
        if bool(row.get("benched")) != bool(standing.benched):
            raise ArenaError(f"{path} is wrong about whether {standing.label} was benched.")
    free = {standing.rank: standing for standing in ranked if not standing.is_staff}
    for standing in ranked:
        said = published[standing.label]["rank"]
        holder = standing if standing.is_staff and not said else free.pop(said, None)
        if holder is None or not _are_level(holder, standing):
            raise ArenaError(
                f"{path} gives {standing.label} the rank {said:g}, not {standing.rank}."
            )


def _are_level(one: Standing, other: Standing) -> bool:
    """Return whether rounding may put these bots, or their like groups, in either order."""
    alike = [(it.is_staff, bool(it.benched), it.group is None) for it in (one, other)]
    return alike[0] == alike[1] and abs(one.mu - other.mu) <= _TOLERANCE

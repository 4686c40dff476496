"""Finds the rounds that a bot played in a tournament, and has them analysed."""

import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path

from sqlalchemy import or_

from arena.contest.analysis.findings import Analysis, analyse_rounds
from arena.contest.roster import parameters
from arena.contest.roster.entrants import Entrant, labels, read_label
from arena.contest.rounds.records import StoredRound, export
from arena.contest.tournament import catalog
from arena.errors import ArenaError
from arena.names import key_of
from arena.store.home import Home, database_of
from arena.text import did_you_mean

_MOST_LISTED = 8


def analyse(
    home: Home,
    tournament: str,
    bot: str,
    *,
    rounds: int = 1000,
    workers: int | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Analysis:
    """Say where a bot's chances went in its first `rounds` of a match, duel or tournament.

    `bot` is its name or its label in the ranking. `on_progress` is told how many rounds are done,
    and of how many. Raise `ArenaError` if the bot has played none.
    """
    if rounds < 1 or (workers is not None and workers < 1):
        raise ArenaError("An analysis needs at least 1 round and 1 worker.")
    rounds = min(rounds, sys.maxsize)
    with database_of(home).reading() as session:
        row = catalog.find(session, tournament)
        entrants = [Entrant.of(entrant) for entrant in catalog.entrants_of(session, row)]
        names = labels(entrants)
        if bot not in names and any(bot == f"{it.name}@{it.version}" for it in entrants):
            bot = read_label(bot)[0]  # a label has a version only where several play
        label = _label_meant(bot, names, row.name)
        numbers = [at for at, name in enumerate(names) if name == label]  # a tuning repeats some
        its_own = or_(*map(catalog.seats_entrant, numbers))
        meetings = [it for it, _ in catalog.played_meetings(session, row, its_own, limit=rounds)]
    spans = (range(it.series_number(0), it.series_number(len(it.lineup))) for it in meetings)
    played = (stored for span in spans for stored in export(home, tournament, series=span))
    return analyse_rounds(islice(played, rounds), label, workers=workers, on_progress=on_progress)


def rounds_of(
    bot: str, exported: Iterable[StoredRound], tournament: str, most: int
) -> tuple[str, list[StoredRound]]:
    """Return a bot's label and its first rounds in an export, which need not list its entrants."""
    known: dict[str, None] = {}
    kept: list[StoredRound] = []
    for stored in exported:
        known |= dict.fromkeys(stored.bots)
        if _fitting(bot, stored.bots):
            kept.append(stored)
        if len(kept) == most:
            break
    if not known:
        raise ArenaError(f"No round of {tournament} has been played.")
    return _label_meant(bot, [*known], tournament), kept


def _fitting(bot: str, known: Sequence[str]) -> list[str]:
    """Return the labels that this can mean, written as a label or as a command takes a bot."""
    if same := [label for label in known if key_of(label) == key_of(bot)]:
        return same
    files, variants = parameters.split(bot)
    path, fitting = Path.cwd() if files == "." else Path(files), []
    names, is_path = {key_of(path.name), key_of(path.stem)}, files != path.stem
    for label in known:
        marked, _, given = label.partition(":")
        if key_of(read_label(marked)[0]) in names and {"", given} & set(variants):
            fitting.append(label)
    unsubmitted = [label for label in fitting if "@" not in label]
    return unsubmitted if is_path and unsubmitted else fitting


def _label_meant(bot: str, known: Sequence[str], tournament: str) -> str:
    known = list(dict.fromkeys(known))
    fitting = _fitting(bot, known)
    if bot in fitting or len(fitting) == 1:
        return bot if bot in fitting else fitting[0]
    choices = fitting or known
    listed = ", ".join(choices[:_MOST_LISTED]) + (" and more" * (len(choices) > _MOST_LISTED))
    if fitting:
        raise ArenaError(f"Several bots in {tournament} are called {bot}. Choose from {listed}.")
    hint = did_you_mean(bot, known) or f" Choose from {listed}."
    raise ArenaError(f"No bot called {bot} played in {tournament}.{hint}")

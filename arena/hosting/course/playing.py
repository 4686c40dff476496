"""Plays a paper for the files that have no score on it yet."""

import warnings
from collections.abc import Iterable

from arena.contest.configuration import default_settings
from arena.contest.formats import pass_mark
from arena.contest.formats.pass_mark import Paper, PassMark
from arena.contest.lifecycle.creating import create
from arena.contest.lifecycle.starting import play_rest
from arena.contest.play.runner import Run
from arena.contest.roster.preflight import make_ready
from arena.contest.settings import Settings
from arena.contest.tournament.catalog import find
from arena.contest.tournament.stored_settings import settings_of
from arena.errors import ArenaError, DatabaseError
from arena.store.home import Home, database_of


def play_paper(home: Home, paper: Paper, digests: Iterable[str], run: Run) -> None:
    """Finish what was begun, and play the rest. Raise `ArenaError` if the benchmark fails.

    Files that cannot be built cause a warning, and get no score.
    """
    with database_of(home).reading() as session:
        begun = [row.name for row in pass_mark.unfinished(session, paper)]
    for name in begun:
        _play(home, name, paper, run)
    with database_of(home).reading() as session:
        wanted = set(digests)
        wanted -= pass_mark.sittings(session, paper, wanted).keys()
        # Whoever comes later gets the first one's seed, rules and limits.
        first = pass_mark.first_on(session, paper.deals)
        settings = settings_of(first) if first else default_settings(home)
    if not wanted:
        return
    if settings.rules.players != 2:
        raise ArenaError("Milestones are played at tables of two. Change that in arena.toml.")
    make_ready(home, [paper.mark.benchmark], settings)
    if ready := _ready(home, sorted(wanted), settings):
        _play(home, create(home, PassMark(paper).plan(home, ready, settings), None), paper, run)


def _ready(home: Home, digests: list[str], settings: Settings) -> list[str]:
    """Return those that can be built. Only after a failure are they tried one by one."""
    try:
        make_ready(home, list(map(pass_mark.candidate, digests)), settings)
    except DatabaseError:
        raise
    except ArenaError as error:
        if len(digests) > 1:
            return [it for it in digests if _ready(home, [it], settings)]
        warnings.warn(f"It is left unplayed: {error}", stacklevel=1)
        return []
    return digests


def _play(home: Home, name: str, paper: Paper, run: Run) -> None:
    play_rest(home, name, run)
    with database_of(home).reading() as session:
        if pass_mark.has_failed(session, find(session, name)):
            bot = paper.mark.benchmark.name
            raise ArenaError(
                f"The benchmark {bot} kept faulting, so nothing in {name} counts."
                f" `arena logs {bot}` says why."
            )

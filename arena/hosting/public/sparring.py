"""Starts the games that people and remote bots play against hosted bots."""

from collections.abc import Sequence
from dataclasses import replace

from arena.contest.configuration import default_settings
from arena.contest.play.guests import GuestGame
from arena.contest.roster.status import statuses
from arena.contest.settings import Settings
from arena.contest.shipped import SAMPLES
from arena.hosting.access import NotFoundError, Person, require_signed_in
from arena.names import key_of
from arena.store.home import Home


def opponents(home: Home) -> list[str]:
    """Return the bots that a guest may play: the contest's, the samples and their levels."""
    hosted = statuses(home).values()
    taken = {key_of(bot.name) for bot in hosted}
    playing = [bot.name for bot in hosted if bot.is_entered]
    named = [*playing, *(sample for sample in SAMPLES if sample not in taken)]
    return [*named, *(f"champion:level={level}" for level in "1234" if "champion" in named)]


def guest_settings(home: Home, named: Sequence[str], series: int = 1) -> Settings:
    """Return a game's settings. Raise for a name not in `opponents`, which could be a path."""
    known = set(map(key_of, opponents(home)))
    for name in named:
        if key_of(name) not in known:
            raise NotFoundError(f"There is no bot called {name!r:.80} to play.")
    return replace(default_settings(home), series=series)


def spar(home: Home, person: Person | None, named: Sequence[str], series: int) -> GuestGame:
    """Start a game for a remote bot. The caller takes a table first, and closes the game."""
    require_signed_in(person)
    return GuestGame(home, named, guest_settings(home, named, series))

"""Games of people and remote bots against hosted bots, of which only so many run at once."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

from arena.contest.configuration import default_settings
from arena.contest.play.guests import GuestGame
from arena.contest.roster.submitted import bots
from arena.contest.settings import Settings
from arena.contest.shipped import SAMPLES
from arena.hosting.access import NotFoundError, OverLimitError, Person, signed_in
from arena.names import key_of
from arena.store.home import Home

MAX_GAMES = 4
"""In browsers and by sparring together. Each holds a worker and its bots."""
MAX_GAMES_EACH = 2
"""For one person, or one visitor's address."""


def opponents(home: Home) -> list[str]:
    """The bots that a guest may play: the contest's, and the samples."""
    hosted = bots(home)
    taken = {key_of(bot.name) for bot in hosted}
    playing = [bot.name for bot in hosted if not (bot.withdrawn or bot.disqualified)]
    return [*playing, *(sample for sample in SAMPLES if sample not in taken)]


def guest_settings(home: Home, named: Sequence[str], series: int = 1) -> Settings:
    """Refuses all but the plain names in `opponents`: anything else could be a path here."""
    known = set(map(key_of, opponents(home)))
    for name in named:
        if key_of(name) not in known:
            raise NotFoundError(f"There is no bot called {name!r:.80} to play.")
    return replace(default_settings(home), series=series)


def spar(home: Home, person: Person | None, named: Sequence[str], series: int) -> GuestGame:
    """A game for a remote bot. The caller takes a table first, and closes the game."""
    signed_in(person)
    return GuestGame(home, named, guest_settings(home, named, series))


class GuestTables:
    def __init__(self, games: int = MAX_GAMES) -> None:
        self._games = games
        self._lock = threading.Lock()
        self._taken: dict[object, str] = {}

    def take(self, who: str) -> Callable[[], object]:
        """Returns the function that frees the table. It may be called more than once."""
        with self._lock:
            if list(self._taken.values()).count(who) >= MAX_GAMES_EACH:
                raise OverLimitError(
                    f"You already have {MAX_GAMES_EACH} games open. End one first."
                )
            if len(self._taken) >= self._games:
                raise OverLimitError("All the tables for guests are in use. Try again in a while.")
            self._taken[ticket := object()] = who

        def free() -> object:
            with self._lock:
                return self._taken.pop(ticket, None)

        return free

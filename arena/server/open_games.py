"""Keeps the games that people are playing in their browsers, and shares out their tables."""

import asyncio
import threading
from collections import Counter, deque
from contextlib import ExitStack
from time import monotonic
from typing import Any

from anyio import CapacityLimiter

from arena.contest import ArenaError, Game, Home
from arena.durak import IllegalMove
from arena.hosting.access import NotFoundError
from arena.hosting.public import sparring
from arena.server import limits
from arena.server.open_game import OpenGame

_SWEEP_SECONDS = 10
IDLE_SECONDS = 300
LONGEST_SECONDS = 2 * 3600
"""A game ends after this long, so that nobody keeps a table by moving now and then."""
_DEALT_AT_ONCE = 8
_ENDINGS_KEPT = 1000

_UNKNOWN = "The server does not know this game. A restart of the server ends every game."
_STOPPED = "This game ended because the server was stopped."
_NOT_YOURS = "This game was begun in another browser, or before you signed in or out."
_IDLE = f"This game ended after {IDLE_SECONDS // 60} minutes without a move."
_TOO_LONG = f"This game ended because it had lasted {LONGEST_SECONDS // 3600} hours."
_GAVE_WAY = (
    "This game ended to make room for someone else: every table was in use, and your address had"
    " the most. That never happens to someone who is signed in."
)


class OpenGames:
    """OpenGames begins, finds and ends the games in browsers.

    An `owner` is a person or a visitor's browser, and `who` is a person or a visitor's address.
    """

    def __init__(self, home: Home, tables: limits.Slots) -> None:
        self.dealers = CapacityLimiter(_DEALT_AT_ONCE)
        """Games begin in these threads, so that a class that deals at once holds up no page."""
        self._home = home
        self._tables = tables
        self._rates = limits.RateLimiter()
        self._lock = threading.Lock()
        self._open: dict[str, OpenGame] = {}
        self._endings: deque[tuple[str, str]] = deque(maxlen=_ENDINGS_KEPT)

    def begin(self, opponent: str, owner: str, who: str) -> OpenGame:
        """Start a game. An attempt that finds no table is not counted against the rates."""
        settings = sparring.guest_settings(self._home, [opponent])
        uses = {limits.GAMES: owner, limits.GAMES_FROM_ADDRESS: who}
        self._rates.require_room(uses)  # a refused attempt must end nobody's game
        self.make_room(who)
        with ExitStack() as unless_begun:
            unless_begun.callback(free_table := self._tables.take(owner))
            self._rates.count_all(uses)
            game = unless_begun.enter_context(Game(self._home, [opponent], settings=settings))
            begun = OpenGame(game, owner, who, free_table)
            unless_begun.pop_all()
        self._open[begun.id] = begun
        return begun

    def make_room(self, who: str) -> None:
        """If `who` has no table and none is free, end the idlest game of a crowded address.

        A class may take every table, but so could one visitor who keeps clearing their cookies.
        """
        playing = [game for game in list(self._open.values()) if not game.is_over]
        held = Counter(game.who for game in playing)
        crowded = [game for game in playing if held[game.who] > limits.GAMES_EACH]
        if crowded and not held[who] and self._tables.has_none_for(who):
            self.end(min(crowded, key=lambda game: (-held[game.who], game.touched)), _GAVE_WAY)

    def of(self, owner: str) -> list[OpenGame]:
        return [game for game in list(self._open.values()) if game.owner == owner]

    def find(self, game_id: str, owner: str) -> OpenGame:
        """Return the owner's game, or raise a `NotFoundError` that says what became of it."""
        game = self._open.get(game_id)
        if game is None or game.owner != owner:
            raise NotFoundError(_NOT_YOURS if game else self._ending_of(game_id))
        return game

    def play(self, game: OpenGame, move: str, turn: str) -> dict[str, Any]:
        try:
            return game.play(move, turn)
        except IllegalMove as error:
            raise ArenaError(f"{error!s:.200}.") from None
        except ArenaError as error:  # its worker is gone, perhaps because the game was just ended
            self.end(game, f"This game ended by a fault of the server: {error}")
            raise NotFoundError(self._ending_of(game.id)) from None

    def end(self, game: OpenGame, why: str = "You ended this game.") -> None:
        with self._lock:
            if self._open.pop(game.id, None) is None:
                return
            self._endings.append((game.id, "This game is over." if game.is_over else why))
        game.close()

    def end_stale(self, now: float) -> None:
        for game in list(self._open.values()):
            if now - game.touched > IDLE_SECONDS:
                self.end(game, _IDLE)
            elif now - game.begun > LONGEST_SECONDS:
                self.end(game, _TOO_LONG)

    async def sweep(self) -> None:
        """End the stale games now and then, until cancelled."""
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            await asyncio.to_thread(self.end_stale, monotonic())

    def close(self) -> None:
        for game in list(self._open.values()):
            self.end(game, _STOPPED)

    def _ending_of(self, game_id: str) -> str:
        with self._lock:
            return dict(self._endings).get(game_id, _UNKNOWN)

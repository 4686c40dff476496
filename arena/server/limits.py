"""Limits how often, how many at once and for how long clients may use the server.

The limits are listed in docs/organisers/hosting-limits.md and docs/organisers/deploying.md.
"""

import math
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from limits import RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from arena.hosting.access import OverLimitError
from arena.hosting.identity.people import login_key
from arena.text import counted


class Rate(NamedTuple):
    """A Rate allows something so many times in a period, which begins with the first of them."""

    what: str
    times: int
    seconds: int

    @property
    def window(self) -> RateLimitItemPerSecond:
        return RateLimitItemPerSecond(self.times, self.seconds, namespace=self.what)


# A whole class may share one address, so the limits for an address are generous.
REQUESTS = Rate("requests", 20_000, 10)
WRITES = Rate("changes", 1200, 60)
JOINS = Rate("attempts to join", 1000, 600)
FAILED_SIGN_INS = Rate("wrong passwords from your network", 200, 600)
SIGN_INS_AS_LOGIN = Rate("attempts to sign in", 10, 600)
PASSWORD_CHANGES = Rate("attempts to change your password", 10, 600)
UPLOADS = Rate("uploads", 60, 600)
COSTLY = Rate("downloads, reviews and sparring games", 60, 600)
GAMES = Rate("games", 60, 600)
GAMES_FROM_ADDRESS = Rate("games from your address", 300, 600)

GAMES_EACH = 2
"""A person, or a visitor's browser, may have this many games open."""


class Timeouts(NamedTuple):
    """Timeouts holds the seconds allowed for a gRPC client's next step and for its whole call."""

    step: float
    whole: float


QUICK = Timeouts(10, 120)
TRANSFER = Timeouts(60, 30 * 60)
SPARRING = Timeouts(15 * 60, 2 * 3600)  # long enough to think at a breakpoint


class RateLimiter:
    """A RateLimiter counts what each address or person does against the rates."""

    def __init__(self) -> None:
        self._lock = threading.RLock()  # the storage restarts its timer without one
        self._counts = MemoryStorage()
        self._windows = FixedWindowRateLimiter(self._counts)

    def require_room(self, uses: dict[Rate, str]) -> None:
        """Raise `OverLimitError` if one of these rates is spent, and count nothing."""
        with self._lock:
            for rate, who in uses.items():
                if not self._windows.test(rate.window, who):
                    reset_time = self._windows.get_window_stats(rate.window, who).reset_time
                    wait = math.ceil(reset_time - time.time())
                    raise OverLimitError(f"Too many {rate.what}. Try again in {wait} s.")

    def count(self, rate: Rate, who: str) -> None:
        """Count one more use by an address or a person, or raise `OverLimitError`."""
        self.count_all({rate: who})

    @contextmanager
    def signing_in(self, address: str, login: str, stamp: str, shown: str = "") -> Iterator[None]:
        """Count an attempt to sign in, or raise `OverLimitError`. The block raises if it is wrong.

        `stamp` stands for the login's password, so a new password has a new allowance. Attempts
        are counted by address, so that nobody can lock another out from afar. A browser that has
        signed in before has `shown` the stamp, and is counted apart from its neighbours.
        """
        if stamp and secrets.compare_digest(stamp.encode(), shown.encode(errors="replace")):
            self.count(SIGN_INS_AS_LOGIN, stamp)
            yield
            return
        target = f"{address} {login_key(login):.200} {stamp}"
        self.count_all({SIGN_INS_AS_LOGIN: target, FAILED_SIGN_INS: address})
        yield
        with self._lock:  # it was counted as wrong meanwhile, so guesses sent at once gain nothing
            self._counts.decr(FAILED_SIGN_INS.window.key_for(address))

    def count_all(self, uses: dict[Rate, str]) -> None:
        """Count a use against each rate, or if one of them is spent against none."""
        with self._lock:
            self.require_room(uses)
            for rate, who in uses.items():
                self._windows.hit(rate.window, who)


class Slots:
    """Slots caps how many of something are open at once, in all and for one person or address."""

    def __init__(self, what: str, in_all: int, each: int, too_many: str = "", full: str = ""):
        self.in_all, self._each = in_all, each
        self._too_many = too_many or f"You have too many {what} open. Wait for one to end."
        self._full = full or f"The server is busy with {what}. Try again in a while."
        self._lock = threading.Lock()
        self._holders: dict[object, str] = {}

    def take(self, who: str) -> Callable[[], None]:
        """Take a slot or raise `OverLimitError`. Return an idempotent function that frees it."""
        with self._lock:
            if list(self._holders.values()).count(who) >= self._each:
                raise OverLimitError(self._too_many)
            if len(self._holders) >= self.in_all:
                raise OverLimitError(self._full)
            self._holders[ticket := object()] = who

        def free() -> None:
            with self._lock:
                self._holders.pop(ticket, None)

        return free

    def has_none_for(self, who: str) -> bool:
        """Tell whether others hold every slot."""
        with self._lock:
            return len(self._holders) >= self.in_all and who not in self._holders.values()

    @contextmanager
    def holding(self, who: str) -> Iterator[None]:
        """Hold a slot until the block ends, or raise `OverLimitError` if none is free."""
        free = self.take(who)
        try:
            yield
        finally:
            free()


def guest_tables(games: int) -> Slots:
    """Return the slots that games in browsers and sparring bots share. Each holds a worker."""
    too_many = f"You already have {GAMES_EACH} games open, counting any sparring. End one first."
    tables = counted(games, "table")
    full = f"The server is full: it has {tables} for guests, and none is free. Try again soon."
    return Slots("games", games, GAMES_EACH, too_many, full)

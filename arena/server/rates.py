"""Limits on how often things may be asked for."""

import threading
from time import monotonic
from typing import NamedTuple

from arena.hosting.access import OverLimitError
from arena.hosting.identity.people import login_key

_MAX_KEYS = 100_000


class Rate(NamedTuple):
    """So many at once, after which they come back evenly over so many seconds."""

    what: str
    times: int
    seconds: int


# A whole class may share one address, so the limits for an address are generous.
REQUESTS = Rate("requests", 20_000, 10)
WRITES = Rate("changes", 1200, 60)
SIGN_INS_FROM_ADDRESS = Rate("attempts to sign in", 200, 600)
SIGN_INS_AS_LOGIN = Rate("attempts to sign in", 10, 600)
UPLOADS = Rate("uploads", 60, 600)
COSTLY = Rate("downloads, reviews and games", 60, 600)


class Rates:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._clear_at: dict[tuple[Rate, str], float] = {}

    def spend(self, rate: Rate, who: str) -> None:
        """Count one more for an address or a person, or raise `OverLimitError`."""
        now = monotonic()
        with self._lock:
            clear_at = max(self._clear_at.get((rate, who), now), now) + rate.seconds / rate.times
            if (wait := clear_at - now - rate.seconds) > 1e-6:
                raise OverLimitError(f"Too many {rate.what}. Try again in {int(wait) + 1} s.")
            if len(self._clear_at) >= _MAX_KEYS:
                busiest = sorted(self._clear_at.items(), key=lambda item: -item[1])
                self._clear_at = dict(busiest[: _MAX_KEYS // 2])
            self._clear_at[rate, who] = clear_at

    def spend_sign_in(self, address: str, login: str) -> None:
        """A login is counted by address, so that nobody can lock another out from afar."""
        self.spend(SIGN_INS_FROM_ADDRESS, address)
        self.spend(SIGN_INS_AS_LOGIN, f"{address} {login_key(login):.200}")

"""These limits on clients of the gRPC port are listed in docs/organisers/deploying.md."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from arena.hosting.access import OverLimitError


class Patience(NamedTuple):
    """In seconds: for the client's next step, and for the whole call."""

    step: float
    whole: float


QUICK = Patience(10, 120)
TRANSFER = Patience(60, 30 * 60)
SPARRING = Patience(15 * 60, 2 * 3600)
"""Long enough to think at a breakpoint."""


class Cap(NamedTuple):
    """How many may be open at once: in all, and for one person or address."""

    what: str
    in_all: int
    each: int


CALLS = Cap("calls", 4096, 128)
UPLOADS = Cap("uploads", 32, 2)
EXPORTS = Cap("exports", 6, 1)
"""Few, since each holds one of the database's connections."""
SPARE_THREADS = 8
"""Left for quick calls when every upload, export and game has its own."""


class Holders:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders: dict[Cap, list[str]] = {}

    @contextmanager
    def holding(self, cap: Cap, who: str) -> Iterator[None]:
        with self._lock:
            holders = self._holders.setdefault(cap, [])
            if holders.count(who) >= cap.each:
                raise OverLimitError(f"You have too many {cap.what} open. Wait for one to end.")
            if len(holders) >= cap.in_all:
                raise OverLimitError(f"The server is busy with {cap.what}. Try again in a while.")
            holders.append(who)
        try:
            yield
        finally:
            with self._lock:
                holders.remove(who)

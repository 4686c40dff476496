"""Holds what the pages and the contest service share while a server runs."""

import logging
import socket
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from arena.contest import Home
from arena.hosting.terms import terms
from arena.hosts import bracketed
from arena.server import limits
from arena.server.background.analyst import Analyst
from arena.server.background.leaderboard_cache import LeaderboardCache
from arena.server.background.side_process import SideProcess
from arena.server.open_games import OpenGames
from arena.server.sent_forms import SentForms

LOOPBACK = ("127.0.0.1", "localhost", "::1")


@dataclass(frozen=True, kw_only=True)
class Serving:
    """A Serving holds the options of `arena serve`."""

    host: str = "127.0.0.1"
    port: int = 8000
    grpc_port: int = 8001
    public_url: str | None = None
    """People reach the site here, if that is through a proxy. It then carries gRPC too."""
    certificate: Path | None = None
    key: Path | None = None
    workers: int | None = None
    games: int = 40

    @property
    def is_secure(self) -> bool:
        return self.certificate is not None or (self.public_url or "").startswith("https:")

    @property
    def url(self) -> str:
        host = socket.gethostname() if self.host in ("0.0.0.0", "::") else self.host
        own = f"http{'s' * self.is_secure}://{bracketed(host)}:{self.port}"
        return (self.public_url or own).rstrip("/")


class Site:
    """A Site holds a running server's home, options, cached rankings, games and limits."""

    def __init__(self, home: Home, serving: Serving) -> None:
        self.home, self.serving = home, serving
        self.title = terms(home).title  # every page shows it, so whoever changes it sets this too
        self.leaderboard = LeaderboardCache(home)
        self.side_process = SideProcess()  # its own, so that no download holds up the ranking
        self.analyst = Analyst()
        self.deciding_rounds: dict[str, Future[object]] = {}
        """This keeps what the projector shows of each tie's deciding round, by the round's id."""
        self.rates = limits.RateLimiter()
        self.sent_forms = SentForms()
        self.guest_tables = limits.guest_tables(serving.games)
        self.games = OpenGames(home, self.guest_tables)
        self.calls = limits.Slots("calls", in_all=4096, each=128)
        self.uploads = limits.Slots("uploads", in_all=32, each=2)
        self.exports = limits.Slots("exports", in_all=6, each=1)  # each holds a database connection

    def close(self) -> None:
        self.leaderboard.close()


def report_outage(error: BaseException) -> str:
    """Log why the database failed, and return a message for visitors that hides the cause."""
    logging.getLogger(__name__).error("%s", error)
    return "The server cannot use its database just now. Try again in a minute."

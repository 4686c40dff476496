"""What the pages and the contest service share while a server runs."""

from dataclasses import dataclass, field
from pathlib import Path

from arena.contest import Home
from arena.hosting.public.sparring import MAX_GAMES, GuestTables
from arena.server.background.leaderboard_cache import LeaderboardCache
from arena.server.rates import Rates

LOOPBACK = ("127.0.0.1", "localhost", "::1")


@dataclass(frozen=True, kw_only=True)
class Serving:
    """The options of `arena serve`."""

    host: str = "127.0.0.1"
    port: int = 8000
    grpc_port: int = 8001
    public_url: str | None = None
    """Where people reach it, if that is through a proxy. The proxy then carries gRPC too."""
    certificate: Path | None = None
    key: Path | None = None
    workers: int | None = None
    games: int = MAX_GAMES

    @property
    def is_secure(self) -> bool:
        return self.certificate is not None or (self.public_url or "").startswith("https:")


@dataclass
class Site:
    home: Home
    serving: Serving
    figures: LeaderboardCache
    guest_tables: GuestTables
    title: str
    """The contest's. Every page shows it, so whoever changes it sets this too."""
    rates: Rates = field(default_factory=Rates)

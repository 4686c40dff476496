"""Stores, in a home, which server it is logged in to."""

from __future__ import annotations

import json
import os
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path

from arena import contest
from arena.errors import ArenaError

_FILE = "login.json"


@dataclass(frozen=True, kw_only=True)
class Login:
    """A Login holds where a contest's server is, whom to trust there, and the user's token."""

    url: str
    address: str  # the host and port of its gRPC
    authorities: str | None = None  # private ones, as PEM; with none, the system's are trusted
    token: str = field(default="", repr=False)
    is_organiser: bool = False


def saved(home: contest.Home) -> Login | None:
    """Return the home's login, or None. Raise ArenaError if its file is spoiled."""
    path = home.path / _FILE
    try:
        return Login(**json.loads(path.read_text(encoding="utf-8")))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, TypeError):
        raise ArenaError(f"{path} is spoiled. Run `arena login` again, or remove it.") from None


def required(home: contest.Home) -> Login:
    """Return the home's login. Raise ArenaError if it has none."""
    if (login := saved(home)) is None:
        raise ArenaError("That needs a contest's server. Sign in with: arena login URL")
    return login


def save(home: contest.Home, login: Login) -> None:
    home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=home.path)  # only its owner can ever read it
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        json.dump(asdict(login), file, indent=2)
    Path(draft).replace(home.path / _FILE)


def forget(home: contest.Home) -> None:
    (home.path / _FILE).unlink(missing_ok=True)

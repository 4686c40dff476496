"""The server that a home is logged in to."""

from __future__ import annotations

import json
import os
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path

from arena.cli.lazy import contest
from arena.errors import ArenaError


@dataclass(frozen=True, kw_only=True)
class Login:
    url: str
    """The site's."""
    address: str
    """The host and port of its gRPC."""
    authorities: str | None = None
    """Private ones, as PEM. With none, the system's are trusted."""
    token: str = field(default="", repr=False)
    is_organiser: bool = False


def saved() -> Login | None:
    try:
        return Login(**json.loads(_path().read_text(encoding="utf-8")))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, TypeError):
        raise ArenaError(f"{_path()} is spoiled. Run `arena login` again, or remove it.") from None


def save(login: Login) -> None:
    path = _path()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent)  # only its owner can ever read it
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        json.dump(asdict(login), file, indent=2)
    Path(draft).replace(path)


def forget() -> None:
    _path().unlink(missing_ok=True)


def _path() -> Path:
    return contest.Home().path / "login.json"

"""The server that a home is logged in to, and whether a command goes there."""

from __future__ import annotations

import json
import os
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from arena.cli.lazy import contest
from arena.cli.terminal import note
from arena.errors import ArenaError

if TYPE_CHECKING:
    from arena.cli.remote.server import Server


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


def server_unless(local: bool, **home_only: object) -> Server | None:
    """None if the command is for the home. `home_only` are the options that no server takes."""
    login = None if local else saved()
    if login is None:
        return None
    for name, value in home_only.items():
        if value:
            option = f"--{name.replace('_', '-')}"
            raise typer.BadParameter(f"{option} needs --local, since you are logged in.")
    note(f"Using {login.url}. For this home instead, add --local.", "dim")
    return connect(login)


def required_server() -> Server:
    if (login := saved()) is None:
        raise ArenaError("That needs a contest's server. Sign in with: arena login URL")
    return connect(login)


def connect(login: Login) -> Server:
    from arena.cli.remote.server import Server

    return Server(login)


def _path() -> Path:
    return contest.Home().path / "login.json"

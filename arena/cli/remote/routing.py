"""Whether a command goes to a server. Only if it does is gRPC imported."""

from __future__ import annotations

from typing import TYPE_CHECKING

import typer

from arena.cli.remote.login import Login, saved
from arena.cli.show.terminal import note
from arena.errors import ArenaError

if TYPE_CHECKING:
    from arena.cli.remote.server import Server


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

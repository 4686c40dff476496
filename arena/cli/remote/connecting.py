"""Connects to a login's server. Only this imports gRPC, so a local command never waits for it."""

from typing import TYPE_CHECKING

from arena.cli.remote.login import Login

if TYPE_CHECKING:
    from arena.cli.remote.server import Server


def connect(login: Login) -> "Server":
    from arena.cli.remote.server import Server

    return Server(login)

"""The commands of someone who hosts a contest."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import options
from arena.cli.lazy import contest
from arena.cli.terminal import note, say

if TYPE_CHECKING:
    from arena.server.serve import Started

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="For the site.")] = 8000,
    grpc_port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="For `arena login`. Default: the next.")
    ] = None,
    host: Annotated[
        str, typer.Option(help="Where to listen; 0.0.0.0 is everywhere.")
    ] = "127.0.0.1",
    public_url: Annotated[str | None, typer.Option(help="Its address behind a proxy.")] = None,
    certificate: Annotated[
        Path | None, typer.Option(help="A PEM file, for TLS on both ports.")
    ] = None,
    key: Annotated[Path | None, typer.Option(help="The certificate's key.")] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Default: all cores but one.")] = None,
    games: Annotated[int, typer.Option(min=0, max=64, help="The most guests' games at once.")] = 4,
    home: options.HomeOption = None,
) -> None:
    """Host a contest: a site where people sign in, submit, climb the ladder and watch."""
    from arena.server.serve import serve
    from arena.server.site import Serving

    if public_url is not None and not public_url.startswith(("http://", "https://")):
        raise typer.BadParameter("--public-url begins with https:// or http://")
    serving = Serving(
        host=host,
        port=port,
        grpc_port=(port and port + 1) if grpc_port is None else grpc_port,
        public_url=public_url,
        certificate=certificate,
        key=key,
        workers=workers,
        games=games,
    )
    serve(contest.Home(home), serving, _announce)


def _announce(started: Started) -> None:
    for warning in started.warnings:
        note(f"Warning: {warning}", "yellow")
    if started.invitation:
        say(f"Choose the organiser's password at {started.invitation}")
    say(f"Serving {started.url}, with gRPC on port {started.grpc_port}. Ctrl-C stops it.")

"""The commands that make a cluster of many machines."""

from typing import Annotated

import typer

from arena.cli import options
from arena.cli.show.terminal import note

app = typer.Typer()

_ADDRESS_HELP = "tcp://127.0.0.1:8786, or off loopback tls://HOST:8786."


@app.command()
def scheduler(
    url: Annotated[str, typer.Argument(help=f"Where to listen: {_ADDRESS_HELP}")],
    tls: options.Tls = None,
) -> None:
    """Run the scheduler of a cluster, which workers and tournaments connect to."""
    from arena.contest.cluster.address import Address
    from arena.contest.cluster.services import run_scheduler

    run_scheduler(Address(url, tls), note)


@app.command()
def worker(
    url: Annotated[str, typer.Argument(help=f"The scheduler: {_ADDRESS_HELP}")],
    tls: options.Tls = None,
    workers: options.Workers = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="Where the scheduler reaches it. 0 is any.")
    ] = 0,
    require_sandbox: options.RequireSandbox = False,
    home: options.HomeOption = None,
) -> None:
    """Lend this machine to a cluster. It waits for the scheduler, and runs until stopped."""
    from arena.contest.cluster.address import Address
    from arena.contest.cluster.services import run_worker

    run_worker(Address(url, tls), workers, port, note)

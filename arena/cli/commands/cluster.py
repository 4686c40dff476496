"""Declares `scheduler` and `worker`, which make a cluster of many machines."""

from typing import Annotated

import typer

from arena.cli.options import Commands, Options, Tls
from arena.cli.show.terminal import note

app = Commands()

_ADDRESS_HELP = "tcp://127.0.0.1:8786, or off loopback tls://HOST:8786."


@app.command()
def scheduler(
    url: Annotated[str, typer.Argument(help=f"Where to listen: {_ADDRESS_HELP}")],
    tls: Tls = None,
) -> None:
    """Run the scheduler of a cluster, which workers and tournaments connect to."""
    from arena.contest.cluster.address import Address
    from arena.contest.cluster.services import run_scheduler

    run_scheduler(Address(url, tls), note)


@app.add("tls", "workers", "require_sandbox")
def worker(
    options: Options,
    url: Annotated[str, typer.Argument(help=f"The scheduler: {_ADDRESS_HELP}")],
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="Where the scheduler reaches it. 0 is any.")
    ] = 0,
) -> None:
    """Lend this machine to a cluster. It waits for the scheduler, and runs until stopped."""
    from arena.contest.cluster.address import Address
    from arena.contest.cluster.services import run_worker

    run_worker(options.home, Address(url, options.tls), options.workers, port, note)

"""Runs a Python bot. The arena starts it as `python -m arena.sdk bot.py`."""

import gc
import os
import sys
import threading
from pathlib import Path
from queue import SimpleQueue

from arena.sdk.answering import Answerer, hello, report
from arena.sdk.deferring import deferring
from arena.sdk.loading import LoadedBot, NoBotError, load_bot
from arena.v1 import CHANNEL_OPTIONS, SERVICE

with deferring("asyncio", "grpc.aio"):  # they would take a third of a bot's start
    import grpc

EXIT_SECONDS = 1.0
"""How long a bot may go on after the arena has gone."""


def main() -> None:
    if len(sys.argv) != 2 or "ARENA_ADDRESS" not in os.environ:
        sys.exit("The arena starts this itself. Try: arena match bot.py lowest")
    # Taken now, so that a bot's own argument parser finds no arguments.
    path, top = Path(sys.argv.pop()), Path.cwd().resolve()
    try:
        bot = load_bot(path, top if path.resolve().is_relative_to(top) else None)
    except NoBotError as error:
        sys.exit(str(error))
    except Exception as error:
        report(error)
        sys.exit(1)
    gc.freeze()  # what is loaded by now stays, and need not be searched for garbage again
    try:
        _play(bot, os.environ["ARENA_ADDRESS"], os.environ.get("ARENA_TOKEN", ""))
    except grpc.RpcError as error:
        sys.exit(f"The arena has gone: {error.details()}")


def _play(bot: LoadedBot, address: str, token: str) -> None:
    """Answer until the stream ends. The process then exits, even if the bot is stuck in a move."""
    channel = grpc.insecure_channel(address, CHANNEL_OPTIONS)
    outbox: SimpleQueue[bytes | None] = SimpleQueue()
    outbox.put(hello(bot.max_tables, token))
    open_stream: grpc.StreamStreamMultiCallable[bytes, bytes] = channel.stream_stream(
        f"/{SERVICE}/Play"
    )
    requests = open_stream(iter(outbox.get, None))
    requests.add_callback(_exit_soon)
    answerer = Answerer(bot)
    try:
        for request in requests:
            outbox.put(answerer.reply(request))
    finally:
        outbox.put(None)


def _exit_soon() -> None:
    timer = threading.Timer(EXIT_SECONDS, os._exit, [1])
    timer.daemon = True
    timer.start()


if __name__ == "__main__":
    main()

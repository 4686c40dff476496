"""Runs a Python bot. The arena starts it as `python -m arena.sdk bot.py`."""

import gc
import os
import sys
import threading
from pathlib import Path

import grpc

from arena.sdk.answering import report
from arena.sdk.loading import NoBotError, load_bot
from arena.sdk.stream import CHANNEL_OPTIONS, play

EXIT_SECONDS = 1.0
"""How long a bot may go on after the arena has gone."""


def main() -> None:
    if len(sys.argv) != 2 or "ARENA_ADDRESS" not in os.environ:
        sys.exit("The arena starts this itself. Try: arena match bot.py lowest")
    # Taken now, so that a bot's own argument parser finds no arguments.
    path = Path(sys.argv.pop())
    try:
        bot = load_bot(path)
    except NoBotError as error:
        sys.exit(str(error))
    except Exception as error:
        report(error)
        sys.exit(1)
    gc.freeze()  # what is loaded by now stays, and need not be searched for garbage again
    channel = grpc.insecure_channel(os.environ["ARENA_ADDRESS"], CHANNEL_OPTIONS)
    try:
        play(bot, channel, os.environ.get("ARENA_TOKEN", ""), on_end=_exit_soon)
    except grpc.RpcError as error:
        sys.exit(f"The arena has gone: {error.details()}")


def _exit_soon() -> None:
    timer = threading.Timer(EXIT_SECONDS, os._exit, [1])
    timer.daemon = True
    timer.start()


if __name__ == "__main__":
    main()

"""Runs a Python bot in the command's own process, so that its debugger has the terminal."""

import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import typer

from arena.errors import ArenaError
from arena.sdk.loading import LoadedBot, NoBotError, load_bot
from arena.sdk.replies import report


@contextmanager
def in_this_process(file: Path, parameters: Mapping[str, str]) -> Iterator[LoadedBot]:
    """Yield the loaded bot. An error in the block is taken for its own, and ends the command.

    Raise ArenaError if the file holds no bot.
    """
    os.environ["ARENA_PARAMETERS"] = json.dumps(parameters)
    file = file.resolve()
    os.chdir(file.parent)
    del sys.argv[1:]
    try:
        yield load_bot(file)
    except NoBotError as error:
        raise ArenaError(str(error)) from None
    except Exception as error:
        report(error)
        raise typer.Exit(1) from None

"""Runs a bot that a command starts, where its files lie and with no sandbox or clock."""

import asyncio
import json
import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from arena.contest.roster.entrants import locate
from arena.errors import ArenaError
from arena.referee.blame import BotFaultError
from arena.referee.bot.bridge import Bridge
from arena.referee.bot.connection import Request, StreamEndedError
from arena.referee.bot.lines import GREETING
from arena.referee.manifest import Manifest, read_manifest
from arena.store.home import Home
from arena.v1 import bot_pb2 as pb

_EXIT_SECONDS = 1.0


class LocalBot(NamedTuple):
    command: str
    folder: Path
    parameters: dict[str, str]
    reads_lines: bool

    def environment(self) -> dict[str, str]:
        return os.environ | {"ARENA_PARAMETERS": json.dumps(self.parameters)}


def local_bot(home: Home, bot: str) -> LocalBot | None:
    """Return how a bot starts, or None unless it is a folder whose bot.toml has a `run`."""
    path, parameters = locate(home, bot)
    manifest = read_manifest(path) if path.is_dir() else Manifest()
    return LocalBot(manifest.run, path, parameters, manifest.reads_lines) if manifest.run else None


@contextmanager
def bridged(bot: LocalBot) -> Iterator[Callable[[pb.Request], pb.Reply]]:
    """Start a bot that reads lines, and yield what asks it. A slip of its raises ArenaError."""
    bridge = Bridge(tables=1)

    def ask(request: pb.Request) -> pb.Reply:
        asked = Request(request.id, len(request.turns), request.SerializeToString())
        try:
            return runner.run(bridge.exchange(asked))
        except BotFaultError as fault:
            raise ArenaError(f"Your bot made a fault: {fault}.") from None
        except StreamEndedError:
            raise ArenaError("Your bot ended before its input did.") from None

    bridge.pipes.open()
    child = subprocess.Popen(
        bot.command,
        shell=True,
        cwd=bot.folder,
        env=bot.environment() | {"PYTHONUNBUFFERED": "1"},
        stdin=bridge.pipes.stdin,
        stdout=bridge.pipes.stdout,
    )
    bridge.pipes.hand_over()
    with asyncio.Runner() as runner:
        try:
            runner.run(bridge.pipes.send(GREETING.encode()))
            yield ask
        finally:
            bridge.pipes.close()
            with suppress(subprocess.TimeoutExpired):
                child.wait(_EXIT_SECONDS)
            child.kill()
            child.wait()

"""Lets a seat be played from outside the arena: by a person, or by a bot on another machine.

A guest's memory cannot be wiped, so it plays each deck once, with no mirror.
"""

import asyncio
from collections.abc import Callable

from arena.referee.bot.connection import Request, checked_reply
from arena.referee.confine.output import Output
from arena.referee.job import GuestJob
from arena.referee.results import JobResult
from arena.referee.system import processes
from arena.referee.tables.play import players_of
from arena.referee.tables.player import Player
from arena.referee.tables.rotation import Rotation
from arena.v1 import bot_pb2 as pb
from arena.wire import PROTOCOL_VERSION


class Guest:
    """A guest stands in for a bot's process, with one table and no clock."""

    peak_memory = 0

    def __init__(self, exchange: Callable[[bytes], bytes]) -> None:
        self.output = Output()
        self._exchange = exchange

    async def start(self) -> pb.Hello:
        return pb.Hello(protocol_version=PROTOCOL_VERSION)

    async def ask(self, request: Request) -> pb.Reply:
        return checked_reply(await asyncio.to_thread(self._exchange, request.data), request)

    async def stop(self) -> None:
        pass


async def play_with_guest(job: GuestJob, exchange: Callable[[bytes], bytes]) -> JobResult:
    """Play the job. `exchange` sends the guest a serialized `Request` and returns its reply."""
    players = players_of(job.setup)

    def checked_exchange(request: bytes) -> bytes:
        """Check the bots' files before the guest is told how a round ended."""
        if pb.Request.FromString(request).results:
            for player in players.values():
                player.check_files()
        return exchange(request)

    players[job.guest] = Player(job.guest, lambda: Guest(checked_exchange), job.setup)
    rotation = Rotation(job.setup, 0, job.meetings, players)
    try:
        await rotation.play()
    finally:
        await rotation.stop()
        processes.kill_descendants()
    played = {meeting: [rounds] for meeting, rounds in rotation.finished.items()}
    return JobResult(played, {entrant: it.conduct for entrant, it in players.items()})

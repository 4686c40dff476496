"""Plays a job: each meeting once from each seat."""

import asyncio
import contextlib
import math
from collections.abc import Callable
from functools import partial
from time import perf_counter

from arena.referee import system
from arena.referee.blame import BotFaultError
from arena.referee.bot.process import BotProcess
from arena.referee.building.bots import build
from arena.referee.job import Job, JobResult
from arena.referee.tables.player import Player
from arena.referee.tables.rotation import Rotation

OVERRUN_SECONDS = 20.0
"""A rotation that runs this far over, as when a bot keeps hanging, hands back its open tables."""
_PROGRESS_SECONDS = 0.5


async def play_job(job: Job, on_progress: Callable[[float], None]) -> JobResult:
    """`on_progress` is told now and then about how many series have been played."""
    players = players_of(job)
    conduct = {entrant: player.conduct for entrant, player in players.items()}
    result = JobResult({meeting: [] for meeting in job.meetings}, conduct, 0.0, 0.0)
    rotations = job.rules.players
    expected = open_for = job.seconds / rotations
    for number in range(rotations):
        rotation = Rotation(job, number, sorted(result.played), players)
        reporter = asyncio.create_task(_report(rotation, number * len(result.played), on_progress))
        try:
            begun = perf_counter()
            await rotation.start()
            started = perf_counter()
            await rotation.play(open_for, give_up_after=2 * expected + OVERRUN_SECONDS)
            seconds = perf_counter() - started
        finally:
            reporter.cancel()
            await rotation.stop()
            system.kill_descendants()
        result.start_seconds += perf_counter() - begun - seconds
        result.play_seconds += seconds
        result.played = {
            meeting: [*result.played[meeting], rounds]
            for meeting, rounds in rotation.finished.items()
        }
        # The first rotation chose the meetings, and the others complete them.
        expected, open_for = max(expected, seconds), math.inf
    return result


async def call_roll(job: Job) -> JobResult:
    players = players_of(job)
    for player in players.values():
        with contextlib.suppress(BotFaultError):
            await player.start()
        await player.stop()
    system.kill_descendants()
    return JobResult({}, {entrant: it.conduct for entrant, it in players.items()}, 0.0, 0.0)


def players_of(job: Job) -> dict[int, Player]:
    players = {}
    for entrant, program in job.programs.items():
        runnable = build(program, job.host, job.limits).runnable
        players[entrant] = Player(entrant, partial(BotProcess, runnable, job.host, job.limits), job)
    return players


async def _report(rotation: Rotation, before: int, on_progress: Callable[[float], None]) -> None:
    while True:
        await asyncio.sleep(_PROGRESS_SECONDS)
        on_progress(before + rotation.series_played())

"""Plays a job: each meeting once from each seat."""

import asyncio
import contextlib
import math
from collections.abc import Callable
from functools import partial
from time import perf_counter

from arena.referee.blame import BotFaultError
from arena.referee.bot.process import BotProcess
from arena.referee.building.bots import build
from arena.referee.job import JobResult, MeetingsJob, Setup, StartupJob
from arena.referee.system import processes
from arena.referee.tables.player import Player
from arena.referee.tables.rotation import Rotation

OVERRUN_SECONDS = 20.0
"""A rotation that runs this far over, as when a bot keeps hanging, hands back its open tables."""
_PROGRESS_SECONDS = 0.5


async def play_meetings(job: MeetingsJob, on_progress: Callable[[float], None]) -> JobResult:
    """Play the job, and tell `on_progress` now and then about how many series are played."""
    players = players_of(job.setup)
    conduct = {entrant: player.conduct for entrant, player in players.items()}
    result = JobResult({meeting: [] for meeting in job.meetings}, conduct, 0.0, 0.0)
    rotations = job.setup.rules.players
    expected = open_for = job.seconds / rotations
    for number in range(rotations):
        rotation = Rotation(job.setup, number, sorted(result.played), players)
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
            processes.kill_descendants()
        result.start_seconds += perf_counter() - begun - seconds
        result.play_seconds += seconds
        result.played = {
            meeting: [*result.played[meeting], rounds]
            for meeting, rounds in rotation.finished.items()
        }
        # The first rotation chose the meetings, and the others complete them.
        expected, open_for = max(expected, seconds), math.inf
    return result


async def start_bots(job: StartupJob) -> JobResult:
    """Start and stop each bot, and return how that went."""
    players = players_of(job.setup)
    for player in players.values():
        with contextlib.suppress(BotFaultError):
            await player.start()
        await player.stop()
    processes.kill_descendants()
    return JobResult({}, {entrant: it.conduct for entrant, it in players.items()}, 0.0, 0.0)


def players_of(setup: Setup) -> dict[int, Player]:
    """Build each bot if need be, and return its player, by entrant number."""
    players = {}
    for entrant, program in setup.programs.items():
        runnable = build(program, setup.host, setup.limits).runnable
        players[entrant] = Player(
            entrant, partial(BotProcess, runnable, setup.host, setup.limits), setup
        )
    return players


async def _report(rotation: Rotation, before: int, on_progress: Callable[[float], None]) -> None:
    while True:
        await asyncio.sleep(_PROGRESS_SECONDS)
        on_progress(before + rotation.series_played())

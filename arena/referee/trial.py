"""Plays a trial: a few whole series, then a moment at as many tables as a tournament would open."""

from time import perf_counter

from arena.referee import system
from arena.referee.job import Job, JobResult
from arena.referee.play import players_of
from arena.referee.rotation import Rotation

CANDIDATE = 0
"""The entrant on trial."""
SECONDS = 20.0
"""A slow bot's trial ends after this long, once it has played two rounds."""
_CROWD_PASSES, _CROWD_SECONDS = 12, 2.0  # enough for the tables to double up to their limit


async def play_trial(job: Job) -> JobResult:
    """It stops at the candidate's first fault. Only the conduct comes back."""
    players = players_of(job)
    conduct = players[CANDIDATE].conduct
    rotation = Rotation(job, 0, job.meetings[: job.trial_series], players)
    try:
        await rotation.start()
        deadline = perf_counter() + SECONDS
        while not conduct.incidents and (perf_counter() < deadline or conduct.rounds < 2):
            rotation.open_tables()
            if not await rotation.serve_all():
                break
        rotation.schedule(job.meetings[job.trial_series :])
        deadline = perf_counter() + _CROWD_SECONDS
        for _ in range(_CROWD_PASSES):
            if not conduct.incidents and perf_counter() < deadline:
                rotation.open_tables()
                await rotation.serve_all()
    finally:
        await rotation.stop()
        system.kill_descendants()
    return JobResult({}, {CANDIDATE: conduct}, 0.0, 0.0)

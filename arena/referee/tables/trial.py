"""Plays a trial: a few whole series, then a moment at as many tables as a tournament would open."""

import asyncio
from collections.abc import Mapping
from itertools import islice
from time import perf_counter

from arena.referee.confine.watch import INTERVAL_SECONDS
from arena.referee.job import MAX_TRIAL_ROUNDS, TrialJob
from arena.referee.results import JobResult, bucket_seconds
from arena.referee.system import processes
from arena.referee.tables.play import players_of
from arena.referee.tables.player import Player
from arena.referee.tables.rotation import Rotation
from arena.referee.tables.table import Table

CANDIDATE = 0
"""This entrant is on trial."""
SECONDS = 20.0
"""A slow bot's trial ends after this long, once it has played two rounds."""
_CROWD_SECONDS = 10.0
_REQUEST_SECONDS = 0.005
"""How long a bot is taken to work on one request, in judging how many tables it can play."""


async def play_trial(job: TrialJob) -> JobResult:
    """Play until the candidate's first fault at most, and return its conduct alone."""
    players = players_of(job.setup)
    conduct = players[CANDIDATE].conduct
    rotation = Rotation(job.setup, 0, job.meetings, players)
    try:
        await rotation.start(players.values())
        deadline = perf_counter() + SECONDS
        while not conduct.incidents and (perf_counter() < deadline or conduct.rounds < 2):
            rotation.open_tables()
            # Draws and larger tables make series longer. Each open table may end one more round.
            most_rounds = conduct.rounds + len(players[CANDIDATE].tables)
            if most_rounds > MAX_TRIAL_ROUNDS or not await rotation.serve_all():
                break
        if not conduct.incidents:
            await _crowd(job, rotation, players)
        if not conduct.incidents:
            await asyncio.sleep(INTERVAL_SECONDS)  # so that the watch sees it at its largest
            await rotation.serve(players[CANDIDATE], [])
    finally:
        await rotation.stop()
        processes.kill_descendants()
    players[CANDIDATE].check_files()
    return JobResult({}, {CANDIDATE: conduct})


async def _crowd(job: TrialJob, rotation: Rotation, players: Mapping[int, Player]) -> None:
    """Give the candidate a turn at each of the tables that a tournament would reach in time.

    Those tables stay open, so it holds the memory for all of them.
    """
    candidate, unopened = players[CANDIDATE], iter(job.crowd)
    others = [player for player in players.values() if player is not candidate]
    unvisited: set[Table] = set()
    deadline = perf_counter() + _CROWD_SECONDS
    while not candidate.conduct.incidents and perf_counter() < deadline:
        room = min(_tables_earned(candidate), candidate.max_tables) - len(candidate.tables)
        wanted = min(room, candidate.pace - len(unvisited))
        unvisited |= set(map(rotation.open_table, islice(unopened, max(wanted, 0))))
        while other := next((player for player in others if player.waiting), None):
            await rotation.serve(other, other.next_tables())
        unvisited &= candidate.tables
        if not unvisited:
            return
        candidate.waiting.sort(key=lambda table: table not in unvisited)
        await rotation.serve(candidate, candidate.waiting[: candidate.pace])
        unvisited = {table for table in unvisited if not _has_moved_at(table)}


def _has_moved_at(table: Table) -> bool:
    seat = table.entrants.index(CANDIDATE)
    return any(mover == seat for mover, _ in table.round.moves)


def _tables_earned(player: Player) -> int:
    """Return twice as many as it answers in one request, at its best speed so far."""
    quickest = bucket_seconds(min(player.conduct.answer_times, default=0))
    return max(2 * int(_REQUEST_SECONDS / quickest), player.pace)

"""Times `arena rankings` on a database that is filled directly with simulated results."""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np
from sqlalchemy import insert

from arena import contest
from arena.contest.formats.interface import Plan
from arena.contest.formats.round_robin import RoundRobin
from arena.contest.lifecycle.creating import create
from arena.contest.roster.entrants import Entrant
from arena.contest.tournament.catalog import find
from arena.store.home import database_of
from arena.store.results import read_results
from arena.store.tables import MeetingRow
from tests.bench.ratings import world


def as_stored(pair):
    """The first bot has the first seat, and then the second."""
    rounds = (
        " ".join("12" if result == winning else "21" for result in series if abs(result) > 0)
        for series, winning in zip(pair, (1, -1), strict=True)
    )
    return read_results("|".join(rounds))


def fill(home, bots, pairs):
    """A round robin with so many pairs of series a pairing. Returns the number of rounds."""
    rng = np.random.default_rng(bots)
    skills, pairings = world.field(rng, bots, world.WIDE), world.all_pairings(bots, pairs)
    played = world.rounds(rng, skills[pairings[:, 0]] - skills[pairings[:, 1]])
    entrants = [Entrant(f"bot{number}", 1, str(number)) for number in range(bots)]
    plan = Plan(format=RoundRobin(), entrants=entrants, lineups=[], settings=contest.Settings())
    name = create(home, plan, "simulated")
    with database_of(home).writing() as session:
        rows = [
            {"number": number, "lineup": tuple(lineup), "results": as_stored(pair)}
            for number, (lineup, pair) in enumerate(zip(pairings, played.tolist(), strict=True), 1)
        ]
        statement = insert(MeetingRow).values(tournament_id=find(session, name).id)
        session.connection().execute(statement, rows)
    return int(world.scores(played).sum())


def seconds(*words):
    """On the clock, and on the processor, which other programs disturb less."""
    begun, used = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([sys.executable, *words], check=True, capture_output=True)
    return time.perf_counter() - begun, sum(os.times()[2:4]) - used


def rankings():
    with tempfile.TemporaryDirectory() as folder, contest.Home(folder, "") as home:
        rounds = fill(home, bots=100, pairs=16)
        commands = {
            f"`arena rankings`, {rounds:,} rounds": ["-m", "arena", "--home", folder, "rankings"],
            "`arena bots`, for its start-up": ["-m", "arena", "--home", folder, "bots"],
            "Importing sqlmodel alone": ["-c", "import sqlmodel"],
        }
        times = [[seconds(*words) for words in commands.values()] for _ in range(5)]
    for what, (clock, processor) in zip(commands, np.min(times, axis=0), strict=True):
        print(f"{what}: {clock:.2f} s ({processor:.2f} s of processor time), the best of 5")

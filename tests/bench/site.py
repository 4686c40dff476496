"""Times the pages of a large contest for many readers, while its ladder rests and while it plays.

Each reader asks for another page the moment it has the last, which is harder than any real crowd.
"""

import asyncio
import random
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import psutil
from sqlalchemy import insert
from sqlmodel import func, select

from arena import contest
from arena.contest.formats.interface import Plan
from arena.contest.formats.round_robin import RoundRobin
from arena.contest.lifecycle.creating import create
from arena.contest.roster.entrants import enter
from arena.contest.shipped import SAMPLES
from arena.contest.tournament.catalog import find
from arena.durak.records.packing import pack
from arena.hosting.access import CONSOLE
from arena.hosting.organiser import organising
from arena.store.home import database_of
from arena.store.tables import BotRow, IncidentRow, MeetingRow, RoundRow, TournamentRow, VersionRow
from tests.bench.ratings import world
from tests.bench.ratings.speed import as_stored
from tests.server.serving import eventually, serving

BOTS, PAIRS, READERS = 100, 14, 50
SERIES = BOTS * (BOTS - 1) * PAIRS
PAGES = {
    "ranking": (40, lambda: "/"),
    "bot": (25, lambda: f"/bots/bot{random.randrange(BOTS)}"),
    "tournament": (10, lambda: "/tournaments/league"),
    "replay": (10, lambda: f"/rounds/league:{random.randint(1, SERIES)}:{random.randint(1, 5)}"),
    "other": (15, lambda: random.choice(["/tournaments", "/rules", "/play"])),
}
"""Each kind's percent of the requests. Hardly any replay is asked for twice."""


def register(home, folder):
    """Real bots that the ladder can play, entered without their trials."""
    source = (SAMPLES["thrifty"] / "bot.py").read_text()
    files = [folder / f"bot{number}.py" for number in range(BOTS)]
    for file in files:
        file.write_text(f"{source}\n# {file.stem}\n")
    entrants = [entrant._replace(version=1) for entrant in enter(home, files)]
    with database_of(home).writing() as session:
        for entrant in entrants:
            session.add(bot := BotRow(name=entrant.name, key=entrant.name, current=1))
            session.flush()
            session.add(
                VersionRow(bot_id=bot.id, number=1, digest=entrant.digest, answer_seconds=1e-4)
            )
    return entrants


def fill(home, entrants):
    """Simulated results. Each stored round is a copy of one real round of middling length."""
    real = contest.export(home, contest.match(home, "thrifty", "lowest").tournament.name)
    by_length = sorted(real, key=lambda stored: len(stored.record.moves))
    middling = by_length[len(by_length) // 2]
    rng = np.random.default_rng(BOTS)
    skills, pairings = world.field(rng, BOTS, world.CLOSE), world.all_pairings(BOTS, PAIRS)
    played = world.rounds(rng, skills[pairings[:, 0]] - skills[pairings[:, 1]])
    plan = Plan(format=RoundRobin(), entrants=entrants, lineups=[], settings=contest.Settings())
    name = create(home, plan, "league")
    with database_of(home).writing() as session:
        league, connection = find(session, name).id, session.connection()
        meetings = [
            {"number": number, "lineup": tuple(lineup), "results": as_stored(pair)}
            for number, (lineup, pair) in enumerate(zip(pairings, played.tolist(), strict=True), 1)
        ]
        connection.execute(insert(MeetingRow).values(tournament_id=league), meetings)
        packed = pack(middling.record, middling.dealer)
        rounds = [
            (league, series, number, packed)
            for series, length in enumerate((~np.isnan(played)).sum(2).ravel().tolist(), 1)
            for number in range(1, length + 1)
        ]
        columns = "tournament_id, series, number, packed"
        connection.exec_driver_sql(f"INSERT INTO round ({columns}) VALUES (?, ?, ?, ?)", rounds)
    return len(rounds)


async def read(address, until, waits):
    """On a bare socket, since the readers share the server's cores."""
    reader, writer = await asyncio.open_connection(address.hostname, address.port, limit=2**22)
    while time.monotonic() < until:
        (kind,) = random.choices(list(PAGES), [share for share, _ in PAGES.values()])
        request = f"GET {PAGES[kind][1]()} HTTP/1.1\r\nhost: {address.netloc}\r\n\r\n"
        begun = time.perf_counter()
        writer.write(request.encode())
        head = await reader.readuntil(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 200"), (request, head)
        await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        waits[kind].append(1000 * (time.perf_counter() - begun))
    writer.close()


def crowd(server, readers, seconds):
    """The milliseconds that each page took, by kind."""

    async def together():
        until = time.monotonic() + seconds
        await asyncio.gather(*(read(urlsplit(server.url), until, waits) for _ in range(readers)))

    waits = defaultdict(list)
    asyncio.run(together())
    return waits


def measure(what, server, readers, seconds):
    process = psutil.Process(server.process.pid)
    used = sum(process.cpu_times()[:2])
    waits = crowd(server, readers, seconds)
    every = np.concatenate(list(waits.values()))
    cost = 1000 * (sum(process.cpu_times()[:2]) - used) / len(every)
    middle, high, top = np.percentile(every, [50, 95, 99])
    by_kind = ", ".join(f"{kind} {np.percentile(waits[kind], 95):.0f}" for kind in sorted(waits))
    print(
        f"{what}: {len(every) / seconds:.0f} pages a second; median {middle:.0f} ms,"
        f" 95% {high:.0f} ms, 99% {top:.0f} ms\n  95% by kind: {by_kind}"
        f"\n  The server's processor time: {cost:.2f} ms a page",
        flush=True,
    )


def on_the_ladder(home, table, *where):
    query = select(func.count()).select_from(table).join(TournamentRow)
    with database_of(home).reading() as session:
        return session.exec(query.where(TournamentRow.format == "ladder", *where)).one()


def site(seconds=60):
    with tempfile.TemporaryDirectory() as folder, contest.Home(Path(folder, "home"), "") as home:
        rounds = fill(home, register(home, Path(folder)))
        print(f"{BOTS} bots, {rounds:,} rounds stored", flush=True)
        organising.set_ladder(home, CONSOLE, False)
        with serving(home.path) as server:
            first = crowd(server, READERS, 1)
            print(f"The first page after the start: {max(map(max, first.values())):,.0f} ms")
            measure("Idle, 1 reader", server, 1, seconds / 4)
            measure(f"Idle, {READERS} readers", server, READERS, seconds / 2)
            organising.set_ladder(home, CONSOLE, True)
            before = eventually(lambda: on_the_ladder(home, RoundRow), seconds=600)
            measure(f"With the ladder, {READERS} readers", server, READERS, seconds)
            during = on_the_ladder(home, RoundRow) - before
            # What was in play while they read is stored only when its job ends.
            eventually(lambda: on_the_ladder(home, RoundRow) > before + during, seconds=600)
            timeouts = on_the_ladder(home, IncidentRow, IncidentRow.reason == "timeout")
            print(f"The ladder stored {during:,} rounds meanwhile. Timeouts charged: {timeouts}")

"""What real bots are sent, request by request: the pace, restarts, and host faults."""

import asyncio
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

import pytest

from arena.durak import Reason, Rules
from arena.referee.blame import HostFaultError
from arena.referee.bot.process import BotProcess
from arena.referee.tables.allowance import FirstRotation
from arena.referee.tables.play import players_of
from arena.referee.tables.rotation import Rotation
from arena.v1 import bot_pb2 as pb
from tests.referee.jobs import FIRST, bad, job_of, records, speaking_badly, written

SLOW = """
import time

def play(view):
    time.sleep(0.026)
    return "take" if view.is_defending else view.legal_moves[-1]
"""
# With the SDK's clock stopped a bot answers every turn, so its requests are the same in each run.
TIRELESS = "import arena.sdk.answering as sdk\nsdk.perf_counter = lambda: 0.0\n"
FAILS_AT_ONE_TABLE = """
import os, time

def play(view):
    if view.seed == {seed}:
        {failure}
    return view.legal_moves[0]
"""


class Exchange(NamedTuple):
    process: BotProcess
    request: pb.Request
    answers: list


@pytest.fixture
def heard(monkeypatch):
    """By the bot's name, each request that it is sent, and its answers."""
    exchanges, ask = defaultdict(list), BotProcess.ask

    async def listen_in(process, request):
        exchange = Exchange(process, pb.Request.FromString(request.data), [])
        exchanges[process._runnable.folder.name].append(exchange)
        reply = await ask(process, request)
        exchange.answers.extend(reply.answers)
        return reply

    monkeypatch.setattr(BotProcess, "ask", listen_in)
    return exchanges


def rotate(job, seconds=None):
    """The rounds of each finished series of the first rotation, and the second bot's incidents."""

    async def play():
        players = players_of(job.setup)
        efforts = {entrant: player.effort for entrant, player in players.items()}
        allowance = None if seconds is None else FirstRotation(seconds, 0, job.setup.rules, efforts)
        rotation = Rotation(job.setup, 0, job.meetings, players, allowance)
        try:
            await rotation.play()
        finally:
            await rotation.stop()
        rounds = [round_ for met in job.meetings for round_ in rotation.finished.get(met, [])]
        return records(rounds, job.setup.rules), players[1].conduct.incidents

    return asyncio.run(play())


def most_tables_at_once(exchanges):
    tables, most = set(), 0
    for _, request, _ in exchanges:
        tables -= {result.table_id for result in request.results if result.series_over}
        tables |= {turn.table_id for turn in request.turns}
        most = max(most, len(tables))
    return most


def test_a_request_has_at_most_twice_as_many_turns_as_were_last_answered(tmp_path, heard):
    bots = [written(tmp_path, TIRELESS + FIRST, name) for name in ("first", "second")]
    rotate(job_of(bots, meetings=60))
    asked = [each for each in heard["first"] if each.request.turns]
    assert len(asked[0].request.turns) == 1
    assert all(len(now.request.turns) <= 2 * len(last.answers) for last, now in pairwise(asked))
    assert max(len(each.request.turns) for each in asked) > 4
    ids = [each.request.id for each in heard["first"]]
    assert ids == list(range(1, len(ids) + 1))


def test_a_slow_bot_gets_one_or_two_turns_and_is_asked_the_rest_again(tmp_path, heard):
    rounds, _ = rotate(job_of([written(tmp_path), written(tmp_path, SLOW, "slow")], meetings=4))
    assert {len(each.request.turns) for each in heard["slow"]} - {0} == {1, 2}
    assert {len(each.answers) for each in heard["slow"]} - {0} == {1}
    assert [round_.faults for round_ in rounds] == [()] * 4


def test_no_bot_sits_at_more_tables_than_its_hello_allows(tmp_path, heard):
    capped = written(tmp_path, FIRST + "max_tables = 2", "capped")
    rotate(job_of([written(tmp_path), capped, speaking_badly(tmp_path, "plain")], meetings=4))
    assert most_tables_at_once(heard["capped"]) == 2
    assert most_tables_at_once(heard["plain"]) == 1


def test_with_one_table_allowed_every_bot_plays_one_and_hears_how_each_round_ended(tmp_path, heard):
    bots = [written(tmp_path), written(tmp_path, name="second")]
    rounds, _ = rotate(job_of(bots, meetings=2, rules=Rules(points_to_win=2), tables=1))
    for exchanges in heard.values():
        results = [result for each in exchanges for result in each.request.results]
        assert [tuple(told.places) for told in results] == [each.outcome.places for each in rounds]
        assert most_tables_at_once(exchanges) == 1


def test_a_single_turn_never_shares_its_time_with_many_results(tmp_path, heard):
    bots = [written(tmp_path), bad(tmp_path, "illegal")]
    rotate(job_of(bots, meetings=12, rules=Rules(points_to_win=2), tables=1))
    sizes = {(len(request.turns), len(request.results)) for _, request, _ in heard["first"]}
    assert max(results for _, results in sizes) > 1
    assert max(results for turns, results in sizes if turns == 1) == 1


@pytest.mark.parametrize(
    ("failure", "reason"), [("os._exit(1)", Reason.CRASH), ("time.sleep(120)", Reason.TIMEOUT)]
)
def test_a_failure_among_many_turns_restarts_the_bot_and_costs_one_round(
    tmp_path, heard, failure, reason
):
    bots = first, _ = [written(tmp_path, TIRELESS + FIRST, name) for name in ("first", "sound")]
    sound, _ = rotate(job_of(bots, meetings=12))
    crowded = max((each.request for each in heard["sound"]), key=lambda sent: len(sent.turns))
    fatal = crowded.turns[len(crowded.turns) // 2]
    source = TIRELESS + FAILS_AT_ONE_TABLE.format(seed=fatal.seed, failure=failure)
    job = job_of([first, written(tmp_path, source, "failing")], meetings=12, move_time=0.3)
    rounds, incidents = rotate(job)

    (fault,) = rounds.pop(fatal.table_id - 1).faults
    del sound[fatal.table_id - 1]
    assert (fault.seat, fault.reason) == (1, reason)
    assert rounds == sound
    series = job.meetings[fatal.table_id - 1].series_number(0)
    assert [(each.reason, each.series) for each in incidents] == [(reason, None), (reason, series)]

    before = [each for each in heard["failing"] if each.process is heard["failing"][0].process]
    after = heard["failing"][len(before) :]
    assert max(len(each.request.turns) for each in after) == 1
    told = defaultdict(list)
    for process, request, answers in heard["failing"]:
        for turn in request.turns[: len(answers)]:
            told[turn.table_id, process].extend(turn.events)
    resent = [
        (old, new)
        for (table, process), old in told.items()
        for (same, later), new in told.items()
        if table == same and process is before[0].process and later is not process
    ]
    assert resent
    assert all(new[: len(old)] == old for old, new in resent)


def test_a_bot_that_cannot_start_is_tried_three_times_and_forfeits_every_round(
    tmp_path, monkeypatch
):
    start, starts = BotProcess.start, []
    monkeypatch.setattr(BotProcess, "start", lambda self: starts.append(self) or start(self))
    rounds, _ = rotate(job_of([written(tmp_path), bad(tmp_path, "dies_at_start")], meetings=8))
    assert [round_.faults[0][:2] for round_ in rounds] == [(1, Reason.STARTUP)] * 8
    assert len(starts) == 1 + 3


def test_a_rotation_that_has_no_time_still_finishes_one_table(tmp_path):
    job = job_of([written(tmp_path), written(tmp_path, name="second")], meetings=40)
    rounds, incidents = rotate(job, seconds=0)
    assert len(rounds) == 1
    assert incidents == []


def fail_as_the_host(monkeypatch, requests):
    """Makes these requests to the bot `second`, counted from 1, fail as on a starved machine."""
    ask, asked = BotProcess.ask, []

    async def ask_or_fail(process, request):
        if process._runnable.folder.name == "second":
            asked.append(pb.Request.FromString(request.data))
            if len(asked) in requests:
                raise HostFaultError("too busy")
        return await ask(process, request)

    monkeypatch.setattr(BotProcess, "ask", ask_or_fail)
    return asked


def test_after_a_host_fault_the_moves_stand_and_the_turn_is_asked_again(tmp_path, monkeypatch):
    job = job_of([written(tmp_path), written(tmp_path, name="second")])
    unbroken = rotate(job)
    asked = fail_as_the_host(monkeypatch, {5, 6, 9})
    assert rotate(job) == unbroken
    assert asked[4].turns[0].seed == asked[5].turns[0].seed == asked[6].turns[0].seed


def test_three_host_faults_on_one_turn_stop_the_job(tmp_path, monkeypatch):
    fail_as_the_host(monkeypatch, {5, 6, 7})
    with pytest.raises(HostFaultError, match=r"too busy \(3 tries\)"):
        rotate(job_of([written(tmp_path), written(tmp_path, name="second")]))


def test_every_table_that_opens_is_played_out_and_no_other_bot_is_started(tmp_path, heard):
    programs = [written(tmp_path, SLOW, name) for name in ("host", "met", "spared")]
    rounds, _ = rotate(job_of(programs, meetings=40), seconds=1.5)
    tables = {turn.table_id for each in heard["host"] for turn in each.request.turns}
    assert 0 < len(rounds) == len(tables) < 40
    assert sorted(heard) == ["host", "met"]

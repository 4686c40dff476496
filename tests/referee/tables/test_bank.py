"""The time bank: what each turn is offered, and what it is charged."""

import asyncio
import sys
from itertools import groupby

import pytest

from arena.durak import Reason, Rules
from arena.referee.blame import HostFaultError
from arena.referee.bot import clock
from arena.referee.bot.process import BotProcess
from arena.referee.system.usage import Usage
from arena.v1 import bot_pb2 as pb
from tests.referee.jobs import job_of, lines_bot, written
from tests.referee.tables.test_rotation import rotate

DAWDLES = """
import time

def play(view):
    time.sleep(0.1)
    return view.legal_moves[0]
"""


def test_each_round_has_its_own_bank_which_a_restart_leaves_as_it_is(tmp_path, monkeypatch):
    ask, requests = BotProcess.ask, []

    async def take_31_seconds(process, request):
        if process._runnable.folder.name == "first":
            return await ask(process, request)
        requests.append(pb.Request.FromString(request.data))
        if len(requests) == 3:
            request.stopwatch.seconds = 31.0
            raise HostFaultError("too busy")
        reply = await ask(process, request)
        if request.stopwatch:
            request.stopwatch.seconds = 31.0
        return reply

    monkeypatch.setattr(BotProcess, "ask", take_31_seconds)
    bots = [written(tmp_path), written(tmp_path, name="second")]
    limits = {"move_time": 30, "time_bank": 3, "time_increment": 0.25}
    rounds, incidents = rotate(job_of(bots, 3, Rules(points_to_win=2), **limits))
    assert incidents == []
    assert requests.pop(2).time_bank_ms == requests[2].time_bank_ms
    turns = [each for each in requests if each.turns]
    assert {(len(it.turns), len(it.results), it.time_increment_ms) for it in turns} == {(1, 0, 250)}
    assert {it.time_limit_ms - it.time_bank_ms for it in requests} == {30_000}
    by_round = groupby(turns, lambda it: (it.turns[0].table_id, it.turns[0].round_number))
    banks = [[it.time_bank_ms for it in round_][:6] for _, round_ in by_round]
    assert banks == [[3000, 2250, 1500, 750, 250, 250]] * len(rounds)


def test_slow_moves_are_in_time_until_they_have_emptied_the_bank(tmp_path):
    bots = [written(tmp_path), written(tmp_path, DAWDLES, "dawdles")]
    (round_,), (incident,) = rotate(job_of(bots, move_time=0.02, time_bank=0.3))
    assert round_.faults[0][:2] == (1, Reason.TIMEOUT)
    assert [seat for seat, _ in round_.moves].count(1) >= 2
    assert incident.detail.endswith("ms left in its time bank")


@pytest.mark.skipif(sys.platform == "win32", reason="the bot is a shell command")
def test_a_bot_that_reads_lines_is_told_its_bank(tmp_path):
    command = """while read name first rest; do case $name in
        bank) told="$first $rest";; time) told="$told $first";; moves) echo "$told";; esac; done"""
    bots = [written(tmp_path), lines_bot(tmp_path, command)]
    _, incidents = rotate(job_of(bots, move_time=30, time_bank=10, time_increment=0.05))
    assert "it printed '10000 50 40000'" in incidents[0].detail


@pytest.mark.parametrize(("waits_for_a_core", "is_charged"), [(True, False), (False, True)])
def test_only_the_bots_own_time_is_charged(monkeypatch, waits_for_a_core, is_charged):
    monkeypatch.setattr(clock, "runnable_threads", lambda pid: waits_for_a_core)
    idle, stopwatch = Usage(frozenset({1}), 0.0, 0, 1), clock.FineStopwatch()

    async def wait():
        reply = asyncio.sleep(0.09, "reply")
        return await clock.on_the_clock(reply, asyncio.Future(), 30, lambda: idle, stopwatch)

    assert asyncio.run(wait()) == "reply"
    assert (stopwatch.seconds > 0) == is_charged

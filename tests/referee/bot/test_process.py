"""One real bot process: the name that each failure gets, and what the clock counts."""

import asyncio
import os
import subprocess
import sys
import time
from contextlib import ExitStack, asynccontextmanager

import psutil
import pytest

from arena.durak import Reason
from arena.referee.blame import BotFaultError, HostFaultError
from arena.referee.bot import clock
from arena.referee.bot.process import BotProcess
from arena.referee.building.bots import build
from arena.referee.job import Limits, Program
from arena.referee.system.usage import Usage
from arena.referee.tables.table import Table
from tests.referee.jobs import (
    AMPLE_SECONDS,
    HOST,
    UNCONFINED,
    bad,
    confined_or_not,
    first_request,
    job_of,
    needs_sandbox,
    speaking_badly,
    written,
)
from tests.referee.watching import python_bots, wait_until

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")

THINKS = """
import time

def play(view):
    until = time.process_time() + 0.1
    while time.process_time() < until:
        pass
    return view.legal_moves[0]
"""
HOG = "import time\nprint(flush=True)\nwhile time.process_time() < 20: pass"
WAITS_FOR_HOGS = f"""
import subprocess, sys

def play(view):
    for hog in [subprocess.Popen([sys.executable, "-c", {HOG!r}]) for _ in range(3)]:
        hog.wait()
"""


@asynccontextmanager
async def started(program, move_time=AMPLE_SECONDS, startup_time=AMPLE_SECONDS, host=HOST):
    limits = Limits(move_time=move_time, startup_time=startup_time)
    process = BotProcess(build(program, host, limits).runnable, host, limits)
    try:
        await process.start()
        yield process
    finally:
        await process.stop()


async def first_move(process):
    job = job_of([None, None])
    table = Table(1, job.setup, job.meetings[0], 0)
    table.answer((await process.ask(first_request(table, 1000))).answers[0])
    return table.round.moves


def moves_of(program, **limits):
    async def play():
        async with started(program, **limits) as process:
            return await first_move(process)

    return asyncio.run(play())


def fault_of(program, **limits):
    with pytest.raises(BotFaultError) as caught:
        moves_of(program, **limits)
    return caught.value.reason, caught.value.detail


def the_bot():
    (bot,) = python_bots(psutil.Process().children(recursive=True))
    return bot


@pytest.mark.parametrize(
    ("name", "limits", "reason", "detail"),
    [
        ("exits", {}, Reason.CRASH, "it exited with code 3"),
        ("killed", {}, Reason.CRASH, "it was killed by SIGKILL"),
        ("sleeps", {"move_time": 0.05}, Reason.TIMEOUT, "it did not reply within 50 ms"),
        ("spins", {"move_time": 0.05}, Reason.TIMEOUT, "it did not reply within 50 ms"),
        (
            "dies_at_start",
            {},
            Reason.STARTUP,
            "it exited with code 1 and did not connect to ARENA_ADDRESS",
        ),
        (
            "sleeps_at_start",
            {"startup_time": 0.4},
            Reason.STARTUP,
            "it did not connect to ARENA_ADDRESS within 0.4 s",
        ),
    ],
)
@confined_or_not
def test_a_failing_process_gets_its_reason(tmp_path, host, name, limits, reason, detail):
    assert fault_of(bad(tmp_path, name), host=host, **limits) == (reason, detail)


@pytest.mark.parametrize(
    ("mistake", "reason", "detail"),
    [
        ("no hello", Reason.PROTOCOL, "its first message was not a hello"),
        ("version", Reason.PROTOCOL, "its hello has protocol_version 99, and this arena speaks 1"),
        ("junk", Reason.PROTOCOL, "it sent bytes that are not a BotMessage"),
        ("second hello", Reason.PROTOCOL, "its answer to request 1 was not a reply"),
        ("wrong id", Reason.PROTOCOL, "its reply to request 1 has request_id 2"),
        ("no answers", Reason.PROTOCOL, "its reply has 0 answers for 1 turns"),
        ("extra answers", Reason.PROTOCOL, "its reply has 2 answers for 1 turns"),
        ("empty answer", Reason.PROTOCOL, "its answer is empty"),
        ("hangs up", Reason.PROTOCOL, "it ended its stream, or sent a message of over 1 MiB"),
        ("huge", Reason.PROTOCOL, "it sent a message of over 1 MiB"),
        ("unknown card", Reason.ILLEGAL_MOVE, "action 1 with card 7 is not a move"),
    ],
)
def test_a_breach_of_the_protocol_is_named(tmp_path, mistake, reason, detail):
    assert fault_of(speaking_badly(tmp_path, mistake)) == (reason, detail)


def test_over_tcp_a_bot_plays_on_loopback_with_its_token(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_TRANSPORT", "tcp")

    async def play():
        async with started(written(tmp_path), host=UNCONFINED) as process:
            return the_bot().environ(), await first_move(process)

    environment, moves = asyncio.run(play())
    assert environment["ARENA_ADDRESS"].startswith("127.0.0.1:")
    assert len(environment["ARENA_TOKEN"]) == 32
    assert len(moves) == 1


def test_over_tcp_a_wrong_token_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_TRANSPORT", "tcp")
    assert fault_of(speaking_badly(tmp_path, "token"), host=UNCONFINED) == (
        Reason.STARTUP,
        "it exited with code 0 and did not send a hello with ARENA_TOKEN",
    )


@needs_sandbox
def test_a_sandbox_that_cannot_be_made_is_the_hosts_fault(tmp_path):
    with pytest.raises(HostFaultError, match=r"cannot start a bot's sandbox: bwrap: .*gone"):
        moves_of(Program("gone", tmp_path / "gone"))


@needs_sandbox
def test_a_bot_cannot_pass_its_failure_off_as_the_sandboxs(tmp_path):
    program = written(tmp_path)
    (program.folder / "bot.toml").write_text('run = "echo bwrap: failed; exit 1"')
    assert fault_of(program)[0] == Reason.STARTUP


def test_a_pause_of_the_whole_host_is_not_the_bots_time(tmp_path):
    async def play():
        async with started(written(tmp_path, THINKS), move_time=0.3) as process:
            bot, move = the_bot(), asyncio.create_task(first_move(process))
            await asyncio.sleep(0.03)
            bot.suspend()
            time.sleep(0.7)  # and the referee with it
            bot.resume()
            return await move

    assert len(asyncio.run(play())) == 1


@linux_only
def test_waiting_for_a_core_is_not_the_bots_time(tmp_path):
    core = {max(os.sched_getaffinity(0))}

    async def play(hogs):
        async with started(written(tmp_path, THINKS), move_time=0.2) as process:
            for thread in the_bot().threads():
                os.sched_setaffinity(thread.id, core)
            for _ in range(5):  # a move of 0.1 s now takes 0.6
                command = [sys.executable, "-S", "-c", HOG]
                hog = subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True)
                hogs.enter_context(hog)
                hogs.callback(hog.kill)
                os.sched_setaffinity(hog.pid, core)
                hog.stdout.readline()
            return await first_move(process)

    with ExitStack() as hogs:
        assert len(asyncio.run(play(hogs))) == 1


def test_load_from_a_bots_own_processes_is_no_excuse(tmp_path):
    assert fault_of(written(tmp_path, WAITS_FOR_HOGS), move_time=0.2)[0] == Reason.TIMEOUT


@linux_only
def test_waiting_for_a_child_to_start_is_not_waiting_for_the_disk(tmp_path):
    assert fault_of(bad(tmp_path, "stalls_in_spawn"), move_time=0.1)[0] == Reason.TIMEOUT


@linux_only
def test_a_bot_that_computes_out_of_turn_is_frozen_until_its_next_turn(tmp_path):
    async def play():
        async with started(bad(tmp_path, "burns")) as process:
            await first_move(process)
            tree = [the_bot(), *the_bot().children()]
            for _ in range(2):
                await asyncio.to_thread(
                    wait_until, lambda: [each.status() for each in tree] == ["stopped"] * 2
                )
                assert len(await first_move(process)) == 1

    asyncio.run(play())


def test_a_bot_that_never_gets_a_core_is_the_hosts_fault(monkeypatch):
    monkeypatch.setattr(clock, "longest_wait", lambda limit: 5 * limit)
    monkeypatch.setattr(clock, "runnable_threads", lambda pid: 1)
    starved = Usage(frozenset({1}), cpu_seconds=0.0, memory=0, threads=1)

    async def wait():
        await clock.on_the_clock(asyncio.Future(), asyncio.Future(), 0.01, lambda: starved)

    with pytest.raises(HostFaultError, match="too busy"):
        asyncio.run(wait())

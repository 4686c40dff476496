"""Bots that read lines: what they are sent, the name that each slip gets, and their limits."""

import asyncio
import os
import signal
import subprocess
import sys
import time

import pytest

from arena.durak import Reason, Rules
from arena.referee.blame import BotFaultError, HostFaultError
from arena.referee.bot import lines
from arena.referee.bot.connection import Request
from arena.referee.bot.process import BotProcess
from arena.referee.building.bots import build
from arena.referee.job import Limits
from arena.referee.system import processes
from arena.referee.tables.table import Table
from arena.v1 import bot_pb2 as pb
from arena.wire import rules_message
from tests.referee.bot.test_process import fault_of, first_move, moves_of, started
from tests.referee.jobs import (
    AMPLE_SECONDS,
    FIRST_BY_LINES,
    HOST,
    confined_or_not,
    job_of,
    lines_bot,
    needs_sandbox,
    played,
    records,
    written,
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the bots are shell commands")

QUICK = {"move_time": 0.05}


def on_moves(command):
    return f'while read name first rest; do if [ "$name" = moves ]; then {command}; fi; done'


@pytest.mark.parametrize(
    ("command", "limits", "reason", "said"),
    [
        (on_moves(":"), QUICK, Reason.TIMEOUT, "flush standard output"),
        ("cat >/dev/null", QUICK, Reason.TIMEOUT, "as soon as the moves line is read"),
        (on_moves("printf take"), QUICK, Reason.TIMEOUT, "It printed 'take' and no newline"),
        ("read _; sleep 9", QUICK, Reason.TIMEOUT, "It has not read its turn"),
        (on_moves("echo Hm; echo $first"), {}, Reason.PROTOCOL, "'Hm', which is not a move"),
        (f"echo Hi; {FIRST_BY_LINES}", {}, Reason.PROTOCOL, "all else to standard error"),
        (on_moves("echo transfer 6c"), {}, Reason.ILLEGAL_MOVE, "transfer:6C when its moves were"),
        (on_moves("echo"), {}, Reason.PROTOCOL, "an empty line"),
        (on_moves(r"printf '\377\n'"), {}, Reason.PROTOCOL, "'\ufffd', which is not a move"),
        ("read _; cat /dev/zero", {}, Reason.PROTOCOL, "a line of over 4,096 bytes"),
        ("read _", {}, Reason.CRASH, "code 0. One process plays many turns"),
        ("exit 3", {}, Reason.STARTUP, "code 3 and did not read its standard input"),
        ("yes take", {"startup_time": 0.1}, Reason.STARTUP, "not read its standard input within"),
    ],
)
def test_a_usual_slip_gets_its_cause_and_cure(tmp_path, command, limits, reason, said):
    found, detail = fault_of(lines_bot(tmp_path, command), **limits)
    assert found == reason
    assert said in detail


def test_a_crash_is_not_taken_for_a_slip(tmp_path):
    bot = lines_bot(tmp_path, on_moves("exit 3"))
    assert fault_of(bot) == (Reason.CRASH, "it exited with code 3")


@pytest.mark.parametrize(("command", "is_told"), [(FIRST_BY_LINES, True), ("no-such-tool", False)])
def test_a_bot_without_the_protocol_line_is_told_to_add_it(tmp_path, command, is_told):
    reason, detail = fault_of(lines_bot(tmp_path, command, more=""))
    assert (reason, 'add protocol = "lines"' in detail) == (Reason.STARTUP, is_told)


@pytest.mark.parametrize("line", [b"transfer:TH\r", b"\xef\xbb\xbftransfer:TH", b" Transfer 10h "])
def test_an_answer_may_be_spelt_as_other_systems_do(line):
    answer = lines.answer_in(line, "table TS\nmoves transfer:TH take\n")
    assert answer.move == pb.Move(action=pb.ACTION_TRANSFER, card=103)


def test_a_second_answer_to_one_turn_is_named(tmp_path):
    async def play():
        async with started(lines_bot(tmp_path, on_moves(r'printf "$first\ntake\n"'))) as process:
            await first_move(process)
            await first_move(process)

    with pytest.raises(BotFaultError, match="it printed take before it was asked"):
        asyncio.run(play())


def test_a_spare_answer_costs_one_round_and_not_those_that_follow(tmp_path):
    once = on_moves('echo $first; [ "$round$slipped" = 1 ] && echo transfer:6C; slipped=yes')
    bot = lines_bot(tmp_path, once.replace("do if", 'do [ "$name" = round ] && round=$first; if'))
    rules = Rules(points_to_win=2)
    result = played(job_of([bot, written(tmp_path)], meetings=1, rules=rules, host=HOST))
    for rounds in next(iter(result.played.values())):
        assert [len(it.faults) for it in rounds] == [1] + [0] * (len(rounds) - 1)


def test_a_large_score_is_spelt_whole():
    request = pb.Request(results=[pb.RoundResult(score=[128, 0, 1000])]).SerializeToString()
    assert "\nscore 128 0 1000\n" in lines.result_lines(lines.parse(request).results[0])


@confined_or_not
def test_loading_is_on_the_start_up_clock_and_the_log_is_standard_error(tmp_path, host):
    async def play():
        bot = lines_bot(tmp_path, f"sleep 0.3; echo loaded >&2; {FIRST_BY_LINES}")
        async with started(bot, move_time=0.1, host=host) as process:
            answers = await first_move(process)
        return len(answers), process.output.tail()  # the log is read to its end by now

    assert asyncio.run(play()) == (1, "loaded\n")


@needs_sandbox
def test_the_sandbox_gives_it_three_pipes_and_no_socket(tmp_path):
    looks = "exec ls /proc/self/fd /run >&2"

    async def play():
        async with started(lines_bot(tmp_path, f"read _; env >&2; {looks}")) as process:
            await process.output.drained
            return process.output.tail()

    seen = asyncio.run(play())
    assert seen.endswith("fd:\n0\n1\n2\n3\n")  # the last is the listing's own
    assert "'/run': No such file" in seen
    assert "ARENA_ADDRESS" not in seen


def test_pipes_that_cannot_be_made_are_the_hosts_fault(tmp_path, monkeypatch):
    def fail():
        raise OSError("Too many open files")

    monkeypatch.setattr(os, "pipe", fail)
    with pytest.raises(HostFaultError, match="Too many open files"):
        moves_of(lines_bot(tmp_path))


def test_the_bridges_own_time_is_not_the_bots(tmp_path, monkeypatch):
    turn_lines = lines.turn_lines
    monkeypatch.setattr(lines, "turn_lines", lambda *it: time.sleep(0.3) or turn_lines(*it))
    bot = lines_bot(tmp_path, on_moves("sleep 0.02; echo $first"))
    assert len(moves_of(bot, move_time=0.2)) == 1


def test_a_request_without_turns_finds_that_the_bot_has_gone(tmp_path):
    async def play():
        async with started(lines_bot(tmp_path, "read _; exit 3")) as process:
            await process.ask(Request(1, 0, b""))

    with pytest.raises(BotFaultError, match="code 3"):
        asyncio.run(play())


def test_a_bot_dies_with_its_owner():
    owner = (
        "import os, sys\nfrom arena.referee.system.processes import lifeline_beside\n"
        "with lifeline_beside(int(sys.argv[1])): os._exit(0)"
    )
    with subprocess.Popen(["sleep", "60"], **processes.detached()) as bot:
        subprocess.run([sys.executable, "-c", owner, str(bot.pid)], check=True)
        assert bot.wait(30) == -signal.SIGKILL


def test_it_sits_at_one_table_unless_it_asks_for_more(tmp_path):
    async def hello():
        limits = Limits(startup_time=AMPLE_SECONDS)
        process = BotProcess(build(lines_bot(tmp_path), HOST, limits).runnable, HOST, limits)
        try:
            return await process.start()
        finally:
            await process.stop()

    assert asyncio.run(hello()).max_tables == 1


def test_at_many_tables_it_plays_as_a_python_bot_does(tmp_path):
    rules = Rules.parse("perevodnoy,points_to_win=1")
    many = lines_bot(tmp_path, name="many", more='protocol = "lines"\ntables = 2')
    pairs = [[written(tmp_path)] * 2, [many, many]]
    results = [played(job_of(pair, meetings=3, rules=rules, host=HOST)) for pair in pairs]
    games = [
        {met: [records(it, rules) for it in series] for met, series in result.played.items()}
        for result in results
    ]
    assert len(games[0]) == 3
    assert games[0] == games[1]
    assert results[1].conduct[0].most_tables == 2


@pytest.mark.parametrize(
    "rules", ["basic", "perevodnoy,players=5", "podkidnoy,players=4,teams=true"]
)
def test_the_lines_say_what_the_seats_view_does(rules):
    rules = Rules.parse(rules)
    job = job_of([None, None], rules=rules)
    table = Table(7, job.setup, job.meetings[0]._replace(lineup=tuple(range(rules.players))), 0)
    while not table.round.is_over:
        (turn,) = lines.parse(table.turn()).turns
        view, text = table.series.view(table.round), lines.turn_lines(turn, 500)
        said = {name: words for name, *words in (it.split(" ") for it in text.splitlines())}
        events = said.pop("events")
        numbers = {"series": 7, "round": 1, "seat": view.seat, "time": 500, "seed": view.seed}
        numbers |= {"stock": view.stock_size, "taking": int(view.taking), "cap": view.attack_cap}
        numbers |= {"attacker": view.attacker, "defender": view.defender}
        assert said == {name: [str(number)] for name, number in numbers.items()} | {
            "score": [*map(str, view.score)],
            "hand": [*view.hand],
            "trump": [view.trump_card],
            "sizes": [*map(str, view.hand_sizes)],
            "seen": [f"{seat}:{card}" for seat, held in enumerate(view.seen) for card in held],
            "discards": [*view.discards],
            "attacks": [pair.attack for pair in view.table],
            "defences": [pair.defence for pair in view.table if pair.defence],
            "table": [card for pair in view.table for card in pair if card],
            "moves": [move.replace(" ", ":") for move in view.legal_moves],
        }
        recent = view.history[len(view.history) - len(turn.events) :]
        parts = [(str(it.seat), it.kind.name.lower(), it.card or it.drawn) for it in recent]
        assert events == [":".join(str(part) for part in each if part) for each in parts]
        word = said["moves"][view.seed % len(said["moves"])]
        table.answer(lines.answer_in(word.encode(), text))


def test_a_new_field_of_the_protocol_needs_its_line():
    """Spell a new field in arena/referee/bot/lines.py and docs/authors/lines.md, then count it."""
    counts = [len(it.DESCRIPTOR.fields) for it in (pb.Request, pb.Turn, pb.RoundResult, pb.Event)]
    assert counts == [7, 19, 8, 4]
    assert " max_attacks=0 " in lines.rules_line(rules_message(Rules()))

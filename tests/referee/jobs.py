"""Makes small jobs of real bots, and reads what comes back."""

import json
import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from arena.durak import Rules
from arena.durak.records.packing import unpack
from arena.referee.bot.connection import Request
from arena.referee.confine import sandbox
from arena.referee.host import Host
from arena.referee.job import Limits, Meeting, MeetingsJob, Program, Setup
from arena.referee.workers.pool import Worker
from arena.v1 import bot_pb2 as pb
from arena.wire import rules_message

BAD_BOTS = Path(__file__).parents[1] / "bad_bots"
ONE_ROUND = Rules(points_to_win=1)
FIRST = "def play(view):\n    return view.legal_moves[0]\n"
FIRST_BY_LINES = 'while read name first rest; do [ "$name" = moves ] && echo "$first"; done'
AMPLE_SECONDS = 30.0
"""A limit that no bot meets by accident."""
NO_SANDBOX = sandbox.problem()
needs_sandbox = pytest.mark.skipif(bool(NO_SANDBOX), reason=f"it needs bwrap, and {NO_SANDBOX}")
HOST = Host(caches=(Path("never written"),), sandbox=not NO_SANDBOX)
"""For bots that need no build. As for a user, the sandbox is on wherever it works."""
UNCONFINED = replace(HOST, sandbox=False)
confined_or_not = pytest.mark.parametrize(
    "host", [pytest.param(HOST, marks=needs_sandbox), UNCONFINED], ids=["confined", "unconfined"]
)


def written(folder, source=FIRST, name="first"):
    (folder / name).mkdir()
    (folder / name / "bot.py").write_text(source)
    return Program(name, folder / name)


def lines_bot(folder, command=FIRST_BY_LINES, name="lines", more='protocol = "lines"'):
    (folder / name).mkdir()
    (folder / name / "bot.toml").write_text(f"run = {json.dumps(command)}\n{more}\n")
    return Program(name, folder / name)


def bad(folder, name):
    (folder / name).mkdir()
    shutil.copyfile(next(BAD_BOTS.glob(f"*/{name}.py")), folder / name / "bot.py")
    return Program(name, folder / name)


def speaking_badly(folder, mistake):
    program = written(folder, (BAD_BOTS / "misplaying/speaks_badly.py").read_text(), mistake)
    (program.folder / "mistake").write_text(mistake)
    return program


def job_of(programs, meetings=1, rules=ONE_ROUND, seconds=float("inf"), host=HOST, **limits):
    """The first program meets each of the others so many times."""
    lineups = [(0, other) for other in range(1, len(programs)) for _ in range(meetings)]
    setup = Setup(
        programs=dict(enumerate(programs)),
        rules=rules,
        limits=Limits(**{"move_time": AMPLE_SECONDS, "startup_time": AMPLE_SECONDS} | limits),
        host=host,
        seed="test",
    )
    return MeetingsJob(setup, [Meeting(*each) for each in enumerate(lineups, 1)], seconds)


def first_request(table, limit_ms):
    terms = pb.Request(id=1, time_limit_ms=limit_ms, rules=rules_message(table.series.rules))
    return Request(1, 1, terms.SerializeToString() + table.turn())


def played(job):
    with closing(Worker()) as worker:
        return worker.play(job)


def records(rounds, rules=ONE_ROUND):
    return [unpack(round_.packed, rules)[0] for round_ in rounds]

"""`python -m arena.sdk` on its own, with nothing but the stream to tell it that the arena died."""

import asyncio
import os
import subprocess
import sys

import pytest

from arena.referee.bot.connection import Connection
from arena.referee.tables.table import Table
from tests.referee.jobs import BAD_BOTS, first_request, job_of

COMMAND = [sys.executable, "-m", "arena.sdk", str(BAD_BOTS / "hanging/sleeps.py")]


@pytest.mark.parametrize("stuck", [False, True], ids=["idle", "stuck in a move"])
def test_a_bot_exits_when_the_arena_goes(tmp_path, monkeypatch, stuck):
    monkeypatch.setenv("ARENA_TRANSPORT", "tcp")
    job = job_of([None, None])
    request = first_request(Table(1, job.setup, job.meetings[0], 0), 500)

    async def desert():
        connection = Connection()
        await connection.listen(tmp_path / "socket", may_use_tcp=True)
        told = {"ARENA_ADDRESS": connection.address, "ARENA_TOKEN": connection.token}
        environment = os.environ | told | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        with subprocess.Popen(COMMAND, env=environment, stdout=subprocess.PIPE) as bot:
            try:
                await asyncio.wait_for(connection.hello(), 60)
                if stuck:
                    asking = asyncio.create_task(connection.exchange(request))
                    assert await asyncio.to_thread(bot.stdout.readline) == b"asleep\n"
                    asking.cancel()
                await connection.close()
                return await asyncio.to_thread(bot.wait, 60)
            finally:
                bot.kill()

    assert asyncio.run(desert()) in (0, 1)


def test_started_by_hand_it_says_how_to_play():
    done = subprocess.run(COMMAND, capture_output=True, text=True, timeout=60)
    assert (done.returncode, "arena match" in done.stderr) == (1, True)


def test_a_bot_starts_without_protobuf_or_asyncio_and_can_still_use_them():
    check = (
        "import sys, arena.sdk.__main__, grpc\n"
        "assert not {'google.protobuf', 'asyncio', 'grpc.aio'} & set(sys.modules)\n"
        "import asyncio\n"
        "async def connect(): await grpc.aio.insecure_channel('unix:no-such-socket').close()\n"
        "asyncio.run(connect())\n"
        "assert grpc.aio is sys.modules['grpc.aio']"
    )
    subprocess.run([sys.executable, "-c", check], timeout=60, check=True)


def test_a_bots_own_datetime_file_does_not_keep_it_from_connecting(tmp_path):
    (tmp_path / "datetime.py").write_text("")
    (tmp_path / "bot.py").write_text("def play(view): ...")
    command = [sys.executable, "-m", "arena.sdk", tmp_path / "bot.py"]
    environment = os.environ | {"ARENA_ADDRESS": "unix:no-such-socket"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert "The arena has gone" in done.stderr

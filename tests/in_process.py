"""Plays jobs with no worker process, bot process or sandbox, for tests that are not about those.

The referee, the SDK and the bots' own code are the real ones, and exchange the real messages.
No limit is held and nothing that a bot prints is kept, so it suits only bots of one Python file
that answer or raise, and read their parameters as they load. A game with a guest still gets a
real worker.
"""

import asyncio
import json
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pytest

from arena.referee.blame import HostFaultError
from arena.referee.bot.connection import checked_reply
from arena.referee.confine.output import Output
from arena.referee.job import MeetingsJob, TrialJob
from arena.referee.tables.play import play_meetings
from arena.referee.tables.trial import play_trial
from arena.referee.workers.pool import Worker
from arena.sdk.answering import Answerer
from arena.sdk.loading import load_bot
from arena.v1 import bot_pb2 as pb
from arena.wire import PROTOCOL_VERSION

in_process = pytest.mark.usefixtures("_in_process")

_ONE_JOB = threading.Lock()
"""Bots share this process's modules and environment, so jobs take turns."""


@contextmanager
def playing_in_process():
    """Make each pool that is opened in the block play its jobs in this process."""
    with (
        mock.patch("arena.referee.workers.pool.Worker", _Worker),
        mock.patch("arena.referee.system.processes.kill_descendants"),  # they are the test's
    ):
        yield


class _Worker(Worker):
    is_closed = False

    def play(self, job, listener=None):
        with _ONE_JOB, mock.patch("arena.referee.tables.play.BotProcess", self._new_bot):
            match job:
                case MeetingsJob():
                    return asyncio.run(play_meetings(job, listener))
                case TrialJob():
                    return asyncio.run(play_trial(job))
        return super().play(job, listener)

    def close(self):
        self.is_closed = True
        super().close()

    def _new_bot(self, runnable, host, limits):
        return _Bot(runnable, self)


class _Bot:
    peak_memory = 0

    def __init__(self, runnable, worker):
        self.output = Output()
        self._runnable, self._worker = runnable, worker

    async def start(self):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("ARENA_PARAMETERS", json.dumps(self._runnable.parameters))
            patch.setattr(sys, "path", [*sys.path])
            patch.setattr(sys, "dont_write_bytecode", True)
            bot = load_bot(Path(self._runnable.folder, self._runnable.command[-1]))
        del sys.modules["bot"]
        self._answerer = Answerer(bot)
        return pb.Hello(protocol_version=PROTOCOL_VERSION, max_tables=bot.max_tables)

    async def ask(self, request):
        if self._worker.is_closed:
            raise HostFaultError("the run was stopped")
        return checked_reply(self._answerer.reply(request.data), request)

    async def stop(self):
        pass

"""Runs a worker process: pickled jobs come on standard input, and results go on its output.

When its input ends, however the arena ended, it kills its bots and exits.
"""

import asyncio
import gc
import logging
import os
import pickle
import shutil
import sys
import tempfile
import threading
from queue import SimpleQueue
from typing import Any, BinaryIO, NoReturn

from arena.errors import ArenaError
from arena.referee.confine import cgroup
from arena.referee.job import GuestJob, Job, MeetingsJob, StartupJob, TrialJob
from arena.referee.results import Interim, JobResult
from arena.referee.system import processes

Message = JobResult | Interim | bytes | ArenaError
"""A job ends in a result or an error. Before that come interim results, or a guest's requests."""


def main(folder: str, core: str = "") -> None:
    gc.set_threshold(50_000)  # imports and play make many objects, and hardly any cycles
    if core:
        processes.pin_to_cores(int(core))
    processes.use_batch_scheduling()
    processes.adopt_orphans(when_dead=lambda: _leave(folder))
    tempfile.tempdir = folder
    inbox: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(
        target=_fill, args=(inbox, processes.take_input(), folder), daemon=True
    ).start()

    # Only now, since gRPC's threads must start on the chosen core.
    from arena.referee.tables.guest import play_with_guest
    from arena.referee.tables.play import play_meetings, start_bots
    from arena.referee.tables.trial import play_trial

    def send(message: Message) -> None:
        try:
            pickle.dump(message, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        except OSError:
            _leave(folder)

    def ask_guest(request: bytes) -> Any:
        send(request)
        return inbox.get()

    async def play(job: Job) -> JobResult:
        match job:
            case MeetingsJob():
                return await play_meetings(job, lambda part: send(Interim(part)))
            case TrialJob():
                return await play_trial(job)
            case GuestJob():
                return await play_with_guest(job, ask_guest)
            case StartupJob():
                return await start_bots(job)

    processes.allow_many_open_files()
    gc.freeze()
    with asyncio.Runner() as runner:
        while True:
            ending: Message
            try:
                ending = runner.run(play(inbox.get()))
            except ArenaError as fault:
                ending = fault
            except Exception:
                logging.getLogger("arena.worker").exception("A worker failed, and ends.")
                _leave(folder)  # an ordinary exit would stick on the thread that reads the input
            cgroup.sweep()  # it may start a process, and none outlives the job
            send(ending)


def _fill(inbox: SimpleQueue[Any], pipe: BinaryIO, folder: str) -> None:
    try:
        while True:
            inbox.put(pickle.load(pipe))
    except (EOFError, OSError, pickle.UnpicklingError):
        _leave(folder)


def _leave(folder: str) -> NoReturn:
    logging.disable()  # asyncio would complain of the children that are reaped here
    processes.kill_descendants()
    cgroup.sweep()
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Runs jobs on worker processes of this machine.

They are plain subprocesses: `multiprocessing` would import the caller's script again in each,
and could not tell them that the arena was killed.
"""

import contextlib
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import LifoQueue
from typing import Protocol

from arena.referee.blame import HOST_FAULT_TRIES, ChangedFilesError, HostFaultError
from arena.referee.capacity import cores_for, memory_for_bots
from arena.referee.job import GuestJob, Job, MeetingsJob
from arena.referee.results import Interim, JobResult, Listener
from arena.referee.system import processes

_DEATHS = (EOFError, OSError, ValueError, pickle.UnpicklingError)


class Executor(Protocol):
    """An executor runs jobs, on this machine or on a cluster."""

    @property
    def slots(self) -> int:
        """Return how many jobs can run at once."""

    @property
    def memory_for_job(self) -> int:
        """Return how many bytes the bots of one job may take together."""

    def submit(self, job: Job, listener: Listener | None = None) -> Future[JobResult]:
        """Begin a job. Its future holds whatever of its result the listener has not been told."""

    def close(self) -> None:
        """Stop at once, giving up any jobs in flight."""


class Worker:
    """This owns one worker process, which it starts when needed and again if it dies."""

    def __init__(self, core: int | None = None) -> None:
        self._core = core
        self._lock = threading.Lock()
        self._closed = False
        self._process: subprocess.Popen[bytes] | None = None
        self._folder = ""

    def play(self, job: Job, listener: Listener | None = None) -> JobResult:
        """Return what the listener has not been told of the job's result.

        If the process dies or a bot's files change, the job is tried again, or ends if the listener
        has had some meetings. Raise `HostFaultError` if that keeps happening.
        """
        for _ in range(HOST_FAULT_TRIES):
            rest, has_delivered = JobResult(), False
            try:
                answer = self._exchange(job)
                while isinstance(answer, Interim):
                    (listener or rest.add)(answer.result)
                    has_delivered = has_delivered or bool(listener and answer.result.played)
                    if listener and answer.result.handed_back and isinstance(job, MeetingsJob):
                        job = job.without(set(answer.result.handed_back))
                    answer = self._exchange(None)
            except (*_DEATHS, ChangedFilesError) as error:
                changed = error if isinstance(error, ChangedFilesError) else None
                self._stop()
                if has_delivered:
                    return rest
                continue
            assert isinstance(answer, JobResult)
            rest.add(answer)
            return answer if listener else rest
        died = f"a worker process died {HOST_FAULT_TRIES} times on one job"
        raise changed or HostFaultError(died)

    def with_guest(self, job: GuestJob) -> Generator[bytes, bytes, None]:
        """Yield each serialized request to the job's guest, and take the guest's message."""
        try:
            answer = self._exchange(job)
            while isinstance(answer, bytes):
                answer = self._exchange((yield answer))
        except _DEATHS:
            raise HostFaultError("The game has ended, because its worker died.") from None

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _exchange(self, message: Job | bytes | None) -> JobResult | Interim | bytes:
        process = self._running()
        assert process.stdin and process.stdout
        if message is not None:
            pickle.dump(message, process.stdin)
            process.stdin.flush()
        if isinstance(answer := pickle.load(process.stdout), JobResult | Interim | bytes):
            return answer
        raise answer

    def _running(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise HostFaultError("the run was stopped")
            if self._process is None:
                self._folder = tempfile.mkdtemp(
                    prefix="arena-", dir=processes.short_temporary_folder()
                )
                core = "" if self._core is None else str(self._core)
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", f"{__package__}.worker", self._folder, core],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | {"GRPC_ENABLE_FORK_SUPPORT": "0", "GRPC_VERBOSITY": "NONE"},
                    **processes.detached(),
                )
            return self._process

    def _stop(self) -> None:
        with self._lock:
            process, self._process = self._process, None
            if process is None:
                return
            assert process.stdin and process.stdout
            with contextlib.suppress(OSError):
                process.stdin.close()
            try:
                process.wait(timeout=5)
            except subprocess.TimeoutExpired:
                processes.kill_tree(process.pid)
                process.wait()
            process.stdout.close()
            shutil.rmtree(self._folder, ignore_errors=True)


class WorkerPool:
    """The pool is the `Executor` of this machine."""

    def __init__(self, workers: int | None = None) -> None:
        self.slots = workers or len(processes.usable_cores())
        self.memory_for_job = memory_for_bots() // self.slots
        self._workers = [Worker(core) for core in cores_for(self.slots)]
        self._idle: LifoQueue[Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(self.slots)

    def submit(self, job: Job, listener: Listener | None = None) -> Future[JobResult]:
        return self._threads.submit(self._play, job, listener)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        self._threads.shutdown(cancel_futures=True)

    def _play(self, job: Job, listener: Listener | None) -> JobResult:
        worker = self._idle.get()
        try:
            return worker.play(job, listener)
        finally:
            self._idle.put(worker)

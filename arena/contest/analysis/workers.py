"""Calls functions in other processes, of which this module is also the program.

They are plain subprocesses, since `multiprocessing` would import the caller's script again in each.
A process leaves when its input ends, so none outlives its owner by more than one call.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Self, TypeVar

from arena.errors import ArenaError
from arena.referee.system.processes import ONE_THREAD

Given = TypeVar("Given")
Found = TypeVar("Found")


class Workers:
    """Workers are some processes of one thread each, which end with the `with` block."""

    def __init__(self, count: int) -> None:
        command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
        self._processes = [
            subprocess.Popen(command, stdin=pipe, stdout=pipe, env=os.environ | ONE_THREAD)
            for _ in range(count)
        ]
        self._threads = ThreadPoolExecutor(count)
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        for process in self._processes:
            self._idle.put(process)

    def map(self, function: Callable[[Given], Found], each: Iterable[Given]) -> Iterator[Found]:
        """Yield the function's results in order, or raise `ArenaError` if a process dies."""
        return self._threads.map(lambda given: self._call(function, given), each)

    def _call(self, function: Callable[[Given], Found], given: Given) -> Found:
        process = self._idle.get()
        assert process.stdin and process.stdout
        try:
            pickle.dump((function, given), process.stdin)
            process.stdin.flush()
            found: Found = pickle.load(process.stdout)
            return found
        except (EOFError, OSError, pickle.UnpicklingError):
            raise ArenaError(
                "A process of the analysis died. If memory is short, use fewer --workers."
            ) from None
        finally:
            self._idle.put(process)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            with suppress(OSError), process:  # this closes its pipes, and waits for it
                pass


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, BrokenPipeError):
        while True:
            function, given = pickle.load(sys.stdin.buffer)
            pickle.dump(function(given), sys.stdout.buffer)
            sys.stdout.buffer.flush()
    os._exit(0)  # a last flush into a closed pipe would print an error


if __name__ == "__main__":
    _serve()

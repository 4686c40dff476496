"""Runs one step of a build within its limits, and keeps the end of its output."""

import contextlib
import os
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import IO

from arena.errors import ArenaError
from arena.referee.confine.launch import Launch
from arena.referee.confine.output import as_text
from arena.referee.job import Limits
from arena.referee.system import processes
from arena.referee.system.usage import usage_of
from arena.text import printable
from arena.units import size_text
from arena.user_files.text_file import read_text

LOG_BYTES = 2**18
BUILD_MEMORY = 4 * 2**30
BUILD_PROCESSES = 512
SHOWN_WIDTH = 500
"""An error quotes this many characters of a line of the log."""

_MAX_DEPTH = 100
_SHOWN_LINES = 20
_LEAST_BYTES_A_FILE = 4096


class BuildError(ArenaError):
    """A bot's packages could not be installed, or its build failed."""


def read_list(path: Path) -> str:
    """Return the text of a bot's list of packages. Raise BuildError if it cannot be read."""
    try:
        return read_text(path, path.name, quiet=True)
    except ArenaError as error:
        raise BuildError(str(error)) from None


@dataclass
class Builder:
    """A Builder runs the steps of one bot's build, which share a log."""

    limits: Limits
    log: Path
    steps: int = 0

    def run(self, what: str, launch: Launch, work_folder: Path) -> None:
        """Run a step that writes only in `work_folder`. Raise BuildError if it fails."""
        output = bytearray()
        with subprocess.Popen(
            processes.with_lifeline(launch.command),
            cwd=launch.folder,
            env=launch.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            **processes.detached(),
        ) as process:
            reader = threading.Thread(target=_keep_tail, args=(process.stdout, output), daemon=True)
            reader.start()
            try:
                problem = self._supervise(process, work_folder)
            finally:
                processes.kill_tree(process.pid)
                reader.join(1)
        said = printable(as_text(bytes(output)).replace("\r", "\n"))
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("a" if self.steps else "w", encoding="utf-8") as log:
            log.write(f"== {what}\n{said}\n")
        self.steps += 1
        if problem:
            end = [line[:SHOWN_WIDTH] for line in said.strip().splitlines()[-_SHOWN_LINES:]]
            raise BuildError("\n".join([f"{what} {problem}.", *end]))

    def _supervise(self, process: subprocess.Popen[bytes], work_folder: Path) -> str | None:
        deadline = monotonic() + self.limits.build_time
        while True:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
            code, usage = process.poll(), usage_of(process.pid)
            size = _size_of(work_folder)
            if size is None:
                return f"made a folder that cannot be read, or is over {_MAX_DEPTH} deep"
            if size > self.limits.build_size:
                return f"wrote more than the limit of {size_text(self.limits.build_size)}"
            if code is not None:
                return f"failed with exit code {code}" if code else None
            if usage.exceeds(BUILD_MEMORY):
                return f"used more than {size_text(BUILD_MEMORY)} of memory"
            if usage.threads > BUILD_PROCESSES:
                return f"started more than {BUILD_PROCESSES} processes and threads"
            if monotonic() > deadline:
                return f"took more than the limit of {self.limits.build_time:g} s"


def _keep_tail(pipe: IO[bytes], tail: bytearray) -> None:
    with contextlib.suppress(OSError, ValueError):
        while data := pipe.read(2**16):
            tail += data
            del tail[:-LOG_BYTES]


def _size_of(folder: Path) -> int | None:
    """Return the bytes that a folder takes, or None if a part of it cannot be measured."""
    size, waiting = 0, [(str(folder), 0)]
    while waiting:
        parent, depth = waiting.pop()
        try:
            with os.scandir(parent) as listing:
                for each in listing:
                    with contextlib.suppress(FileNotFoundError):
                        size += max(each.stat(follow_symlinks=False).st_size, _LEAST_BYTES_A_FILE)
                    if each.is_dir(follow_symlinks=False):
                        waiting.append((each.path, depth + 1))
        except (FileNotFoundError, NotADirectoryError):
            continue  # the step is still at work
        except OSError:
            return None
        if depth > _MAX_DEPTH:
            return None
    return size

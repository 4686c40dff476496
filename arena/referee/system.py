"""Everything that differs between Linux, macOS and Windows."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import psutil

HAS_UNIX_SOCKETS = sys.platform != "win32"

INHERITED_VARIABLES = ("PATH", "LANG", "LD_LIBRARY_PATH", "SYSTEMROOT", "PATHEXT", "COMSPEC")

# A child that waits for the end of standard input, which comes however the arena dies, and
# then kills its process group.
_LIFELINE = 'exec 3<&0 </dev/null; (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-'
_PR_SET_CHILD_SUBREAPER = 36


class Usage(NamedTuple):
    """What a process and its descendants are using."""

    pids: frozenset[int]
    cpu_seconds: float
    runnable: bool
    """Some thread is running, or waiting for a core or the disk. Known on Linux alone."""


def detached() -> dict[str, Any]:
    """`Popen` arguments that keep Ctrl-C from a child, so that its owner ends it."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    else:  # noqa: RET505 - mypy follows the platform only through an else
        return {"start_new_session": True}


def with_lifeline(command: Sequence[str]) -> list[str]:
    """The command, made to die when its standard input closes. On Windows the SDK sees to it."""
    return [*command] if sys.platform == "win32" else ["/bin/sh", "-c", _LIFELINE, "sh", *command]


def usable_cores() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    else:  # noqa: RET505
        return list(range(os.cpu_count() or 1))


def stay_on(core: int) -> None:
    """Keep this process and its future children on one core, where the system can."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, {core})


def adopt_orphans(when_dead: Callable[[], NoReturn]) -> None:
    """Make daemons that bots leave become our children, where `kill_descendants` finds them.

    The caller goes on as a forked child, so it must have no threads yet. The parent only waits:
    however the child dies, it inherits those daemons and calls `when_dead`.
    """
    if sys.platform == "linux":
        prctl = ctypes.CDLL(None).prctl
        prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        if child := os.fork():
            os.waitpid(child, 0)
            when_dead()
        prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # a fork does not inherit it


def kill_tree(pid: int) -> None:
    """Kill a child that was started `detached`, with all that it started."""
    family = _family(pid)
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
    _kill(family)


def kill_descendants() -> None:
    for _ in range(10):  # one may start another while we look
        if not (descendants := _family(os.getpid())[1:]):
            return
        psutil.wait_procs(_kill(descendants), timeout=1)


def _kill(pids: Iterable[int]) -> list[psutil.Process]:
    killed = []
    for pid in pids:
        with contextlib.suppress(psutil.Error):
            killed.append(psutil.Process(pid))
            killed[-1].kill()
    return killed


def _family(pid: int) -> list[int]:
    """The process, then its descendants."""
    if _LISTS_CHILDREN:
        family = [pid]
        for parent in family:
            for listing in _thread_files(parent, "children"):
                family.extend(map(int, listing.split()))
        return family
    try:
        return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]
    except psutil.Error:
        return []


def usage_of(pid: int) -> Usage:
    family, cpu_seconds = _family(pid), 0.0
    for member in family:
        with contextlib.suppress(psutil.Error):
            cpu_seconds += sum(psutil.Process(member).cpu_times()[:4])
    return Usage(frozenset(family), cpu_seconds, any(map(has_runnable_thread, family)))


def has_runnable_thread(pid: int) -> bool:
    """The calling thread does not count, nor do threads that chose to come last for a core."""
    if sys.platform == "linux":
        ours = os.getpriority(os.PRIO_PROCESS, 0), os.sched_getscheduler(0)
        for stat in _thread_files(pid, "stat"):
            fields = stat.rpartition(b")")[2].split()
            if (
                fields
                and fields[0] in b"RD"
                and (int(fields[16]), int(fields[38])) == ours
                and int(stat.split()[0]) != threading.get_native_id()
            ):
                return True
    return False


def _thread_files(pid: int, name: str) -> Iterator[bytes]:
    try:
        threads = os.listdir(f"/proc/{pid}/task")  # noqa: PTH208 - pathlib is too slow for this
    except OSError:
        return
    for thread in threads:
        with (
            contextlib.suppress(OSError),
            open(f"/proc/{pid}/task/{thread}/{name}", "rb", buffering=0) as file,  # noqa: PTH123
        ):
            yield file.read()


_LISTS_CHILDREN = Path("/proc/thread-self/children").exists()

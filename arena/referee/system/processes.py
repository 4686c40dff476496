"""Starts, places, freezes and kills processes."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, BinaryIO, NoReturn

import psutil

from arena.referee.system.usage import family, threads_of

HAS_UNIX_SOCKETS = sys.platform != "win32"

INHERITED_VARIABLES = ("LD_LIBRARY_PATH", "SYSTEMROOT", "PATHEXT", "COMSPEC", "USERNAME")
_THREADED = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA", "RAYON")
ONE_THREAD = {f"{it}_NUM_THREADS": "1" for it in _THREADED} | {"VECLIB_MAXIMUM_THREADS": "1"}
"""These variables keep NumPy and its kin to one thread. With more, processes slow each other."""

# A process that waits for the end of standard input, which comes however the arena dies, and then
# kills its process group. It is no child of the bot's, so that it is never frozen with it.
_LIFELINE = """exec 3<&0 </dev/null
( (read _ <&3; kill -KILL 0) & ) >/dev/null 2>&1
exec "$@" 3<&-"""
# A list of arguments reaches cmd.exe with a backslash before each quote, which it takes literally.
# Only `shell=True` hands it a line as written, and asyncio cannot mix that with a list.
_THROUGH_CMD = """import subprocess, sys
sys.exit(subprocess.call(sys.argv[1], shell=True, stdin=0, stdout=1, stderr=2))"""
_THEN_UNLOCK = '"$@" || exit; chmod -Rf u+rwX,ug-s .; exit 0'
_PR_SET_CHILD_SUBREAPER = 36


def detached() -> dict[str, Any]:
    """Return the `Popen` arguments that keep Ctrl-C from a child, so that its owner ends it."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    else:
        return {"start_new_session": True}


def with_lifeline(command: Sequence[str]) -> list[str]:
    """Return the command, wrapped to die when its input closes. On Windows the SDK does that."""
    return [*command] if sys.platform == "win32" else ["/bin/sh", "-c", _LIFELINE, "sh", *command]


@contextlib.contextmanager
def lifeline_beside(pid: int) -> Iterator[None]:
    """Give a `detached` child whose input is in use a lifeline, in a process of its own."""
    if sys.platform == "win32":
        yield
    else:
        command = ["/bin/sh", "-c", 'read _; kill -s KILL -- "-$0"', str(pid)]
        quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, stdin=subprocess.PIPE, **quiet | detached()) as lifeline:
            try:
                yield
            finally:
                lifeline.kill()


def short_temporary_folder() -> str:
    """Return a temporary folder short enough for a Unix socket, whose path has about 100 bytes."""
    usual = tempfile.gettempdir()
    return "/tmp" if HAS_UNIX_SOCKETS and len(os.fsencode(usual)) > 64 else usual


def shell_command(line: str) -> list[str]:
    if sys.platform == "win32":
        return [sys.executable, "-ISc", _THROUGH_CMD, line] if '"' in line else ["cmd", "/c", line]
    else:
        return ["/bin/sh", "-c", line]


def build_command(line: str) -> list[str]:
    """Return the shell's command, wrapped to leave only files that we can read, copy and delete.

    The modes are set inside the sandbox, where no link can lead to a file of the host's.
    """
    command = shell_command(line)
    return command if sys.platform == "win32" else ["/bin/sh", "-c", _THEN_UNLOCK, "sh", *command]


def take_input() -> BinaryIO:
    """Return standard input, and leave an empty one in its place for children to inherit.

    On Windows a child hangs as it starts if it inherits a pipe on which a thread of ours waits.
    """
    taken = os.fdopen(os.dup(0), "rb")
    with open(os.devnull, "rb") as empty:
        os.dup2(empty.fileno(), 0)
    return taken


def usable_cores() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    else:
        return list(range(os.cpu_count() or 1))


def pin_to_cores(*cores: int) -> None:
    """Keep this process and its future children on these cores, where the system can."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, cores)


def allow_many_open_files() -> None:
    """Raise this process's limit on open files, which on macOS is too low for a job of 40 bots."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError):  # the hard limit is lower
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 1024), hard))


def use_batch_scheduling() -> None:
    """Let no thread of this process or its children interrupt the one that wakes it.

    A message wakes a chain of gRPC's threads, each of which would otherwise run too early, find
    Python's lock taken and sleep again.
    """
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def lower_priority() -> None:
    """Let this process come after its fellows for a core."""
    if sys.platform != "win32":
        os.nice(10)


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
    members = family(pid, fresh=True)
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
    _act_on(members, psutil.Process.kill)


def kill_descendants() -> None:
    for _ in range(10):  # one may start another while we look
        if not (descendants := family(os.getpid(), fresh=True)[1:]):
            return
        psutil.wait_procs(_act_on(descendants, psutil.Process.kill), timeout=1)


def freeze(pid: int, frozen: set[int]) -> set[int]:
    """Stop a process and its descendants, of which some may be `frozen`. Return them for `thaw`."""
    members = family(pid)
    if sys.platform == "win32":  # which counts suspensions, and wants as many resumptions
        _act_on((each for each in members if each not in frozen), psutil.Process.suspend)
    else:
        _send(members, signal.SIGSTOP)
    return set(members)


def thaw(pids: Iterable[int]) -> None:
    if sys.platform == "win32":
        _act_on(pids, psutil.Process.resume)
    else:
        _send(pids, signal.SIGCONT)


def demote(pid: int) -> bool:
    """Put a process last in line for the cores, for good. Return False to be called again."""
    if sys.platform == "linux":
        for thread in threads_of(pid):
            with contextlib.suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, thread, 19)
        # Many kernels share the cores between sessions first, and a bot may start any number.
        try:
            with open(f"/proc/{pid}/autogroup", "wb", buffering=0) as session:
                session.write(b"19")
        except OSError as error:
            return not isinstance(error, BlockingIOError)  # ten a second, unless we are root
    return True


def _send(pids: Iterable[int], number: int) -> None:
    """Signal the processes. It is far quicker than psutil, and they compete for our core."""
    for pid in pids:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(pid, number)


def _act_on(pids: Iterable[int], act: Callable[[psutil.Process], None]) -> list[psutil.Process]:
    reached = []
    for pid in pids:
        with contextlib.suppress(psutil.Error):
            reached.append(psutil.Process(pid))
            act(reached[-1])
    return reached

"""Has the kernel limit a whole process tree, where we may make control groups.

With version 1 they are made beneath the arena's own group. Version 2 forbids that while the arena
is in it, so there `ARENA_CGROUP` names a group that has been delegated for the purpose.
"""

import contextlib
import os
import re
import secrets
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import psutil

from arena.referee.blame import HostFaultError
from arena.referee.system.usage import own_groups

_KILLED = re.compile(r"^oom_kill [1-9]", re.M)
_AT_LIMIT = re.compile(r"^oom [1-9]", re.M)
_PEAKS = ("memory.max_usage_in_bytes", "memory.memsw.max_usage_in_bytes")
_PEAK_SLACK = 2**20
"""The request that breaks a limit is not counted, so a peak can stay a few pages short of it."""
_JOIN = 'while [ "$1" != -- ]; do echo 0 >"$1" || exit 125; shift; done; shift; exec "$@"'


class Cgroup:
    def __init__(self, parents: Sequence[Path], memory: int, processes: int) -> None:
        name = f"durak-arena-{os.getpid()}-{secrets.token_hex(4)}"
        self._folders = [parent / name for parent in parents]
        self._memory = memory
        limits = {
            "memory.limit_in_bytes": memory,
            "memory.memsw.limit_in_bytes": memory,
            "memory.max": memory,
            "memory.swap.max": 0,
            "pids.max": processes,
        }
        try:
            for folder in self._folders:
                folder.mkdir()
                for setting, value in limits.items():
                    if (folder / setting).exists():
                        (folder / setting).write_text(str(value))
        except OSError:
            self.remove()
            raise

    def joined(self, command: Sequence[str]) -> list[str]:
        """Return the command, wrapped so that it enters the group before it starts."""
        if not self._folders:
            return [*command]
        members = "tasks" if len(self._folders) > 1 else "cgroup.procs"
        files = [str(folder / members) for folder in self._folders]
        return ["/bin/sh", "-c", _JOIN, "sh", *files, "--", *command]

    def lost_a_member(self) -> bool:
        """Return whether the kernel killed a member for want of memory, whoever was short of it."""
        return any(map(_KILLED.search, self._read("memory.oom_control", "memory.events")))

    def host_fault(self) -> HostFaultError | None:
        """Return the host's fault for a lost member, or None if the group had reached its limit.

        Version 2 counts the times that it did. Version 1 only keeps the peak.
        """
        was_full = any(map(_AT_LIMIT.search, self._read("memory.events")))
        if was_full or any(int(it) > self._memory - _PEAK_SLACK for it in self._read(*_PEAKS)):
            return None
        return HostFaultError(
            "the machine ran out of memory, and killed a process that was within its limit:"
            " use fewer workers, or free some memory"
        )

    def remove(self) -> None:
        for folder in self._folders:
            with contextlib.suppress(OSError):  # still emptying: `sweep` will have it
                folder.rmdir()

    def _read(self, *names: str) -> list[str]:
        files = (folder / name for folder in self._folders for name in names)
        return [file.read_text() for file in files if file.exists()]


@cache
def parents() -> tuple[Path, ...]:
    """Return where our groups go: one folder for version 2, two for 1, or none if we may not."""
    try:
        if named := os.environ.get("ARENA_CGROUP"):
            found: tuple[Path, ...] = (Path(named),)
            controllers = Path(named, "cgroup.subtree_control").read_text().split()
            if not {"memory", "pids"} <= set(controllers):
                return ()
        else:
            found = tuple(own_groups()[controller] for controller in ("memory", "pids"))
        trial = Cgroup(found, 2**30, 16)
    except (OSError, KeyError):
        return ()
    # The right to make a group is not the right to enter it. Version 2 also asks for write access
    # to the group that holds both ours and the new one.
    tried = subprocess.run(trial.joined(["/bin/sh", "-c", ":"]), stderr=subprocess.DEVNULL)
    trial.remove()
    return () if tried.returncode else found


def sweep() -> None:
    """Remove the empty groups of this process, and of arenas that have died."""
    for parent in parents():
        for folder in parent.glob("durak-arena-*-*"):
            with contextlib.suppress(OSError, ValueError):
                owner = int(folder.name.split("-")[2])
                if not psutil.pid_exists(owner) or owner == os.getpid():
                    folder.rmdir()

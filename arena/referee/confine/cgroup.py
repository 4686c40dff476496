"""Has the kernel limit a whole process tree, where we may make control groups.

With version 1 they are made beneath the arena's own group. Version 2 forbids that while the arena
is in it, so there `ARENA_CGROUP` names a group that has been delegated for the purpose.
"""

import contextlib
import os
import re
import secrets
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import psutil

_ROOT = Path("/sys/fs/cgroup")
_MEMORY_EVENTS = ("memory.oom_control", "memory.events")
_KILLED = re.compile(r"^oom_kill [1-9]", re.M)
_JOIN = 'while [ "$1" != -- ]; do echo 0 >"$1" || exit 125; shift; done; shift; exec "$@"'


class Cgroup:
    def __init__(self, parents: Sequence[Path], memory: int, processes: int) -> None:
        name = f"durak-arena-{os.getpid()}-{secrets.token_hex(4)}"
        self._folders = [parent / name for parent in parents]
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

    def ran_out_of_memory(self) -> bool:
        files = (folder / name for folder in self._folders for name in _MEMORY_EVENTS)
        return any(_KILLED.search(file.read_text()) for file in files if file.exists())

    def remove(self) -> None:
        for folder in self._folders:
            with contextlib.suppress(OSError):  # still emptying: `sweep` will have it
                folder.rmdir()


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
            own = dict(
                re.findall(r"^\d+:(\w+):/(.*)$", Path("/proc/self/cgroup").read_text(), re.M)
            )
            found = tuple(_ROOT / controller / own[controller] for controller in ("memory", "pids"))
        Cgroup(found, 2**30, 16).remove()
    except (OSError, KeyError):
        return ()
    return found


def sweep() -> None:
    """Remove the empty groups of this process, and of arenas that have died."""
    for parent in parents():
        for folder in parent.glob("durak-arena-*-*"):
            with contextlib.suppress(OSError, ValueError):
                owner = int(folder.name.split("-")[2])
                if not psutil.pid_exists(owner) or owner == os.getpid():
                    folder.rmdir()

"""Measures what a tree of processes is using. On Linux it reads /proc, for speed."""

import contextlib
import mmap
import os
import sys
import threading
from collections import defaultdict
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import psutil

# Positions in /proc/PID/stat, counted from after the program's name.
_STATE, _PARENT, _TIMES, _NICE, _THREADS, _RESIDENT, _POLICY = 0, 1, slice(11, 15), 16, 17, 21, 38
_CGROUPS, _MEMBERSHIPS = Path("/sys/fs/cgroup"), "/proc/self/cgroup"


class Usage(NamedTuple):
    pids: frozenset[int]
    cpu_seconds: float
    memory: int
    """Resident bytes, with shared pages counted for each process."""
    threads: int

    def exceeds(self, memory: int) -> bool:
        """Return whether the tree uses more than `memory`, counting shared pages only once."""
        if self.memory <= memory:
            return False
        return sum(map(_own_share_of_memory, self.pids)) > memory


def usage_of(pid: int) -> Usage:
    pids, cpu_seconds, memory, threads = family(pid), 0.0, 0, 0
    for member in pids:
        if sys.platform == "linux":
            if stat := _stat(f"/proc/{member}"):
                cpu_seconds += sum(map(int, stat[_TIMES])) / os.sysconf("SC_CLK_TCK")
                memory += int(stat[_RESIDENT]) * mmap.PAGESIZE
                threads += int(stat[_THREADS])
        else:
            with contextlib.suppress(psutil.Error), (process := psutil.Process(member)).oneshot():
                cpu_seconds += sum(process.cpu_times()[:4])
                memory += process.memory_info().rss
                threads += process.num_threads()
    return Usage(frozenset(pids), cpu_seconds, memory, threads)


def family(pid: int, fresh: bool = False) -> list[int]:
    """Return the process and its descendants. Unless `fresh`, some may have since left."""
    if sys.platform == "linux":
        newest = _read("/proc/loadavg").split()[-1]
        children = _children.__wrapped__(newest, fresh) if fresh else _children(newest)
        members = [pid]
        for member in members:
            members += children.get(member, ())
        return members
    else:
        try:
            return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]
        except psutil.Error:
            return []


def runnable_threads(pid: int) -> int:
    """Count a process's threads that run, or wait for a core or the disk. Off Linux it is 0.

    The calling thread does not count, nor do threads that come last for a core.
    """
    count = 0
    if sys.platform == "linux":
        ours = os.getpriority(os.PRIO_PROCESS, 0), os.sched_getscheduler(0)
        for thread in threads_of(pid):
            stat = _stat(f"/proc/{pid}/task/{thread}")
            if stat and _is_at_work(stat[_STATE]) and thread != threading.get_native_id():
                count += (int(stat[_NICE]), int(stat[_POLICY])) == ours
    return count


def threads_of(pid: int) -> list[int]:
    try:
        return [int(thread.name) for thread in os.scandir(f"/proc/{pid}/task")]
    except OSError:
        return []


def own_groups() -> dict[str, Path]:
    """Return the folder of this process's control group by controller, which is "" in version 2."""
    lines = (line.split(":", 2) for line in os.fsdecode(_read(_MEMBERSHIPS)).splitlines())
    return {controller: _CGROUPS / controller / path[1:] for _, controller, path in lines}


def usable_memory() -> int:
    """Return the bytes of memory in the machine, or the least that a group around us allows."""
    groups = [*own_groups().values(), *map(Path, filter(None, [os.environ.get("ARENA_CGROUP")]))]
    limits = [
        _read(f"{folder}/{name}")
        for folder in {folder for group in groups for folder in (group, *group.parents)}
        for name in ("memory.max", "memory.limit_in_bytes")
    ]
    return min([psutil.virtual_memory().total, *(int(it) for it in limits if it[:1].isdigit())])


@lru_cache(maxsize=1)
def _children(_newest_pid: bytes, fresh: bool = False) -> dict[int, list[int]]:
    """Return each process's children. It is slow, so it is cached until a process starts."""
    present = {int(it.name): it.inode() for it in os.scandir("/proc") if it.name.isdigit()}
    children = defaultdict(list)
    for pid, inode in present.items():
        parent = _parent(pid, inode)
        if fresh or parent not in present:  # an orphan gets another
            parent = _parent.__wrapped__(pid, inode)
        children[parent].append(pid)
    return children


@lru_cache(maxsize=4096)
def _parent(pid: int, _inode: int) -> int:
    """Return a process's parent, or 0. The inode tells it from an earlier one with that id."""
    stat = _stat(f"/proc/{pid}")
    return int(stat[_PARENT]) if stat else 0


def _is_at_work(state: bytes) -> bool:
    """Return whether a thread runs or waits for a disk. State D may also be a wait to spawn."""
    if state == b"D":
        with open("/proc/stat", "rb") as counts:
            return b"procs_blocked 0\n" not in counts  # is anything waiting for a disk?
    return state == b"R"


def _own_share_of_memory(pid: int) -> int:
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        with contextlib.suppress(psutil.AccessDenied):
            if sys.platform == "linux":
                return process.memory_full_info().pss
        return process.memory_info().rss
    return 0


def _stat(folder: str) -> list[bytes]:
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(4096)
    except OSError:
        return b""

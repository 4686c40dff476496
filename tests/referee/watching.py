"""Watches the processes that a test has started."""

import contextlib
import sys
import time

import psutil

from arena.referee.confine import cgroup


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def alive(processes):
    living = []
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                living.append(process)
    return living


def running(processes, word, first=None):
    """Those that have this word in their command, and this program if one is named."""
    found = []
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            if word in (words := process.cmdline()) and first in (None, words[0]):
                found.append(process)
    return found


def python_bots(processes):
    """The interpreters themselves, and not the shells and sandboxes that start them."""
    return running(processes, "bot.py", first=sys.executable)


def groups_of(workers):
    """The control groups that any of these processes has made and not removed."""
    patterns = [f"durak-arena-{worker.pid}-*" for worker in workers]
    return [group for home in cgroup.parents() for each in patterns for group in home.glob(each)]


def family_with_daemon(root):
    """All of a process's descendants, once `leaves_a_daemon` has started its daemon."""
    wait_until(lambda: running(root.children(recursive=True), "sleep"))
    return root.children(recursive=True)

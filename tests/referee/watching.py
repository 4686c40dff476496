"""Watches the processes that a test has started."""

import contextlib
import time

import psutil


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


def running(processes, word):
    """Those that have this word in their command."""
    found = []
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            if word in process.cmdline():
                found.append(process)
    return found


def family_with_daemon(root):
    """All of a process's descendants, once `leaves_a_daemon` has started its daemon."""
    wait_until(lambda: running(root.children(recursive=True), "sleep"))
    return root.children(recursive=True)

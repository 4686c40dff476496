"""How the server's own child processes live: apart from Ctrl-C, and no longer than the server."""

import multiprocessing
import os
import signal
import threading

SPAWN = multiprocessing.get_context("spawn")


def follow_parent() -> None:
    """Call first in a child. Its workers see its end in turn, and kill their bots."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def leave_with_it() -> None:
        parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_it, daemon=True).start()

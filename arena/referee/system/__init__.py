"""Hides all that differs between Linux, macOS and Windows, but for the sandbox itself."""

from arena.referee.system.processes import (
    HAS_UNIX_SOCKETS,
    INHERITED_VARIABLES,
    adopt_orphans,
    be_nice,
    demote,
    detached,
    freeze,
    kill_descendants,
    kill_tree,
    shell_command,
    short_temporary_folder,
    stay_on,
    take_turns,
    thaw,
    usable_cores,
    with_lifeline,
)
from arena.referee.system.usage import Usage, runnable_threads, usable_memory, usage_of

__all__ = [
    "HAS_UNIX_SOCKETS",
    "INHERITED_VARIABLES",
    "Usage",
    "adopt_orphans",
    "be_nice",
    "demote",
    "detached",
    "freeze",
    "kill_descendants",
    "kill_tree",
    "runnable_threads",
    "shell_command",
    "short_temporary_folder",
    "stay_on",
    "take_turns",
    "thaw",
    "usable_cores",
    "usable_memory",
    "usage_of",
    "with_lifeline",
]

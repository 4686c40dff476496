"""Hides all that differs between Linux, macOS and Windows, but for the sandbox itself."""

from arena.referee.system.processes import (
    HAS_UNIX_SOCKETS,
    INHERITED_VARIABLES,
    adopt_orphans,
    demote,
    detached,
    freeze,
    kill_descendants,
    kill_tree,
    lower_priority,
    pin_to_cores,
    shell_command,
    short_temporary_folder,
    thaw,
    usable_cores,
    use_batch_scheduling,
    with_lifeline,
)
from arena.referee.system.usage import Usage, runnable_threads, usable_memory, usage_of

__all__ = [
    "HAS_UNIX_SOCKETS",
    "INHERITED_VARIABLES",
    "Usage",
    "adopt_orphans",
    "demote",
    "detached",
    "freeze",
    "kill_descendants",
    "kill_tree",
    "lower_priority",
    "pin_to_cores",
    "runnable_threads",
    "shell_command",
    "short_temporary_folder",
    "thaw",
    "usable_cores",
    "usable_memory",
    "usage_of",
    "use_batch_scheduling",
    "with_lifeline",
]

"""What this machine has for bots."""

from arena.referee import system

_SHARE_FOR_BOTS = 0.8


def memory_for_bots() -> int:
    return int(system.usable_memory() * _SHARE_FOR_BOTS)


def cores_for(workers: int) -> list[int | None]:
    """With a worker for each core, each keeps to its own: its bots wake sooner and disturb no
    others. With fewer, the system knows better which cores are free."""
    cores = system.usable_cores()
    return [*cores] if workers == len(cores) else [None] * workers

"""Describes how this machine builds and confines bots."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Host:
    caches: tuple[Path, ...]
    """Where builds and packages are looked for. New ones go to the first."""
    sandbox: bool
    secrets: tuple[Path, ...] = ()
    """Folders that no bot may see, even if they lie inside one that it may."""
    packages: tuple[str, ...] = ()
    """Python requirements that every bot gets."""
    runtimes: tuple[Path, ...] = ()
    """More folders that bots may read. The `bin` of each is on their PATH."""
    build_network: bool = False

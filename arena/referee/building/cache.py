"""Keeps folders that are made once, under a key, and never changed."""

import hashlib
import platform
import sys
from collections.abc import Callable
from pathlib import Path

import filelock

from arena.referee.host import Host
from arena.temp_folder import temp_folder


def entry_name(kind: str, *contents: object) -> str:
    """Return the cache's name for these contents on this Python, system and processor."""
    key = repr((contents, sys.implementation.cache_tag, sys.platform, platform.machine()))
    return f"{kind}-{hashlib.sha256(key.encode()).hexdigest()[:32]}"


def cached(host: Host, name: str, make: Callable[[Path], None]) -> Path:
    """Return the cache's folder of this name, and have `make` fill it if it is new.

    `make` gets an empty folder, and may use that folder's parent as it likes.
    """
    for cache in host.caches:
        if (cache / name).is_dir():
            return cache / name
    entry = host.caches[0] / name
    entry.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(f"{entry}.lock"):
        if not entry.is_dir():
            with temp_folder(entry.parent, "making-") as folder:
                made = folder / "made"
                made.mkdir()
                make(made)
                made.rename(entry)
    return entry

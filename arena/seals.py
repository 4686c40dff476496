"""Tells whether a folder's files are still as they were, and seldom reads a large one to do so.

A seal is a file beside a folder. It holds the hash of the folder's files, their names, and a stamp
of their sizes and times when they were last seen to have that hash.
"""

import hashlib
import json
import math
import os
import secrets
import stat
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

_SMALL_BYTES = 2**20
"""A folder of this size is hashed so quickly that it needs no seal to save time."""
_LEAST_BYTES_A_FILE = 4096

Listing = dict[str, os.stat_result]


def hash_of_file(path: Path) -> str:
    """Return the SHA-256 hash of a file's bytes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_of_hashes(hashes: Mapping[str, str]) -> str:
    """Return the hash of a folder, given the hash of each file by its relative name."""
    listing = "".join(f"{content} {name}\0" for name, content in sorted(hashes.items()))
    return hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()


def listing_of(folder: Path) -> Listing:
    """Return the status of each file that can be found below a folder, but for Python's caches."""
    found, waiting = {}, [""]
    while waiting:
        prefix = waiting.pop()
        with suppress(OSError), os.scandir(f"{folder}/{prefix}") as entries:
            for each in entries:
                if not each.is_dir(follow_symlinks=False):
                    found[prefix + each.name] = each.stat(follow_symlinks=False)
                elif each.name != "__pycache__":
                    waiting.append(f"{prefix}{each.name}/")
    return found


def has_digest(folder: Path, digest: str, max_age: float = math.inf) -> bool:
    """Return whether a folder holds just the files that have this digest.

    A large one is not read if it looks as it did when it was hashed, within `max_age` seconds.
    """
    listing = listing_of(folder)
    if sum(max(it.st_size, _LEAST_BYTES_A_FILE) for it in listing.values()) <= _SMALL_BYTES:
        return _digest(folder, listing) == digest
    return _matches(folder, listing, _read_seal(folder) | {"digest": digest}, max_age)


def is_as_sealed(folder: Path, max_age: float = math.inf) -> bool:
    """Return whether a folder still has the files that it was sealed with, whatever was added.

    A folder with no seal gets one. `max_age` is as for `has_digest`.
    """
    if not folder.is_dir():
        return False
    if not (sealed := _read_seal(folder)):
        seal(folder)
        return True
    names = set(sealed["names"])
    listing = {name: status for name, status in listing_of(folder).items() if name in names}
    return _matches(folder, listing, sealed, max_age)


def seal(folder: Path, beside: Path | None = None) -> None:
    """Record a folder's files as they now are, beside it or beside the place it will move to."""
    listing = listing_of(folder)
    sealed = {"digest": _digest(folder, listing), "names": list(listing)}
    _write_seal(beside or folder, sealed | {"stamp": _stamp(listing), "hashed_at": time.time()})


def _matches(folder: Path, listing: Listing, sealed: dict[str, Any], max_age: float) -> bool:
    stamp = _stamp(listing)
    if sealed.get("stamp") == stamp and time.time() - sealed["hashed_at"] < max_age:
        return True
    is_same = _digest(folder, listing) == sealed["digest"]
    _write_seal(folder, sealed | {"stamp": stamp if is_same else "", "hashed_at": time.time()})
    return bool(is_same)


def _stamp(listing: Listing) -> str:
    facts = [(name, it.st_size, it.st_mtime_ns, it.st_ctime_ns) for name, it in listing.items()]
    return hashlib.sha256(ascii(sorted(facts)).encode()).hexdigest()


def _digest(folder: Path, listing: Listing) -> str:
    hashes = dict.fromkeys(listing, "unreadable")
    for name, status in listing.items():
        with suppress(OSError):
            if stat.S_ISREG(status.st_mode):
                hashes[name] = hash_of_file(folder / name)
            else:
                hashes[name] = f"link to {(folder / name).readlink()}"
    return digest_of_hashes(hashes)


def _read_seal(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(Path(f"{folder}.seal").read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _write_seal(folder: Path, sealed: dict[str, Any]) -> None:
    draft = folder.with_name(f"incoming-{secrets.token_hex(6)}.seal")
    with suppress(OSError):  # on a full disk, the folder is hashed again the next time
        try:
            draft.write_text(json.dumps(sealed))
            draft.replace(f"{folder}.seal")
        finally:
            draft.unlink(missing_ok=True)

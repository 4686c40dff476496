"""Keeps bots' files by content hash. A stored folder never changes."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

_READ_AND_RUN = 0o555  # archives lose run bits, so every file has them


def digest_of(files: Mapping[str, Path]) -> str:
    """Return the hash of these files, given by their relative names with forward slashes."""
    return _digest_of_hashes({name: _hash_file(path) for name, path in files.items()})


def files_in(folder: Path) -> dict[str, Path]:
    """Return the files below `folder`, in order, by their relative names with forward slashes."""
    found = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in found}


class Files:
    """Files stores each distinct file once, and links it into the folder of each bot with it."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def folder(self, digest: str) -> Path:
        return self._root / digest

    def add(self, files: Mapping[str, Path]) -> str:
        """Store the files, unless they are already here, and return their digest."""
        digest = digest_of(files)
        if self.folder(digest).is_dir():
            return digest
        self._root.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._root, prefix="incoming-") as incoming:
            draft = Path(incoming, "bot")
            # The copies are hashed again, in case a file is being edited.
            hashes = {name: self._copy(path, draft / name) for name, path in files.items()}
            digest = _digest_of_hashes(hashes)
            # Only now, so that a copy that fills the disk leaves nothing behind.
            for name, content in hashes.items():
                self._share(draft / name, self._root / "by-content" / content)
                (draft / name).chmod(_READ_AND_RUN)
            try:
                draft.rename(self.folder(digest))
            except OSError:
                if not self.folder(digest).is_dir():  # or another command was first
                    raise
        return digest

    def _copy(self, source: Path, target: Path) -> str:
        target.parent.mkdir(parents=True, exist_ok=True)
        with source.open("rb") as original, target.open("wb") as copy:
            shutil.copyfileobj(original, copy)
            copy.flush()
            os.fsync(copy.fileno())
        return _hash_file(target)

    def _share(self, target: Path, shared: Path) -> None:
        shared.parent.mkdir(exist_ok=True)
        with suppress(OSError):  # a disk without hard links keeps the copy
            if shared.exists():
                link = target.with_name(shared.name)
                link.hardlink_to(shared)
                link.replace(target)
            else:
                shared.hardlink_to(target)


def _hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _digest_of_hashes(hashes: Mapping[str, str]) -> str:
    listing = "".join(f"{content} {name}\0" for name, content in sorted(hashes.items()))
    return hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()

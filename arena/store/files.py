"""Keeps bots' files by content hash. A stored folder changes only to be repaired."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from arena.seals import digest_of_hashes, has_digest, hash_of_file, listing_of

_READ_AND_RUN = 0o555  # archives lose run bits, so every file has them


def digest_of(files: Mapping[str, Path]) -> str:
    """Return the hash of these files, given by their relative names with forward slashes."""
    return digest_of_hashes({name: hash_of_file(path) for name, path in files.items()})


def files_in(folder: Path) -> dict[str, Path]:
    """Return the files below `folder`, in order, by their relative names with forward slashes."""
    found = sorted(path for name in listing_of(folder) if (path := folder / name).is_file())
    return {path.relative_to(folder).as_posix(): path for path in found}


class Files:
    """Files stores each distinct file once, and links it into the folder of each bot with it."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def folder(self, digest: str) -> Path:
        """Return where the files with this digest are kept."""
        return self._root / digest

    def has(self, digest: str) -> bool:
        """Return whether the files with this digest are here, and undamaged."""
        return has_digest(self.folder(digest), digest)

    def add(self, files: Mapping[str, Path]) -> str:
        """Store the files, unless they are already here and undamaged, and return their digest."""
        digest = digest_of(files)
        if self.has(digest):
            return digest
        self._root.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._root, prefix="incoming-") as incoming:
            draft = Path(incoming, "bot")
            # The copies are hashed again, in case a file is being edited.
            hashes = {name: self._copy(path, draft / name) for name, path in files.items()}
            digest = digest_of_hashes(hashes)
            # Only now, so that a copy that fills the disk leaves nothing behind.
            for name, content in hashes.items():
                self._share(draft / name, self._root / "by-content" / content)
                (draft / name).chmod(_READ_AND_RUN)
            if not self.has(digest):
                with suppress(FileNotFoundError):
                    self.folder(digest).rename(Path(incoming, "damaged"))
            try:
                draft.rename(self.folder(digest))
            except OSError:
                if not self.has(digest):  # or it is mended, or another command was first
                    raise
        return digest

    def _copy(self, source: Path, target: Path) -> str:
        target.parent.mkdir(parents=True, exist_ok=True)
        with source.open("rb") as original, target.open("wb") as copy:
            shutil.copyfileobj(original, copy)
            copy.flush()
            os.fsync(copy.fileno())
        return hash_of_file(target)

    def _share(self, target: Path, shared: Path) -> None:
        shared.parent.mkdir(exist_ok=True)
        with suppress(OSError):  # a disk without hard links keeps the copy
            if shared.is_symlink():
                shared.unlink()
            if shared.exists():
                if hash_of_file(shared) != shared.name:
                    shared.chmod(0o755)
                    shutil.copyfile(target, shared)  # in place, which mends every bot that has it
                    shared.chmod(_READ_AND_RUN)
                link = target.with_name(shared.name)
                link.hardlink_to(shared)
                link.replace(target)
            else:
                shared.hardlink_to(target)

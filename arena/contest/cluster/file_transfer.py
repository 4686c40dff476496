"""Carries a bot's files into a worker's home, in batches of bounded size."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from arena.errors import ArenaError
from arena.store.files import Files, digest_of, files_in
from arena.store.home import Home

BATCH_BYTES = 4 * 2**20


class Piece(NamedTuple):
    name: str
    offset: int
    content: bytes


def batches_of(folder: Path) -> Iterator[list[Piece]]:
    batch: list[Piece] = []
    size = 0
    for name, path in files_in(folder).items():
        with path.open("rb") as file:
            for offset in range(0, path.stat().st_size or 1, BATCH_BYTES):
                piece = Piece(name, offset, file.read(BATCH_BYTES))
                if batch and size + len(piece.content) > BATCH_BYTES:
                    yield batch
                    batch, size = [], 0
                batch.append(piece)
                size += len(piece.content)
    yield batch


class BotStore:
    """This holds a worker's bots. Two senders of one bot write the same bytes, so both may."""

    def __init__(self, home: Home) -> None:
        self._incoming = home.path / "incoming"
        self._lock = FileLock(home.path / "incoming.lock")
        self._files = Files(home.path / "bots")  # `files_of` would open a database

    def folder(self, digest: str) -> Path:
        return self._files.folder(digest)

    def has(self, digest: str) -> bool:
        return self._files.has(digest)

    def receive(self, digest: str, batch: list[Piece]) -> None:
        with self._lock:
            if self.has(digest):
                return
            shutil.rmtree(self.folder(digest), ignore_errors=True)  # or each batch would hash it
            for name, offset, content in batch:
                path = self._incoming / digest / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch()
                with path.open("r+b") as file:
                    file.seek(offset)
                    file.write(content)

    def keep(self, digest: str) -> None:
        """Store a bot whose batches have all come, or raise `ArenaError` if its hash is wrong."""
        with self._lock:
            files = files_in(self._incoming / digest)
            try:
                if digest_of(files) == digest:
                    self._files.add(files)
            finally:
                shutil.rmtree(self._incoming / digest, ignore_errors=True)
        if not self.has(digest):
            raise ArenaError(f"The files that came do not have the hash {digest[:12]}.")

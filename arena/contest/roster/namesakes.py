"""Warns when a word that names a submitted bot or a sample could also mean other files."""

import warnings
from pathlib import Path

from arena.errors import ArenaError
from arena.intake import open_upload
from arena.referee.manifest import MANIFEST
from arena.store.files import digest_of


def warn_of_namesake(word: str, taken_for: str, files: str | Path, folder: Path) -> None:
    """Warn if `word`, or `word.py`, is a bot in `folder` other than `files`: a hash, or a path."""
    for name in (word, f"{word}.py"):
        if _looks_like_a_bot(folder / name) and _digest(folder / name) != _digest(files):
            path = f"./{name}" if folder.resolve() == Path.cwd() else folder / name
            warnings.warn(
                f"{word} is taken for {taken_for}. The files of {path} differ: to play those,"
                f" write ./{name} in its place.",
                stacklevel=1,
            )
            return


def _looks_like_a_bot(path: Path) -> bool:
    try:
        if path.is_dir():
            return (path / MANIFEST).exists() or any(path.glob("*.py"))
        return bool(path.suffix) and path.is_file()
    except OSError:
        return False


def _digest(files: str | Path) -> str | None:
    """Return the hash of a bot's files, or None if they would be refused, as in mid-edit."""
    if isinstance(files, str):
        return files
    try:
        with open_upload(files) as upload:
            return digest_of(upload.files)
    except ArenaError:
        return None

"""Writes a first bot for an author to build on."""

import io
import shutil
import tempfile
import zipfile
from functools import cache
from pathlib import Path

from arena.contest.shipped import STARTERS
from arena.errors import ArenaError
from arena.text import did_you_mean, typed_path

_ANY_LANGUAGE = " A bot in any language can read lines instead: see docs/authors/lines.md."
_OTHER_NAMES = {"c++": "cpp", "golang": "go", "js": "javascript", "node": "javascript"}


def new_bot(path: str | Path, language: str = "python") -> Path:
    """Make and return the folder `path`, with a bot in it that plays at once.

    Raise ArenaError if the language has no starter, or `path` is a file or a folder with files.
    """
    language = _OTHER_NAMES.get(language, language)
    if language not in STARTERS:
        raise ArenaError(
            f"There is no starter for {language}: choose from {', '.join(STARTERS)}."
            + (did_you_mean(language, STARTERS) or _ANY_LANGUAGE)
        )
    folder = typed_path(path)
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise ArenaError(f"{folder} already exists. Choose another name.")
    junk = shutil.ignore_patterns("__pycache__", "node_modules")
    shutil.copytree(
        STARTERS[language], folder, ignore=junk, copy_function=shutil.copyfile, dirs_exist_ok=True
    )
    return folder


@cache
def starter_archive(language: str) -> bytes:
    """Return a zip file of the folder that `new_bot` makes."""
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(packed, "w") as archive:
        for file in sorted(new_bot(Path(scratch, "my-bot"), language).rglob("*")):
            archive.write(file, file.relative_to(scratch), zipfile.ZIP_DEFLATED)
    return packed.getvalue()

"""Writes a first bot for an author to build on."""

import shutil
from pathlib import Path

from arena.contest.shipped import STARTERS
from arena.errors import ArenaError
from arena.text import did_you_mean, typed_path


def new_bot(path: str | Path, language: str = "python") -> Path:
    """Make the folder `path`, with a bot in it that plays at once."""
    if language not in STARTERS:
        raise ArenaError(
            f"There is no starter for {language}: choose from {', '.join(STARTERS)}."
            + did_you_mean(language, STARTERS)
        )
    folder = typed_path(path)
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise ArenaError(f"{folder} already exists. Choose another name.")
    junk = shutil.ignore_patterns("__pycache__", "node_modules")
    shutil.copytree(
        STARTERS[language], folder, ignore=junk, copy_function=shutil.copyfile, dirs_exist_ok=True
    )
    return folder

"""Finds a bot's files at a path, and refuses what plainly cannot play."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from arena.contest.names import name_from
from arena.errors import ArenaError


class Upload(NamedTuple):
    name: str
    """What the path suggests calling the bot."""
    files: dict[str, Path]
    """By relative name, with forward slashes."""


@contextmanager
def open_upload(path: Path) -> Iterator[Upload]:
    path = path.expanduser()
    if path.is_dir():
        files = {
            file.relative_to(path).as_posix(): file
            for file in path.rglob("*")
            if file.is_file() and "__pycache__" not in file.parts
        }
        if "bot.py" not in files:
            raise ArenaError(f"{path} has no bot.py. Name the file with play in it bot.py.")
        upload = Upload(name_from(path.resolve().name), files)
    elif path.is_file():
        upload = Upload(name_from(path.stem), {"bot.py": path})
    else:
        raise ArenaError(f"There is no file or folder {path}.")
    _check_python(upload.files["bot.py"])
    yield upload


def _check_python(path: Path) -> None:
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise ArenaError(f"{path}, line {error.lineno or 1}: syntax error: {error.msg}") from None
    except (ValueError, RecursionError):
        raise ArenaError(f"{path} is not Python source.") from None
    names = {getattr(node, "name", getattr(node, "id", None)) for node in ast.walk(tree)}
    if not names & {"play", "*"}:
        raise ArenaError(f"{path} has no play. Add `def play(view):`, or a class with that method.")

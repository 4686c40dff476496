"""Spells out commands for the user to type next."""

import re
import shlex
from contextvars import ContextVar
from pathlib import Path

typed_home: ContextVar[Path | None] = ContextVar("typed_home", default=None)
"""This is what `--home` said to the running command, so that its hints can repeat it."""


def command(*words: str) -> str:
    """Return an `arena` command line, quoted for a shell, for the home of the running command."""
    home = ["--home", str(folder)] if (folder := typed_home.get()) else []
    return " ".join(map(_quoted, ["arena", *words, *home]))


def _quoted(word: str) -> str:
    """Quote a word, in double quotes where they will do, since Windows shells take those too."""
    if re.fullmatch(r"[\w@:./=-]+", word):
        return word
    return f'"{word}"' if re.fullmatch(r"[\w@:./=, \\-]*[\w./]", word) else shlex.quote(word)

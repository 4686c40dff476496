"""Commands for the user to type next."""

import re
import shlex
from pathlib import Path

named_home: list[Path] = []
"""What `--home` said, if it was given."""


def command(*words: str) -> str:
    """In the same home as this one."""
    home = ["--home", str(named_home[0])] if named_home else []
    return " ".join(map(_quoted, ["arena", *words, *home]))


def _quoted(word: str) -> str:
    """Double quotes where they will do, since Windows shells take those too."""
    if re.fullmatch(r"[\w@:./=-]+", word):
        return word
    return f'"{word}"' if re.fullmatch(r"[\w@:./=, \\-]*[\w./]", word) else shlex.quote(word)

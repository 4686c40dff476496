"""Checks and compares the names of bots and tournaments."""

import re
import unicodedata

from arena.errors import ArenaError

MAX_NAME_LENGTH = 64


def checked_name(name: str, of: str) -> str:
    """Return `name` normalised, or raise ArenaError if a bot or tournament may not have it."""
    name = unicodedata.normalize("NFC", name.strip())
    if (
        not name
        or len(name) > MAX_NAME_LENGTH
        or not name[0].isalnum()
        or _has_forbidden_character(name)
    ):
        raise ArenaError(
            f"{name!r:.80} cannot name a {of}. Use up to {MAX_NAME_LENGTH} letters, digits, spaces"
            " and - _ . and begin with a letter or digit."
        )
    return name


def name_from(text: str) -> str:
    """Return a valid name that is made from a file's name."""
    text = unicodedata.normalize("NFC", text)
    words = "".join(
        " " if _has_forbidden_character(character) else character for character in text
    ).split()
    return re.sub(r"^[\W_]+", "", "-".join(words))[:MAX_NAME_LENGTH] or "bot"


def key_of(name: str) -> str:
    """Return the key by which names are compared, which ignores case and Unicode form."""
    return unicodedata.normalize("NFC", name.strip()).encode(errors="replace").decode().casefold()


def _has_forbidden_character(text: str) -> bool:
    return any(unicodedata.category(each)[0] not in "LMN" and each not in " -_." for each in text)

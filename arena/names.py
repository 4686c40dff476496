"""Checks and compares the names of bots and tournaments."""

import re
import unicodedata

from arena.errors import ArenaError

MAX_NAME_LENGTH = 64


def checked_name(name: str, of: str) -> str:
    """Return `name` normalised, or raise ArenaError if a bot or tournament may not have it."""
    name = unicodedata.normalize("NFC", name.strip())
    if not (name[:1].isalnum() and len(name) <= MAX_NAME_LENGTH and all(map(_is_allowed, name))):
        raise ArenaError(
            f"{name!r:.80} cannot name a {of}. Use up to {MAX_NAME_LENGTH} letters, digits, spaces"
            " and - _ . and begin with a letter or digit."
        )
    return name


def name_from(text: str) -> str:
    """Return a valid name that is made from a file's name."""
    text = unicodedata.normalize("NFC", text)
    words = "".join(each if _is_allowed(each) else " " for each in text).split()
    return re.sub(r"^[\W_]+", "", "-".join(words))[:MAX_NAME_LENGTH] or "bot"


def key_of(name: str) -> str:
    """Return the key by which names are compared, which ignores case and Unicode form."""
    return unicodedata.normalize("NFC", name.strip()).encode(errors="replace").decode().casefold()


def _is_allowed(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN" or character in " -_."

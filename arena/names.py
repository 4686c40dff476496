"""What bots and tournaments may be called."""

import re
import unicodedata

from arena.errors import ArenaError

MAX_NAME_LENGTH = 64


def checked_name(name: str, of: str) -> str:
    name = unicodedata.normalize("NFC", name.strip())
    if not name or len(name) > MAX_NAME_LENGTH or not name[0].isalnum() or _foreign(name):
        raise ArenaError(
            f"{name!r:.80} cannot name a {of}. Use up to {MAX_NAME_LENGTH} letters, digits, spaces"
            " and - _ . and begin with a letter or digit."
        )
    return name


def name_from(text: str) -> str:
    """A usable name made from a file's name."""
    text = unicodedata.normalize("NFC", text)
    words = "".join(" " if _foreign(character) else character for character in text).split()
    return re.sub(r"^[\W_]+", "", "-".join(words))[:MAX_NAME_LENGTH] or "bot"


def key_of(name: str) -> str:
    """Names with one key are the same name."""
    return unicodedata.normalize("NFC", name.strip()).encode(errors="replace").decode().casefold()


def _foreign(text: str) -> bool:
    return any(unicodedata.category(each)[0] not in "LMN" and each not in " -_." for each in text)

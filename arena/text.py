"""Reads typed paths, and words text so that it is clear and safe to show."""

import difflib
import json
import os.path
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

# C0 and C1 controls but tab and newline, lone surrogates, and the marks that reorder text.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")

compact_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def typed_path(text: str | Path) -> Path:
    """Return the path with `~` expanded. Unlike `Path.expanduser`, this accepts `~bot.py`."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def printable(text: str) -> str:
    """Return the text with every character that could command a terminal spelt out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that names the nearest choice, after a space, or "" if none is near."""
    by_key = {choice.casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(word.casefold(), by_key, n=1)
    return f" Did you mean {by_key[nearest[0]]}?" if nearest else ""


def counted(number: int, noun: str) -> str:
    """Return the number and the noun, in the plural where needed: `1 bot`, `1,200 bots`."""
    return f"{number:,} {noun}{'' if number == 1 or noun.endswith('s') else 's'}"


def seat_names(bots: Sequence[str]) -> list[str]:
    """Return a name for each seat: its bot's, with the seat's number if that bot has several."""
    return [
        printable(name if bots.count(name) == 1 else f"{name} ({seat})")
        for seat, name in enumerate(bots)
    ]

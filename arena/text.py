"""Text as people save and type it, and text that is safe to show."""

import codecs
import difflib
import json
import os.path
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# C0 and C1 controls but tab and newline, lone surrogates, and the marks that reorder text.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")

compact_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def encoding_of(start: bytes) -> str:
    """The encoding of a file that begins with these bytes: UTF-8 unless they show otherwise."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return encoding
    if start[:4].count(0) == 2:
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8-sig"


def typed_path(text: str | Path) -> Path:
    """With `~` expanded. `Path.expanduser` would raise on a name such as `~bot.py`."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def printable(text: str) -> str:
    """The text with every character that could command a terminal spelt out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that names the nearest choice, or nothing."""
    by_key = {choice.casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(word.casefold(), by_key, n=1)
    return f" Did you mean {by_key[nearest[0]]}?" if nearest else ""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 or noun.endswith('s') else 's'}"


def seat_names(bots: Sequence[str]) -> list[str]:
    """A bot that has several seats is told apart by their numbers."""
    return [
        printable(name if bots.count(name) == 1 else f"{name} ({seat})")
        for seat, name in enumerate(bots)
    ]

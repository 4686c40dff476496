"""Turns the bytes of a user's file into text. No other module guesses an encoding."""

import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError
from arena.text import printable

MAX_TEXT_BYTES = 1 << 20

# Each further candidate is one more way to misread a short file, so a caller lists only those
# that its kind of file comes in.
COMMON_ENCODINGS = ("utf_8", "utf_16", "utf_32", "cp1251", "cp1252")
UNMARKED_UTF_16 = ("utf_16_le", "utf_16_be")

_ODD_SPACES = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\x1a]")


class EncodingNotice(UserWarning):
    """A file was not in UTF-8, so the encoding that it was read in is a guess."""


class Decoded(NamedTuple):
    """A Decoded holds a file's text, in which `\\n` ends every line."""

    text: str
    notice: str | None
    """This sentence names the encoding, if that was guessed and is not UTF-8."""

    def announced(self) -> str:
        """Return the text, and issue the notice, if there is one, as a warning."""
        if self.notice:
            warnings.warn(self.notice, EncodingNotice, stacklevel=1)
        return self.text


def decode(
    data: bytes,
    shown_as: str,
    encoding: str | None = None,
    candidates: Sequence[str] = COMMON_ENCODINGS,
) -> Decoded:
    """Read the bytes in `encoding`, or without one in the likeliest of the candidates.

    Raise ArenaError if the encoding is unknown, or if the bytes cannot be read in it.
    """
    if encoding is not None:
        return Decoded(_with_newlines(_in_encoding(data, encoding, shown_as)), None)
    if "utf_8" in candidates and b"\0" not in data:
        with suppress(UnicodeError):  # Emoji can look more like noise than their bytes in cp1251.
            return Decoded(_with_newlines(data.decode("utf-8-sig")), None)
    from charset_normalizer import from_bytes

    match = from_bytes(
        data,
        cp_isolation=list(candidates),
        chunk_size=1 << 14,  # The one accent of a list may be on any line.
        threshold=inf,  # Code and tables look like noise beside prose.
        language_threshold=1,  # Names and commands are in no language.
        preemptive_behaviour=False,  # An editor does not update a `coding:` comment.
    ).best()
    if match is None:
        raise _not_plain_text(shown_as)
    text = _with_newlines(str(match))
    if match.encoding == "utf_8":
        return Decoded(text, None)
    word = next((each for each in re.split(r"[\s,;\"']", text) if not each.isascii()), "")
    example = f", which gives `{word:.40}`" if word else ""
    name = match.encoding.replace("_", "-")
    return Decoded(text, printable(f"{shown_as} is not UTF-8. It was read as {name}{example}."))


def read_bytes(path: Path, shown_as: str) -> bytes:
    """Return the bytes of a small file. Raise ArenaError if it is unreadable or too long."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise ArenaError(f"Cannot read {shown_as}: {error.strerror}.") from None
    if len(data) > MAX_TEXT_BYTES:
        raise ArenaError(f"{shown_as} is over {MAX_TEXT_BYTES >> 20} MB, too long for such a file.")
    return data


def read_text(path: Path, shown_as: str, quiet: bool = False) -> str:
    """Return the plain text of a small file, and unless `quiet` warn if it was not UTF-8."""
    decoded = decode(read_bytes(path, shown_as), shown_as)
    return plain_text(decoded.text if quiet else decoded.announced(), shown_as)


def plain_text(text: str, shown_as: str) -> str:
    """Return the text with ordinary spaces. Raise ArenaError if it is binary or rich text."""
    if "\0" in text or text.startswith("{\\rtf"):
        raise _not_plain_text(shown_as)
    return with_plain_spaces(text)


def with_plain_spaces(text: str) -> str:
    """Return the text without the odd spaces and invisible marks that pasting brings along."""
    return _ODD_SPACES.sub(" ", _INVISIBLE.sub("", text))


def _in_encoding(data: bytes, encoding: str, shown_as: str) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        problem = f"{shown_as} is not in {encoding:.40}. Name another encoding, or none."
    except (LookupError, ValueError):
        problem = f"There is no encoding {encoding!r:.40}. Name one such as utf-8 or cp1252."
    raise ArenaError(printable(problem))


def _with_newlines(text: str) -> str:
    return re.sub(r"\r\r?\n|\r", "\n", text)


def _not_plain_text(shown_as: str) -> ArenaError:
    return ArenaError(f"{shown_as} is not plain text. Save it as plain text, in UTF-8.")

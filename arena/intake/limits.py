"""Limits how large an upload may be, and which paths it may hold."""

import re
import unicodedata

from arena.errors import ArenaError
from arena.units import size_text

MAX_ARCHIVE_BYTES = 2 << 30
MAX_UNPACKED_BYTES = 2 << 30
MAX_FILES = 20_000
MAX_DEPTH = 32
MAX_ARCHIVE_DEPTH = 3
# These two take in what is left out, since even passing over it costs time.
MAX_LISTED_ENTRIES = 300_000
MAX_LISTED_BYTES = 16 << 30

_MAX_NAME_BYTES = 255
_MAX_PATH_BYTES = 768
_CURE = "Remove what the bot does not need, or list it in .arenaignore."


class SizeCounter:
    """A SizeCounter adds up an upload as it is read, so that one too large is refused early."""

    def __init__(self) -> None:
        self._entries = self._files = self._bytes = 0

    def count_entry(self) -> None:
        """Count one listed entry, kept or not. Raise ArenaError if there are too many."""
        self._entries += 1
        if self._entries > MAX_LISTED_ENTRIES:
            raise ArenaError(
                f"it lists over {MAX_LISTED_ENTRIES:,} entries. Hand in only the bot's own files."
            )

    def count_file(self, name: str, size: int) -> None:
        """Count one kept file. Raise ArenaError if the upload is now too large."""
        check_length(name)
        self._files += 1
        self._bytes += size
        if self._files > MAX_FILES:
            raise ArenaError(f"it has over {MAX_FILES:,} files, at {name}. {_CURE}")
        if self._bytes > MAX_UNPACKED_BYTES:
            raise ArenaError(f"its files pass {size_text(MAX_UNPACKED_BYTES)}, at {name}. {_CURE}")


def inside_name(written: str) -> str:
    """Return the path in NFC with forward slashes. Raise ArenaError if it leaves the upload."""
    name = unicodedata.normalize("NFC", written).replace("\\", "/")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if name.startswith("/") or any(part == ".." or re.match("[A-Za-z]:", part) for part in parts):
        raise ArenaError(
            f"the path {written:.200} leaves the bot's folder. Pack it again from inside that"
            " folder, with relative paths."
        )
    return "/".join(parts)


def check_length(name: str) -> None:
    """Raise ArenaError if the path is too deep or too long to store."""
    if name.count("/") > MAX_DEPTH:
        raise ArenaError(f"{name:.80}... is over {MAX_DEPTH} folders deep. {_CURE}")
    encoded = name.encode(errors="replace")
    longest = max(map(len, encoded.split(b"/")))
    if len(encoded) > _MAX_PATH_BYTES or longest > _MAX_NAME_BYTES or "\0" in name:
        raise ArenaError(f"the name {name:.80}... is too long or odd for a disk. Rename it.")


def link_refusal(name: str) -> ArenaError:
    """Return the error for a link that leads out of the upload."""
    return ArenaError(f"the link {name} leaves the bot's folder. Put the file itself in its place.")


def device_refusal(name: str) -> ArenaError:
    """Return the error for a device, a pipe or a socket in an upload."""
    return ArenaError(f"{name} is a device, pipe or socket, not a file. Remove it.")

"""Finds damage to the arena's copies of bots, so that it is never taken for their fault."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from arena.referee.blame import ChangedFilesError, DamageError
from arena.referee.job import Program
from arena.seals import has_digest, is_as_sealed, listing_of

BLAME_AGE_SECONDS = 600.0
"""Before a bot is blamed, its files must have been read and hashed at most this long ago."""
_NAMES_SHOWN = 10


def require_whole(programs: Iterable[Program]) -> None:
    """Raise DamageError, with the cure, if the stored files of any of these lack their hash."""
    distinct = {(it.name, it.folder, it.digest) for it in programs if it.digest}
    damaged = sorted(
        f"{name} (bots/{digest[:12]}*)"
        for name, folder, digest in distinct
        if not has_digest(folder, digest)
    )
    if damaged:
        more = len(damaged) - _NAMES_SHOWN
        names = ", ".join(damaged[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
        raise DamageError(
            f"The arena's stored copy of {names} is damaged: a file is missing, added or changed."
            " That is no bot's fault, and no round is charged. To repair it, submit the same files"
            " again, or name their path or the sample in `arena match`, or copy the folder from a"
            " backup."
        )


class FileGuard:
    """A FileGuard notices whether a bot's files, build or packages change during a job."""

    def __init__(self, program: Program, entries: Sequence[Path]) -> None:
        self._program = program
        self._entries = entries
        self._at_start = {folder: _looks(folder) for folder in (program.folder, *entries)}

    def check(self, before_blame: bool) -> None:
        """Raise ChangedFilesError if the bot's files look different, even if they are whole again.

        Only `before_blame` does it go by their hash too, and look at the build and the packages.
        """
        program = self._program
        is_same = _looks(program.folder) == self._at_start[program.folder]
        if is_same and before_blame:
            is_same = all(map(self._is_intact, self._entries)) and (
                not program.digest or has_digest(program.folder, program.digest, BLAME_AGE_SECONDS)
            )
        if not is_same:
            raise ChangedFilesError(
                f"The arena's copy of {program.name} changed while it played. That is no fault of"
                " the bot, and no round is charged. Try again."
            )

    def _is_intact(self, entry: Path) -> bool:
        return self._at_start[entry] <= _looks(entry) and is_as_sealed(entry, BLAME_AGE_SECONDS)


def _looks(folder: Path) -> set[tuple[str, int, int]]:
    return {(name, it.st_size, it.st_mtime_ns) for name, it in listing_of(folder).items()}

"""Finds bots whose sources are alike, with copydetect. What it finds is a lead, and no proof."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from arena.contest.roster.status import bots
from arena.contest.shipped import SAMPLES, STARTERS
from arena.errors import ArenaError
from arena.store.files import files_in
from arena.store.home import Home, files_of

_LANGUAGES = {
    suffix: language
    for language, suffixes in {
        "python": ".py",
        "javascript": ".js .mjs .cjs .ts",
        "java": ".java",
        "rust": ".rs",
        "go": ".go",
        "cpp": ".c .cc .cpp .cxx .h .hpp",
    }.items()
    for suffix in suffixes.split()
}
MAX_SOURCE_BYTES = 256 << 10
"""So much of each bot's source in one language is compared. Larger files are generated ones."""
_RUN = 25
"""A match is at least so many characters, after names, comments and spaces are taken out."""
_LEAST_SHARED = 150


class Likeness(NamedTuple):
    share: float
    """This much of the own code of one of the two bots is also in the other."""
    first: str
    second: str


def near_copies(home: Home, starters: Sequence[Path] = (), least: float = 0.5) -> list[Likeness]:
    """Compare the current versions of all bots in play but the staff's, and list the alike.

    The code of the arena's samples and starters, and that in `starters`, counts for nothing.
    """
    try:
        from copydetect import CodeFingerprint, compare_files
    except ImportError:
        raise ArenaError(
            "Finding near copies needs copydetect: pip install 'durak-arena[copies]'"
        ) from None

    def prints(path: Path, left_out: dict[str, list[int]]) -> Iterator[tuple[str, Any]]:
        for language, code in _sources(path).items():
            source, common = io.StringIO(code), left_out.get(language)
            yield language, CodeFingerprint(path, _RUN, 1, common, language=language, fp=source)

    given: dict[str, list[int]] = defaultdict(list)
    for path in [*SAMPLES.values(), *STARTERS.values(), *starters]:
        if not path.exists():
            raise ArenaError(f"There is no file or folder {path}.")
        for language, found in prints(path, {}):
            given[language] += found.hashes
    given = {language: list(set(hashes)) for language, hashes in given.items()}
    field = [bot for bot in bots(home) if not (bot.withdrawn or bot.is_staff)]
    own = {bot.name: dict(prints(files_of(home).folder(bot.digest), given)) for bot in field}

    def shares(first: dict[str, Any], second: dict[str, Any]) -> Iterable[float]:
        for language in first.keys() & second.keys():
            characters, both, _ = compare_files(first[language], second[language])
            if characters >= _LEAST_SHARED:
                yield min(float(max(both)), 1.0)

    pairs = (
        Likeness(max(shares(own[a], own[b]), default=0), a, b) for a, b in combinations(own, 2)
    )
    return sorted((it for it in pairs if it.share and it.share >= least), key=lambda it: -it.share)


def _sources(path: Path) -> dict[str, str]:
    """Return the source at a path as one text for each language, so that files' names are moot."""
    texts: dict[str, str] = defaultdict(str)
    for file in files_in(path).values() if path.is_dir() else [path]:
        language = _LANGUAGES.get(file.suffix.lower())
        if language and len(texts[language]) + file.stat().st_size <= MAX_SOURCE_BYTES:
            texts[language] += file.read_text(encoding="utf-8", errors="replace") + "\n"
    return texts

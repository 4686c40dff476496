"""Tells hand-ins apart in a folder of many, also as Moodle and Canvas name them."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError
from arena.intake.entry_point import is_document, usual_name
from arena.intake.ignored_files import IgnoreRules
from arena.text import typed_path

_MOODLE = re.compile(r"(?P<author>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_CANVAS = re.compile(r"(?P<author>[^\d.]+?)_(?:LATE_|late_)?(?P<id>\d{3,7})_\d{5,}_(?P<file>.+)")


class Label(NamedTuple):
    """A Label holds what Moodle or Canvas writes into the name of a hand-in."""

    author: str
    id: str
    file: str
    """This is the author's own name for the file, and is empty for a folder."""


def label_of(name: str) -> Label | None:
    """Return the label in a name that Moodle or Canvas made, or None for any other name."""
    if found := _MOODLE.fullmatch(name):
        return Label(found["author"], found["id"], found["file"])
    if found := _CANVAS.fullmatch(name):
        # Canvas numbers a file that is handed in again.
        file = re.sub(r"-\d+(?=\.\w+$)", "", found["file"])
        return Label(found["author"], found["id"], file)
    return None


def hand_ins(folder: Path) -> list[Path]:
    """Return the hand-ins in a folder, sorted by name. Raise ArenaError if there are none.

    Of several files that a course labels as one author's, only one is listed, and opening it
    brings the others. Links are not listed, since `open_upload` trusts the path that it is given.
    """
    folder = typed_path(folder)
    if not folder.is_dir():
        cure = " If it is an archive of hand-ins, unpack it first." if folder.exists() else ""
        raise ArenaError(f"There is no folder {folder}.{cure}")
    paths = _children(folder)
    while len(paths) == 1 and _is_wrapper(paths[0]):
        paths = _children(paths[0])
    if not paths:
        raise ArenaError(f"There are no hand-ins in {folder}.")
    chosen: dict[object, Path] = {}
    for path in sorted(paths, key=lambda path: is_document(path.name)):
        label = label_of(path.name)
        chosen.setdefault(label[:2] if label and label.file and path.is_file() else path, path)
    return [path for path in paths if path in chosen.values()]


def _children(folder: Path) -> list[Path]:
    try:
        paths = sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name))
    except OSError as error:
        raise ArenaError(f"Cannot read {folder}: {error.strerror}.") from None
    ignore_rules, real = IgnoreRules(), folder.resolve()
    return [
        path
        for path in paths
        if not path.name.startswith(".")
        and not ignore_rules.drops(path.name)
        and Path(os.path.realpath(path)) == real / path.name
    ]


def _is_wrapper(path: Path) -> bool:
    """Return whether the only hand-in is really the folder that a download was unpacked into."""
    if not path.is_dir() or label_of(path.name):
        return False
    names = [child.name for child in _children(path)]
    if any(map(label_of, names)):
        return True
    own = (".py", "bot.toml", "requirements.txt", "package.json")
    return len(names) > 1 and not any(
        name == "src" or usual_name(name).endswith(own) for name in names
    )

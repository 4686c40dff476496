"""Reads who handed something in, and when, from the way a course platform names it."""

import os
import re
import unicodedata
from contextlib import suppress
from datetime import datetime
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError
from arena.intake.folders import decoded_name
from arena.user_files.text_file import read_text

GRADESCOPE_INDEX = "submission_metadata.yml"
RECEIPT = "/receipt"
"""This stands for the file in which Blackboard describes an attempt. No author's has the name."""
_MAX_INDEX_BYTES = 64 << 20

_MOODLE = re.compile(r"(?P<author>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_BLACKBOARD = re.compile(r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<at>\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ ?- (?P<author>.+?) ?- (?P<at>(?:(?! - ).)*?20\d\d.*?\d{3}.*?)(?: - (.+))?"
)
_BRIGHTSPACE_DAYS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d")
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<author>anon)_(?P<id>[^\W_]{5})_(?:\d+_|(?=\w{4}\.html$))(.+)"
)
# A group's name may end in a number, so the likeliest lengths of the two ids are tried first.
*_CANVAS, _CANVAS_SHORT = (
    re.compile(rf"(?P<author>[^.]*?)_(?P<late>LATE_|late_)?(?P<id>{user})_{file}(.+)")
    for user, file in (
        (r"\d{3,}", r"\d{5,}_"),
        (r"\d+", r"(?:\d{5,}_|(?=(?:text|link)\.html$))"),
        (r"(?!20\d\d_\d\d_\d\d\D)[1-9]\d*", r"[1-9]\d*_"),
    )
)


class Platform(StrEnum):
    """A Platform says where an id comes from. Ids of two platforms are never compared."""

    MOODLE = "moodle"
    MOODLE_GROUP = "moodle-group"
    """Moodle names groups as it does people, so only a class list tells them apart."""
    CANVAS = "canvas"
    CANVAS_ANONYMOUS = "canvas-anonymous"
    CANVAS_GROUP = "canvas-group"
    """Canvas gives a group the id of the member who handed in, so the name is added: `12/red`."""
    BLACKBOARD = "blackboard"
    BRIGHTSPACE = "brightspace"
    GRADESCOPE = "gradescope"
    GITHUB = "github"
    FILE = "file"
    """No platform named the hand-in, so its own name is all that is known."""


class Label(NamedTuple):
    """A Label holds what a platform says of one file or folder in its download."""

    platform: Platform
    id: str
    """Gradescope names every member of a group, and spaces part their email addresses."""
    author: str
    file: str = ""
    """This is the author's own name for the file, and is empty for a folder."""
    late: bool = False
    attempt: str = ""
    """This is the time as the platform wrote it. It tells one author's attempts apart."""
    sent_at: datetime | None = None
    """It has no time zone if the platform gives none."""

    @property
    def sender(self) -> str:
        return f"{self.platform}:{self.id}"


def label_of(path: Path) -> Label | None:
    """Return what a platform says of this path, or None if no platform named it."""
    path = Path(os.path.abspath(path))  # noqa: PTH100 - a link keeps its own name
    return _label(path, _is_all_canvas(path.parent) if _CANVAS_SHORT.match(path.name) else False)


def labels_in(folder: Path) -> dict[str, Label]:
    """Return the labels in a download, by the names of their files and folders on the disk."""
    folder = Path(os.path.abspath(folder))  # noqa: PTH100
    is_canvas = _is_all_canvas(folder)
    return {path.name: label for path in folder.iterdir() if (label := _label(path, is_canvas))}


def _label(path: Path, is_canvas: bool) -> Label | None:
    name = unicodedata.normalize("NFC", decoded_name(path.name))
    if found := _MOODLE.fullmatch(name):
        return Label(Platform.MOODLE, found["id"], found["author"], found["file"])
    if found := _BLACKBOARD.fullmatch(name):
        return _blackboard(path, found)
    if found := _BRIGHTSPACE.fullmatch(name):
        who = found["id"], found["author"], found[4] or ""
        return Label(Platform.BRIGHTSPACE, *who, False, found["at"], _brightspace_time(found["at"]))
    if name.startswith("submission_") and (index := path.with_name(GRADESCOPE_INDEX)).is_file():
        return _gradescope(index, index.stat().st_mtime_ns).get(name)
    for form in (_CANVAS_ANONYMOUS, *_CANVAS, *[_CANVAS_SHORT] * is_canvas):
        if found := form.fullmatch(name):
            platform = Platform.CANVAS_ANONYMOUS if form is _CANVAS_ANONYMOUS else Platform.CANVAS
            return Label(platform, found["id"], found["author"], found[4], bool(found["late"]))
    # `gh classroom clone` makes ASSIGNMENT-submissions/ASSIGNMENT-USERNAME.
    assignment, _, ending = path.parent.name.rpartition("-")
    if ending == "submissions" and name.startswith(f"{assignment}-") and path.is_dir():
        user = name.removeprefix(f"{assignment}-")
        return Label(Platform.GITHUB, user.casefold(), user)
    return None


def _is_all_canvas(folder: Path) -> bool:
    """Tell whether short numbers in names are Canvas's, and not part of `mcts_50_2_new.py`."""
    forms = (_CANVAS_ANONYMOUS, *_CANVAS, _CANVAS_SHORT)
    with suppress(OSError):
        names = (path.name for path in folder.iterdir() if not path.name.startswith((".", "__")))
        return all(any(form.fullmatch(name) for form in forms) for name in names)
    return False


def _blackboard(path: Path, found: re.Match[str]) -> Label | None:
    """Read ASSIGNMENT_USERNAME_attempt_TIME_FILE, in which both names may hold underscores."""
    try:
        sent_at = datetime.strptime(found["at"], "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None
    receipt = path.with_name(f"{found[0][: found.end('at')]}.txt")
    if "_attempt_" not in receipt.name and not receipt.is_file():
        return None
    user = author = found["head"].partition("_")[2]
    with suppress(ArenaError, OSError):
        said = _receipt(receipt, receipt.stat().st_mtime_ns)
        if said and found["head"].endswith(f"_{said[2] or said[1]}"):
            user, author = said[2] or said[1], said[1]
    file = found[3] or RECEIPT
    return Label(Platform.BLACKBOARD, user.casefold(), author, file, False, found["at"], sent_at)


@lru_cache(maxsize=10_000)
def _receipt(path: Path, _changed_at: int) -> re.Match[str] | None:
    """Read the first line, which is `Name: Jo Example (username)` or names a group."""
    line = read_text(path, path.name, quiet=True).partition("\n")[0][:500]
    return re.fullmatch(r"[^:]+:\s*(.+?)(?: \(([^()]+)\))?\s*", line)


def _brightspace_time(text: str) -> datetime | None:
    """Read a time such as `Sep 24, 2024 926 PM`. Return None for one in another language."""
    found = re.fullmatch(r"(.+) (\d\d?)[_.]?(\d\d)\s?([AP]M)?", re.sub("[,.]", "", text).upper())
    for form in _BRIGHTSPACE_DAYS:
        with suppress(ValueError):
            if found:
                hour = int(found[2]) % 12 + 12 * (found[4] == "PM") if found[4] else int(found[2])
                return datetime.strptime(found[1], form).replace(hour=hour, minute=int(found[3]))
    return None


@lru_cache(maxsize=1)
def _gradescope(index: Path, _changed_at: int) -> dict[str, Label]:
    import yaml

    labels = {}
    try:
        if index.stat().st_size > _MAX_INDEX_BYTES:
            raise ArenaError(f"{index} is over {_MAX_INDEX_BYTES >> 20} MB.")
        # The base loader makes nothing but strings, lists and mappings.
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        for name, about in yaml.load(index.read_bytes(), loader).items():
            if people := about.get(":submitters"):
                emails = " ".join(sorted(each[":email"].casefold() for each in people))
                names = " and ".join(each.get(":name") or each[":email"] for each in people)
                attempt, sent_at = about.get(":created_at", ""), None
                with suppress(ValueError):
                    sent_at = datetime.fromisoformat(re.sub(r" (?=[Z+-])", "", attempt))
                labels[name] = Label(
                    Platform.GRADESCOPE, emails, names, "", False, attempt, sent_at
                )
    except (yaml.YAMLError, AttributeError, KeyError, TypeError):
        raise ArenaError(
            f"{index} does not say who handed in what. Export the submissions again."
        ) from None
    return labels

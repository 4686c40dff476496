"""Tells hand-ins apart in a folder of many, and gathers the files of each."""

import os
import re
from collections import Counter
from pathlib import Path

from arena.errors import ArenaError
from arena.intake import limits
from arena.intake.entry_point import is_document, usual_name
from arena.intake.folders import Folder
from arena.intake.ignored_files import IgnoreRules
from arena.intake.labels import GRADESCOPE_INDEX, RECEIPT, Label, Platform, label_of, labels_in
from arena.referee.manifest import MANIFEST
from arena.text import typed_path
from arena.user_files.text_file import MAX_TEXT_BYTES

_INDEXES = ("index.html", GRADESCOPE_INDEX)
"""Brightspace and Gradescope put these beside the hand-ins."""
_NUMBERED = re.compile(r"(.+)-\d+((?:\.tar)?\.\w+)")
_MIXED = "Was one download unpacked over another? Remove what should not count, and submit again."


def hand_ins(folder: Path) -> list[Path]:
    """Return the hand-ins in a folder, sorted by name. Raise ArenaError if there are none.

    Of several files that a course labels as one attempt, only one is listed, and opening it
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
    labels = labels_in(paths[0].parent)
    chosen: dict[object, Path] = {}
    for path in sorted(paths, key=lambda path: _is_beside_the_bot(path, labels.get(path.name))):
        if label := labels.get(path.name):
            chosen.setdefault((label.sender, label.attempt), path)
        elif not (labels and path.name in _INDEXES):
            chosen[path] = path
    # Two folders of files cannot be one bot, so neither is passed over in silence.
    folders = [it for it in paths if it.is_dir() and not _is_beside_the_bot(it, None)]
    listed = {*chosen.values(), *folders}
    return _attempts_in_order([path for path in paths if path in listed], labels)


def files_of_author(path: Path, label: Label, counter: limits.SizeCounter) -> dict[str, Path]:
    """Return the files of one attempt in a course's download, under the author's names for them."""
    folder, labels = Folder(path.parent, counter), labels_in(path.parent)
    files: dict[str, Path] = {}
    marks = set()
    for name, sibling in folder.children("", folder.root).items():
        other = labels.get(sibling.name)
        if not other or (other.sender, other.attempt) != (label.sender, label.attempt):
            continue
        if other.file and other.file != RECEIPT and sibling.is_file():
            if sibling.is_symlink():
                raise limits.link_refusal(name)
            own = limits.inside_name(other.file)
            marks.add(other.late)
            files.update(folder.files(name if own in files or not own else own, sibling))
    if len(marks) > 1:
        raise ArenaError(f"some of its author's files are late, and some not. {_MIXED}")
    is_canvas = label.platform in (Platform.CANVAS, Platform.CANVAS_ANONYMOUS)
    return _without_canvas_numbers(files) if is_canvas else files


def _without_canvas_numbers(files: dict[str, Path]) -> dict[str, Path]:
    """Undo Canvas's `bot-1.py` for a file that is handed in again, but keep an author's number.

    A number is the author's if another of the files mentions it, or if it tells two files apart.
    Raise ArenaError if those are `bot.py` and a `bot-1.py`, of which the older would play.
    """
    plain = {name: re.sub(f"^{_NUMBERED.pattern}$", r"\1\2", name) for name in files}
    uses = Counter(plain.values())
    texts = {
        name: file.read_bytes()
        for name, file in files.items()
        if file.stat().st_size <= MAX_TEXT_BYTES and not is_document(name)
    }

    def is_mentioned(name: str) -> bool:
        # A program may work out the number of a data file, as in f"weights-{level}.json".
        stem = re.escape(name.rpartition("-")[0])
        computed = "" if name.endswith(".py") else rf"""|{stem}-[{{%$"']"""
        mention = re.compile((re.escape(name.rpartition(".")[0]) + r"\b" + computed).encode())
        return any(mention.search(text) for other, text in texts.items() if other != name)

    for name, first in plain.items():
        if name != first and first in files and _is_code(first) and not is_mentioned(name):
            raise ArenaError(f"{first} and {name} may be two attempts. {_MIXED}")
    return {
        name
        if name == plain[name] or uses[plain[name]] > 1 or is_mentioned(name)
        else plain[name]: it
        for name, it in files.items()
    }


def _is_code(name: str) -> bool:
    return usual_name(name).endswith((".py", MANIFEST))


def _is_beside_the_bot(path: Path, label: Label | None) -> bool:
    """Tell whether this is a report, a receipt, or Moodle's folder for text typed into a form."""
    is_typed = re.search(r"_assignsubmission_(?!file)", path.name) is not None
    is_report = not path.is_dir() and is_document(path.name)
    return is_typed or is_report or bool(label and label.file == RECEIPT)


def _attempts_in_order(paths: list[Path], labels: dict[str, Label]) -> list[Path]:
    """Put each author's attempts in order of time, so that the latest is the one that plays."""
    first: dict[object, int] = {}

    def place(at: int) -> tuple[int, float]:
        label = labels.get(paths[at].name)
        moment = label.sent_at.timestamp() if label and label.sent_at else 0
        return first.setdefault(label.sender if label else at, at), moment

    return [paths[at] for at in sorted(range(len(paths)), key=place)]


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
    if not path.is_dir() or label_of(path):
        return False
    names = [child.name for child in _children(path)]
    if labels_in(path):
        return True
    own = (".py", "bot.toml", "requirements.txt", "package.json")
    return len(names) > 1 and not any(
        name == "src" or usual_name(name).endswith(own) for name in names
    )

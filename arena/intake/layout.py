"""Gives files their usual names, and takes off the folders wrapped around them."""

import re
from pathlib import Path

from arena.errors import ArenaError

_KNOWN = re.compile(r"(bot\.py|bot\.toml|requirements\.txt|package\.json)(\.txt|\.py)?", re.I)
_DOCUMENT = re.compile(r"(readme|licen[cs]e)(\.\w+)?|.*\.(pdf|docx?|odt|rtf|pptx?|md|html)", re.I)


def usual_name(name: str) -> str:
    """Windows cares nothing for case, and hides the suffix that Notepad adds."""
    folder, slash, last = name.rpartition("/")
    if known := _KNOWN.fullmatch(last):
        return folder + slash + known[1].lower()
    return name[:-3] + ".py" if name.lower().endswith(".py") else name


def with_usual_names(files: dict[str, Path]) -> dict[str, Path]:
    """A file whose usual name is taken keeps its own."""
    renamed: dict[str, Path] = {}
    for name, path in sorted(files.items()):
        usual = usual_name(name)
        renamed[name if usual in files or usual in renamed else usual] = path
    folders = {name[: slash.start()] for name in renamed for slash in re.finditer("/", name)}
    if clashes := folders & renamed.keys():
        raise ArenaError(f"{min(clashes)} is both a folder and a file. Rename one of them.")
    return renamed


def is_document(name: str) -> bool:
    return _DOCUMENT.fullmatch(name.rpartition("/")[2]) is not None


def wrapping(files: dict[str, Path]) -> str:
    """The folders around everything but reports and the like: "" or a name that ends in "/"."""
    folders = [name.split("/")[:-1] for name in files if not is_document(name)]
    shared = ""
    for parts in zip(*folders, strict=False):
        if len(set(parts)) > 1:
            break
        shared += f"{parts[0]}/"
    return shared


def inside(files: dict[str, Path], folder: str) -> dict[str, Path]:
    return {name[len(folder) :]: path for name, path in files.items() if name.startswith(folder)}

"""Gives files their usual names, and takes off the folders wrapped around them."""

import re
from pathlib import Path

from arena.errors import ArenaError

_KNOWN = re.compile(r"(bot\.py|bot\.toml|requirements\.txt|package\.json)(\.txt|\.py)?", re.I)
_DOCUMENT = re.compile(r"(readme|licen[cs]e)(\.\w+)?|.*\.(pdf|docx?|odt|rtf|pptx?|md|html)", re.I)


def usual_name(name: str) -> str:
    """Return the name without the slips that Windows hides: `Bot.py.txt` gives `bot.py`."""
    folder, slash, last = name.rpartition("/")
    if known := _KNOWN.fullmatch(last):
        return folder + slash + known[1].lower()
    return name[:-3] + ".py" if name.lower().endswith(".py") else name


def with_usual_names(files: dict[str, Path]) -> dict[str, Path]:
    """Return the files under their usual names. One whose usual name is taken keeps its own."""
    renamed: dict[str, Path] = {}
    for name, path in sorted(files.items()):
        usual = usual_name(name)
        renamed[name if usual in files or usual in renamed else usual] = path
    folders = {name[: slash.start()] for name in renamed for slash in re.finditer("/", name)}
    if clashes := folders & renamed.keys():
        raise ArenaError(f"{min(clashes)} is both a folder and a file. Rename one of them.")
    return renamed


def is_document(name: str) -> bool:
    """Return whether the name is that of a report, a README or the like."""
    return _DOCUMENT.fullmatch(name.rpartition("/")[2]) is not None


def enclosing_folders(files: dict[str, Path]) -> str:
    """Return the folders that enclose all files but documents: "" or a name that ends in "/"."""
    folders = [name.split("/")[:-1] for name in files if not is_document(name)]
    shared = ""
    for parts in zip(*folders, strict=False):
        if len(set(parts)) > 1:
            break
        shared += f"{parts[0]}/"
    return shared


def inside(files: dict[str, Path], folder: str) -> dict[str, Path]:
    """Return the files below a folder, named relative to it."""
    return {name[len(folder) :]: path for name, path in files.items() if name.startswith(folder)}

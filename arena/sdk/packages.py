"""Tells from a Python file's imports whether it was written as part of a package."""

import os
import re
import sys
from collections.abc import Callable, Collection
from pathlib import Path

# A pattern will do, since every bot waits for this at each start, and parsing takes far longer.
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +import[\s(]*(\w*)|import +([\w.]+))", re.MULTILINE)
_SEARCHED_CHARACTERS = 1 << 16


def imports_of(file: Path) -> set[str]:
    """Return dotted names that a file's start imports. A relative one keeps its leading dots.

    What it also imports with no package, as after `except ImportError`, counts only in that form.
    """
    with file.open(encoding="utf-8-sig", errors="replace") as text:
        found = _IMPORT.findall(text.read(_SEARCHED_CHARACTERS))
    names = {
        module or (source if source.endswith(".") else f"{source}.") + name
        for source, name, module in found
    }
    return {name for name in names if name.partition(".")[2] not in names}


def is_imported_as(name: str, imports: Collection[str], holds: Callable[[str], bool]) -> bool:
    """Return whether the imports take a folder of this name for a package.

    `holds` tells whether the folder has a file or a folder of some name.
    """
    if not name.isidentifier() or name in sys.stdlib_module_names | {"arena"} or holds(name):
        return False
    parts = [[*each.split("."), ""][1] for each in imports if each.partition(".")[0] == name]
    if any(part and (holds(part) or holds(f"{part}.py")) for part in parts):
        return True
    return bool(parts) and holds("__init__.py") and not holds(f"{name}.py")


def package_of(file: Path, top: Path | None = None) -> Path | None:
    """Return the folder of the top-level package that the file needs to be in, if any.

    The search ends at `top`, whose own name means nothing.
    """
    imports = imports_of(file)
    folders = [it for it in file.parents if top is None or it.is_relative_to(top)]
    for folder in folders:
        if folder != top and is_imported_as(folder.name, imports, _holder(folder)):
            return folder
    level = min(max((len(it) - len(it.lstrip(".")) for it in imports), default=0), len(folders))
    if not level:
        return None
    while level < len(folders) and (folders[level] / "__init__.py").is_file():
        level += 1
    return folders[level - 1]


def _holder(folder: Path) -> Callable[[str], bool]:
    return lambda name: os.access(folder / name, os.F_OK)

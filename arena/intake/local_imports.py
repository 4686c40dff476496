"""Finds what a lone Python file needs from the folder that it happens to lie in."""

import posixpath
import re
import sys
import unicodedata
from pathlib import Path

from arena.intake.entry_point import usual_name
from arena.intake.folders import Folder, decoded_name
from arena.intake.limits import SizeCounter
from arena.intake.python_source import Source
from arena.sdk.packages import package_of
from arena.user_files.text_file import read_text

_GIVEN = sys.stdlib_module_names | {"arena"}
_NEVER_DATA = ("bot.toml", "requirements.txt", "package.json")
_DISTRIBUTIONS = {"sklearn": "scikit_learn", "yaml": "pyyaml", "pil": "pillow", "cv2": "opencv"}


def with_local_imports(
    path: Path, counter: SizeCounter, alone: bool
) -> tuple[str, dict[str, Path], str]:
    """Return the file's name, the bot's files by name, and the name of their package, if any.

    Unless `alone`, these include the modules that it imports and the data files that they name.
    """
    path = path.resolve()
    package = None if alone else _package_around(path)
    root = package or path.parent
    name = unicodedata.normalize("NFC", decoded_name(path.relative_to(root).as_posix()))
    counter.count_file(name, path.stat().st_size)
    if alone:
        return name, {name: path}, ""
    called = package.name if package else ""
    return name, _Gatherer(Folder(root, counter), name, path, called).gather(), called


def _package_around(path: Path) -> Path | None:
    """Return a file's package. Imports alone never reach above its folder: `__init__.py` must."""
    outermost = path.parent
    while outermost.name and (outermost.parent / "__init__.py").is_file():
        outermost = outermost.parent
    package = package_of(path, top=outermost.parent)
    return outermost if package == outermost.parent else package


class _Gatherer:
    """A _Gatherer follows imports from one file, and gathers the files that they need."""

    def __init__(self, folder: Folder, name: str, path: Path, package: str) -> None:
        self._files = {name: path}
        self._package = package
        self._folder = folder
        self._waiting = [name]
        self._packages: set[str] = set()
        self._listings: dict[str, dict[str, tuple[str, Path]]] = {}

    def gather(self) -> dict[str, Path]:
        strings: set[str] = set()
        homes = {""}
        if self._package:
            self._add("__init__.py")
        while self._waiting:
            name = self._waiting.pop()
            source = Source(self._files[name])
            for module in sorted(source.imports):
                self._import(module, name)
            strings |= source.strings
            homes.add(posixpath.dirname(name))
        self._add_data(strings, homes)
        self._add_requirements()
        return self._files

    def _import(self, module: str, importer: str) -> None:
        parts = module.lstrip(".").split(".")
        level = len(module) - len(module.lstrip("."))
        if level:
            parts = importer.split("/")[:-level] + parts
        elif parts[0] in _GIVEN:
            return  # a random.py in the same folder is more likely another bot than a helper
        elif parts[0] == self._package:
            parts, level = parts[1:], 1
        for count in range(1, len(parts) + 1):
            stem = "/".join(parts[:count])
            is_package = self._find(f"{stem}/__init__.py") is not None
            if is_package or self._find(f"{stem}.py"):
                self._add(stem if is_package else f"{stem}.py")
                return
        if not level and not self._find(parts[0]):
            self._packages.add(parts[0].lower())

    def _add_data(self, strings: set[str], homes: set[str]) -> None:
        """Add the files that strings name, also in pieces such as `HERE / "data" / "a.npy"`."""
        pieces = sorted(
            posixpath.normpath(unicodedata.normalize("NFC", each).replace("\\", "/")).lstrip("/")
            for each in strings
            if 0 < len(each) < 256
        )
        waiting = sorted(homes)
        while waiting:
            home = waiting.pop()
            for name in (posixpath.join(home, piece) for piece in pieces):
                found = self._find(name)
                if not found or name in homes or name.count("/") > 8:
                    continue
                if found[1].is_dir():
                    homes.add(name)
                    if not found[1].is_symlink():
                        waiting.append(name)
                elif not usual_name(name).endswith((".py", *_NEVER_DATA)):
                    self._add(name)

    def _add_requirements(self) -> None:
        """Add requirements.txt if it lists an imported package and no other bot could own it."""
        found = self._find("requirements.txt")
        if not found or not self._packages:
            return
        if any(
            usual.endswith(".py") and name not in self._files
            for usual, (name, _) in self._listing("").items()
        ):
            return
        listed = read_text(self._folder.follow(*found), found[0]).lower().replace("-", "_")
        names = (re.escape(_DISTRIBUTIONS.get(each, each)) for each in self._packages)
        if re.search(rf"^[ \t]*(?:{'|'.join(names)})(?![a-z0-9])", listed, re.MULTILINE):
            self._add("requirements.txt")

    def _add(self, wanted: str) -> None:
        found = self._find(wanted)
        if found and found[0] not in self._files:
            for name, path in self._folder.files(*found):
                if name not in self._files and usual_name(name).endswith(".py"):
                    self._waiting.append(name)
                self._files[name] = path
            # An empty listing marks a package as done, so that it is counted only once.
            if found[1].is_dir():
                self._listings[wanted] = {}

    def _find(self, name: str) -> tuple[str, Path] | None:
        return self._listing(posixpath.dirname(name)).get(usual_name(name))

    def _listing(self, folder: str) -> dict[str, tuple[str, Path]]:
        if folder not in self._listings:
            found = self._find(folder) if folder else ("", self._folder.root)
            children = {}
            if found and found[1].is_dir():
                path = self._folder.follow(*found)
                children = self._folder.children(folder and f"{folder}/", path)
            listing = {usual_name(name): (name, path) for name, path in children.items()}
            exact = {name: (name, path) for name, path in children.items() if name in listing}
            self._listings[folder] = listing | exact
        return self._listings[folder]

"""Lets the hot modules run compiled, where there is a build of exactly their present source.

A module is hot if it has a `.pxd` file, which gives C types to its plain Python. `python -m
arena.compiled` builds them all, into a folder here that is named for a hash of their source. So a
stale build is never used: with none that fits, the same source is interpreted.
"""

import os
import sys
import warnings
import zlib
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, ModuleSpec

MODULES = (
    "arena.durak.masks",
    "arena.durak.engine",
    "arena.sdk.message",
    "arena.sdk.tables",
    "arena.kit.policies",
    "arena.kit.search.clues",
    "arena.kit.search.endgame",
    "arena.kit.search.sampler",
    "arena.kit.search.tree",
    "arena.referee.tables.turns",
    "arena.referee.tables.table",
    "arena.kit.learning.features",
    "arena.kit.learning.stepping",
)
HEADERS = ("arena/durak/bits.pxd",)
"""These replace small modules with C, and are compiled into the modules that use them."""
_BUILDER = "arena/compiled/building.py"
"""It holds the compilers' options, so a build depends on it too."""

# Every bot imports this as it starts, and pathlib would add 4 ms.
HERE = os.path.dirname(__file__)
ROOT = os.path.dirname(os.path.dirname(HERE))
FAILURE = os.path.join(HERE, "failure.txt")
"""A build that fails leaves its reason here."""
IS_TURNED_OFF = os.environ.get("ARENA_ENGINE") == "interpreted"


def build_folder() -> str:
    """Return the folder for a build of the present source, whether or not there is one."""
    sources = [name.replace(".", "/") + suffix for name in MODULES for suffix in (".py", ".pxd")]
    checksum = 0
    for source in (*sources, *HEADERS, _BUILDER):
        with open(os.path.join(ROOT, source), "rb") as file:
            checksum = zlib.crc32(file.read(), checksum)
    return os.path.join(HERE, f"build-{checksum:08x}{EXTENSION_SUFFIXES[0]}.d")


def is_whole(folder: str) -> bool:
    """Return whether a folder has every hot module. Some tools copy a tree without its binaries."""
    return all(os.path.isfile(_file_of(name, folder)) for name in MODULES)


def _file_of(module: str, folder: str) -> str:
    return os.path.join(folder, module + EXTENSION_SUFFIXES[0])


def warn_if_interpreted() -> None:
    """Warn that the hot modules are interpreted, if they are and nobody has asked for that."""
    if _folder is None and not IS_TURNED_OFF:
        warnings.warn(f"The engine is {described()}.", stacklevel=1)  # so Python shows it once


def described() -> str:
    """Return in a few words how the hot modules run here."""
    why = why_interpreted()
    return "compiled" if why is None else f"interpreted, and so many times slower, since {why}"


def why_interpreted() -> str | None:
    """Return why the hot modules are interpreted, with the cure, or None if they are compiled."""
    if _folder is not None:
        return None
    if IS_TURNED_OFF:
        return "ARENA_ENGINE asks for that"
    cure = "run `python -m arena.compiled`"
    if os.path.exists(FAILURE):
        with open(FAILURE, encoding="utf-8") as file:
            return f"its build failed ({file.read()}). Install a C compiler, and {cure}"
    if any(name.startswith("build-") for name in os.listdir(HERE)):
        return f"its build is of other source, for another Python or incomplete. To mend it, {cure}"
    return f"it has not been compiled. To do that, {cure}"


class _Finder:
    """The finder gives Python a hot module's build in place of its source."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in MODULES:
            return None
        file = _file_of(name, str(_folder))
        spec = ModuleSpec(name, ExtensionFileLoader(name, file), origin=file)
        spec.has_location = True
        return spec


_folder: str | None = build_folder()
if IS_TURNED_OFF or not is_whole(str(_folder)):
    _folder = None
else:
    sys.meta_path.insert(0, _Finder())

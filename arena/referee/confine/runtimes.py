"""Finds the Python that a bot runs on, and the folders that it needs."""

import json
import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError

_SDK_NEEDS = ("grpc", "google.protobuf", "typing_extensions")
# Never a whole prefix: it may be a project's folder, or ~/.local.
_PARTS_OF_A_PREFIX = ("bin", "lib", "lib64", "include", "conf", "pyvenv.cfg")
_DESCRIBE = """
import importlib.util, json, sys
print(json.dumps({
    "version": sys.version_info[:2],
    "prefixes": [sys.prefix, sys.base_prefix],
    "path": sys.path[1:],
    "has_sdk": all(importlib.util.find_spec(name) for name in ("arena", "grpc")),
}))
"""


class Python(NamedTuple):
    executable: str
    folders: tuple[Path, ...]
    """All that it needs to read."""
    sdk_roots: tuple[str, ...]
    """Where it finds the SDK, unless it has its own."""

    def sdk_command(self, file: str) -> list[str]:
        # -P keeps a bot's random.py from standing in for Python's own while the SDK starts.
        start = f"import sys; sys.path += {self.sdk_roots}; from arena.sdk.__main__ import main"
        return [self.executable, "-P", "-c", f"{start}; main()", file]


@cache
def python(executable: str | None = None) -> Python:
    """Describe the arena's own Python, or another. Raise ArenaError if that cannot be used."""
    if executable is not None:
        return _other_python(executable)
    package = Path(__file__).parents[2]
    roots = {_root_of(name) for name in _SDK_NEEDS}
    # Of a checkout only the package is shown: the home may lie beside it.
    folders = (*_folders_of(sys.executable, sys.prefix, sys.base_prefix), *roots, package)
    return Python(sys.executable, folders, tuple(sorted(map(str, {package.parent, *roots}))))


def _other_python(executable: str) -> Python:
    try:
        command = [executable, "-E", "-c", _DESCRIBE]
        done = subprocess.run(command, capture_output=True, check=True, timeout=60)
        found = json.loads(done.stdout)
    except (OSError, ValueError, subprocess.SubprocessError):
        raise ArenaError(f"{executable} is not a Python that runs.") from None
    if not found["has_sdk"] and tuple(found["version"]) != sys.version_info[:2]:
        raise ArenaError(
            f"{executable} is not Python {sys.version_info[0]}.{sys.version_info[1]}, so it cannot"
            " borrow the arena's SDK. Install durak-arena in that environment."
        )
    own = python()
    folders = (
        *_folders_of(executable, *found["prefixes"]),
        *map(Path, found["path"]),
        *own.folders,
    )
    return Python(executable, folders, () if found["has_sdk"] else own.sdk_roots)


def _root_of(module: str) -> Path:
    spec = find_spec(module)
    assert spec and spec.origin
    return Path(spec.origin).parents[module.count(".") + bool(spec.submodule_search_locations)]


def _folders_of(executable: str, *prefixes: str) -> tuple[Path, ...]:
    """Return what a sandbox needs of an interpreter's prefixes, and of each link on the way."""
    linked: list[Path] = []
    step = Path(executable)
    while step.is_symlink() and len(linked) < 10:
        step = step.parent / step.readlink()
        linked.append(step.parents[1])
    return parts_of(*prefixes, *linked)


def parts_of(*prefixes: str | Path) -> tuple[Path, ...]:
    """Return the folders of these installations that a program may need to read."""
    return tuple(Path(prefix, part) for prefix in prefixes for part in _PARTS_OF_A_PREFIX)

"""Tells whether two machines would play alike."""

import hashlib
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

_PACKAGE = Path(__file__).parents[2]


@cache
def release() -> str:
    """Return the version and a hash of the code, since two clones may share a version number.

    A coordinator calls this on workers of any release, so its name and module must stay.
    """
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(_PACKAGE).as_posix() for path in _PACKAGE.rglob("*.py")):
        if not name.startswith("_shipped/"):  # which only an installed wheel has
            digest.update(f"{name}\0{(_PACKAGE / name).read_text(encoding='utf-8')}\0".encode())
    python = f"Python {sys.version_info.major}.{sys.version_info.minor}"
    return f"{version('durak-arena')} ({digest.hexdigest()[:8]}) on {python}"

"""Tells whether two machines would play alike."""

import hashlib
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

_PACKAGE = Path(__file__).parents[2]


@cache
def release() -> str:
    """The code is hashed, since two clones may differ and have one version number."""
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(_PACKAGE).as_posix() for path in _PACKAGE.rglob("*.py")):
        if not name.startswith("_shipped/"):  # which only an installed wheel has
            digest.update(f"{name}\0{(_PACKAGE / name).read_text(encoding='utf-8')}\0".encode())
    python = f"Python {sys.version_info.major}.{sys.version_info.minor}"
    return f"{version('durak-arena')} ({digest.hexdigest()[:8]}) on {python}"

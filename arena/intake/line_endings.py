"""Makes scripts run as they did for their author, whatever the editor saved."""

import codecs
import os
import re
import tempfile
from pathlib import Path

from arena.intake.python_source import runnable
from arena.text import encoding_of
from arena.user_files.toml_file import decode

_MAX_MENDED_BYTES = 32 << 20
_SCRIPT_NAME = re.compile(r".*\.(sh|bash|mk)|(.*/)?(gnu)?makefile", re.IGNORECASE)


def mended(name: str, path: Path, scratch: Path) -> Path:
    """The file itself, or a mended copy. Data is never touched."""
    if path.stat().st_size > _MAX_MENDED_BYTES:
        return path
    with path.open("rb") as file:
        start = file.read(64)
        is_script = bool(
            _SCRIPT_NAME.fullmatch(name)
            or re.match("#! ?/", start.decode(encoding_of(start), errors="replace"))
        )
        if not is_script and not name.endswith(".py"):
            return path
        data = original = start + file.read()
    if name.endswith(".py"):
        data = runnable(data)
    if is_script:
        data = _for_the_shell(data)
    return path if data == original else written(data, scratch)


def written(data: bytes, scratch: Path) -> Path:
    handle, name = tempfile.mkstemp(dir=scratch)
    with os.fdopen(handle, "wb") as file:
        file.write(data)
    return Path(name)


def _for_the_shell(data: bytes) -> bytes:
    if not encoding_of(data).startswith("utf-8"):
        return decode(data).encode()
    if b"\0" in data:  # a program with a script in front, such as an executable jar
        return data
    data = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n")
    return data if b"\n" in data else data.replace(b"\r", b"\n")

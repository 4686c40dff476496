"""Makes scripts run as they did for their author, whatever the editor saved."""

import codecs
import re
import tempfile
from pathlib import Path

from arena.intake.python_source import runnable
from arena.user_files.text_file import UNMARKED_UTF_16, decode

_MAX_SCRIPT_BYTES = 32 << 20
_WIDE_ENCODINGS = ("utf_16", "utf_32", *UNMARKED_UTF_16)
_SCRIPT_NAME = re.compile(r".*\.(sh|bash|mk)|(.*/)?(gnu)?makefile", re.IGNORECASE)
_SHEBANG = re.compile(rb"[\x80-\xff]{0,3}#! ?/")


def made_runnable(name: str, path: Path, scratch: Path) -> Path:
    """Return a script or Python file in a form that runs, as a copy if that differs.

    Any other file is data, and is returned as it is.
    """
    if path.stat().st_size > _MAX_SCRIPT_BYTES:
        return path
    with path.open("rb") as file:
        start = file.read(64)
        is_script = _SCRIPT_NAME.fullmatch(name) or _SHEBANG.match(start.replace(b"\0", b""))
        if not is_script and not name.endswith(".py"):
            return path
        data = original = start + file.read()
    if name.endswith(".py"):
        data = runnable(data, name)
    if is_script:
        data = _for_the_shell(data, name)
    return path if data == original else write_scratch_file(data, scratch)


def write_scratch_file(data: bytes, scratch: Path) -> Path:
    """Write the bytes to a new file in `scratch`, and return its path."""
    with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as file:
        file.write(data)
    return Path(file.name)


def _for_the_shell(data: bytes, name: str) -> bytes:
    if b"\0" in data[:4]:  # A shell reads any code page, but nothing with NULs in it.
        return decode(data, name, candidates=_WIDE_ENCODINGS).announced().encode()
    if b"\0" in data:  # a program with a script in front, such as an executable jar
        return data
    data = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n")
    return data if b"\n" in data else data.replace(b"\r", b"\n")

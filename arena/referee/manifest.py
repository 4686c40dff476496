"""Reads `bot.toml`, which says how a bot is built and started."""

import os
import re
import shlex
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from typing_extensions import TypedDict

from arena.errors import ArenaError
from arena.user_files.text_file import with_plain_spaces
from arena.user_files.toml_file import as_windows_path, read_toml

MANIFEST = "bot.toml"
_BACKSLASH_PATH = re.compile(r"(?<![^\s\"'=])([\w.-]+|[A-Z]:)(?:\\[\w.-]+)+")


class _Keys(TypedDict, total=False):
    run: str | list[object]
    build: str | list[object]
    python: str
    plays: list[object]
    protocol: str
    tables: int


@dataclass(frozen=True)
class Manifest:
    """A Manifest holds what a bot's `bot.toml` says, with defaults for the rest."""

    run: str | None = None
    """This shell command starts the bot. With none, the SDK plays the file `python`."""
    build: str | None = None
    """This shell command is run once, before the bot first plays."""
    python: str = "bot.py"
    """This path is relative to the bot's folder, and has forward slashes."""
    plays: tuple[str, ...] = ()
    """The bot plays these rules, each as `--rules` takes them. With none, it plays all."""
    protocol: str | None = None
    """This is "lines" for a bot that reads standard input. Any other speaks gRPC."""
    tables: int | None = None
    """The most series that a bot that reads lines plays at once. With None, it plays one."""

    @property
    def reads_lines(self) -> bool:
        return self.protocol == "lines"


def read_manifest(folder: Path) -> Manifest:
    """Return the manifest of the bot in this folder, or the defaults if it has no bot.toml."""
    path = folder / MANIFEST
    if not path.is_file():
        return Manifest()

    def holds(name: str) -> bool:
        # A Path would drop the slash that ends a folder's name.
        return ".." not in name and os.access(f"{folder}/{name}", os.F_OK)

    return read_manifest_file(path, holds, quiet=True)


def read_manifest_file(path: Path, holds: Callable[[str], bool], quiet: bool = False) -> Manifest:
    """Return the manifest in this file, or raise ArenaError at a mistake.

    `holds` tells whether the bot has a file of that name, or a folder if the name ends in "/".
    """
    settings = read_toml(path, _Keys, MANIFEST, quiet=quiet)
    manifest = Manifest(
        run=_command("run", settings.get("run", ""), holds),
        build=_command("build", settings.get("build", ""), holds),
        python=_python_file(settings.get("python", Manifest.python)),
        plays=tuple(with_plain_spaces(str(each)) for each in settings.get("plays", ())),
        protocol=_protocol(settings.get("protocol", "grpc")),
        tables=settings.get("tables"),
    )
    if manifest.reads_lines and not manifest.run:
        raise ArenaError(
            f'{MANIFEST}: a bot that reads lines needs a command, such as: run = "python bot.py".'
        )
    if manifest.tables is not None and not manifest.reads_lines:
        raise ArenaError(
            f'{MANIFEST}: tables is only for protocol = "lines". Other bots set max_tables.'
        )
    if manifest.tables is not None and manifest.tables < 1:
        raise ArenaError(f"{MANIFEST}: tables must be 1 or more, not {manifest.tables}.")
    return manifest


def _protocol(written: str) -> str | None:
    name = with_plain_spaces(written).strip().lower()
    if name not in ("lines", "grpc"):
        raise ArenaError(f'{MANIFEST}: protocol must be "lines" or "grpc", not {written!r:.60}.')
    return name if name == "lines" else None


def _command(key: str, value: str | list[object], holds: Callable[[str], bool]) -> str | None:
    command = _as_meant(value, holds) if isinstance(value, str) else _joined(key, value, holds)
    if "\0" in command:
        raise ArenaError(f"{MANIFEST}: {key} holds a NUL character. Remove it.")

    def with_slashes(path: re.Match[str]) -> str:
        # Only what begins at one of the bot's folders is surely a path, and not a shell's escape.
        is_path = path[1] == "." or holds(f"{path[1]}/")
        return path[0].replace("\\", "/") if is_path else path[0]

    if os.name != "nt":
        command = _BACKSLASH_PATH.sub(with_slashes, command)
    return command.strip() or None


def _as_meant(command: str, holds: Callable[[str], bool]) -> str:
    """Return the command as TOML gives it, unless its escapes can only be a Windows path.

    That is so if they give a control character that no command has, or if the path names one of
    the bot's files, is on a drive, or begins the command at one of the bot's folders.
    """
    command, spelt = with_plain_spaces(command), as_windows_path(command)
    for path in _BACKSLASH_PATH.finditer(spelt):
        if path[0] not in command and (
            re.search(r"\\[bf]|\\r(?!\\n)|:", path[0])
            or holds(path[0].replace("\\", "/").removeprefix("./"))
            or (path.start() == 0 and (path[1] == "." or holds(f"{path[1]}/")) and "." in path[0])
        ):
            return spelt
    return command


def _joined(key: str, items: list[object], holds: Callable[[str], bool]) -> str:
    if any(type(item) not in (str, int, float) for item in items):
        raise ArenaError(f'{MANIFEST}: {key} must be a list of words, such as ["node", "bot.js"].')
    words = [_as_meant(str(item), holds) for item in items]
    if words and re.match(r"[\w-]+ ", words[0]):
        raise ArenaError(
            f"{MANIFEST}: a list for {key} holds the words of one command. Write whole commands"
            f' as text: {key} = "first command && second command".'
        )
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _python_file(name: str) -> str:
    path = PureWindowsPath(as_windows_path(name.strip()))
    if path.anchor or ".." in path.parts or path.suffix.lower() != ".py" or "\0" in name:
        raise ArenaError(
            f"{MANIFEST}: python must name a .py file inside the bot's folder, such as"
            f' "src/main.py", not {name!r:.80}.'
        )
    return path.as_posix()

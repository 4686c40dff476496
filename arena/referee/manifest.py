"""Reads `bot.toml`, which says how a bot is built and started."""

import os
import re
import shlex
import subprocess
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from arena.errors import ArenaError
from arena.user_files.toml_file import read_toml

MANIFEST = "bot.toml"
_KEYS: dict[str, type | tuple[type, ...]] = {
    "run": (str, list),
    "build": (str, list),
    "python": str,
    "plays": list,
}
_BACKSLASH_PATH = re.compile(r"(?<![^\s\"'=])([\w.-]+)(?:\\[\w.-]+)+")


@dataclass(frozen=True)
class Manifest:
    run: str | None = None
    """The shell command that starts the bot. With none, the SDK plays the file `python`."""
    build: str | None = None
    """The shell command that is run once, before the bot first plays."""
    python: str = "bot.py"
    """Relative to the bot's folder, with forward slashes."""
    plays: tuple[str, ...] = ()
    """The rules that it plays, each as `--rules` takes them. With none, it plays all."""


def read_manifest(folder: Path) -> Manifest:
    """The defaults if the folder has no bot.toml."""
    path = folder / MANIFEST
    if not path.is_file():
        return Manifest()
    return read_manifest_file(path, {each.name for each in folder.iterdir() if each.is_dir()})


def read_manifest_file(path: Path, subfolders: Collection[str]) -> Manifest:
    """For a bot whose files are not yet together in a folder."""
    settings = read_toml(path, _KEYS, MANIFEST)
    return Manifest(
        run=_command("run", settings.get("run", ""), subfolders),
        build=_command("build", settings.get("build", ""), subfolders),
        python=_python_file(settings.get("python", Manifest.python)),
        plays=tuple(map(str, settings.get("plays", ()))),
    )


def _command(key: str, value: str | list[object], subfolders: Collection[str]) -> str | None:
    command = value if isinstance(value, str) else _joined(key, value)
    if "\0" in command:
        raise ArenaError(f"{MANIFEST}: {key} holds a NUL character. Remove it.")

    def with_slashes(path: re.Match[str]) -> str:
        # Only what begins at one of the bot's folders is surely a path, and not a shell's escape.
        is_path = path[1] == "." or path[1] in subfolders
        return path[0].replace("\\", "/") if is_path else path[0]

    if os.name != "nt":
        command = _BACKSLASH_PATH.sub(with_slashes, command)
    return command.strip() or None


def _joined(key: str, items: list[object]) -> str:
    if any(type(item) not in (str, int, float) for item in items):
        raise ArenaError(f'{MANIFEST}: {key} must be a list of words, such as ["node", "bot.js"].')
    words = [str(item) for item in items]
    if words and re.match(r"[\w-]+ ", words[0]):
        raise ArenaError(
            f"{MANIFEST}: a list for {key} holds the words of one command. Write whole commands"
            f' as text: {key} = "first command && second command".'
        )
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _python_file(name: str) -> str:
    path = PureWindowsPath(name.strip())
    if path.anchor or ".." in path.parts or path.suffix.lower() != ".py" or "\0" in name:
        raise ArenaError(
            f"{MANIFEST}: python must name a .py file inside the bot's folder, such as"
            f' "src/main.py", not {name!r:.80}.'
        )
    return path.as_posix()

"""Decides what an upload leaves out: the files of systems and tools, and `.arenaignore`'s list."""

import re
import time
from collections.abc import Callable, Collection

from arena.errors import ArenaError

IGNORE_FILE = ".arenaignore"
MAX_IGNORE_LINES = 500
MAX_IGNORE_SECONDS = 5.0

_JUNK = re.compile(
    r"""__macosx | __pycache__ | __pypackages__ | node_modules | \$recycle\.bin
    | thumbs\.db | desktop\.ini | icon\r | \._.* | ~\$.* | .*~ | \..*\.sw[op] | .*zone\.identifier
    | \.( ds_store | trashes | spotlight-v100 | fseventsd | directory
        | git | gitignore | gitattributes | gitmodules | github | hg | svn
        | idea | vscode | vs | ipynb_checkpoints | (mypy|pytest|ruff)_cache | hypothesis
        | venv | env | tox | nox | pixi | arenaignore(\.txt)? )""",
    re.VERBOSE | re.IGNORECASE,
)
_VIRTUAL_ENVIRONMENT = ("pyvenv.cfg", "bin", "scripts", "include", "lib", "lib64", "share", "etc")
_ENVIRONMENT_EXTRAS = ("man", "cachedir.tag", ".lock")


def is_junk(name: str) -> bool:
    """Return whether any part of the path is something that a system or a tool leaves behind."""
    return any(_JUNK.fullmatch(part) for part in name.split("/"))


def is_ignore_file(name: str) -> bool:
    """Return whether this is `.arenaignore`, in any case and with or without Notepad's `.txt`."""
    return name.lower().removesuffix(".txt") == IGNORE_FILE


class IgnoreRules:
    """IgnoreRules collect what to leave out while an upload is read from the top down.

    A folder is given as "" or as a name that ends in "/".
    """

    def __init__(self) -> None:
        self._dropped: set[str] = set()
        self._ignored: dict[str, Callable[[str], bool]] = {}
        self._seconds = 0.0

    def skip_environments(self, folder: str, children: Collection[str]) -> None:
        """Leave out a Python environment or an arena's home, if the children show one here."""
        if "pyvenv.cfg" in children:
            # Not the whole folder: `python -m venv .` makes one around the bot.
            parts = _VIRTUAL_ENVIRONMENT + _ENVIRONMENT_EXTRAS
            self._dropped.update(folder + each for each in children if each.lower() in parts)
        # An arena's home holds secret seeds and other people's bots.
        if "conda-meta" in children or ("arena.db" in children and "locks" in children):
            self._dropped.update(folder + each for each in children)

    def add_patterns(self, folder: str, text: str) -> None:
        """Add the patterns of a folder's `.arenaignore`. Raise ArenaError at a bad one."""
        import pathspec  # few uploads need it, and it is slow to load

        lines = [line.strip() for line in text.split("\n")]
        if len(lines) > MAX_IGNORE_LINES:
            raise ArenaError(f"{IGNORE_FILE} has over {MAX_IGNORE_LINES} lines. Shorten it.")
        spec = pathspec.GitIgnoreSpec([])
        for number, line in enumerate(lines, 1):
            pattern = re.sub(r"\\(?![ #!\[\]?])", "/", line).removeprefix("./")
            try:
                # Each further star multiplies the time that a failing match takes.
                if len(re.findall(r"\*+", pattern)) > 3:
                    raise ValueError
                spec += pathspec.GitIgnoreSpec.from_lines([pattern])
            except (ValueError, re.error):
                raise ArenaError(
                    f"{folder}{IGNORE_FILE}, line {number}: `{line:.80}` is not a pattern as in"
                    " .gitignore, with at most three wildcards."
                ) from None
        self._ignored[folder] = spec.match_file

    def drops(self, name: str, is_folder: bool = False) -> bool:
        """Return whether to leave this out, given that the folder around it is kept."""
        if name in self._dropped or is_junk(name.rpartition("/")[2]):
            return True
        name += "/" if is_folder else ""
        started = time.thread_time()
        is_ignored = any(
            matches(name.removeprefix(folder))
            for folder, matches in self._ignored.items()
            if name.startswith(folder)
        )
        self._seconds += time.thread_time() - started
        if self._seconds > MAX_IGNORE_SECONDS:
            raise ArenaError(f"{IGNORE_FILE} takes too long to apply. Use fewer wildcards.")
        return is_ignored

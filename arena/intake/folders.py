"""Lists the files of a folder, without following a link out of it."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from arena.errors import ArenaError
from arena.intake import limits
from arena.intake.ignored_files import IgnoreRules, is_ignore_file
from arena.user_files.toml_file import decode, read_text


def readable(name: str) -> str:
    """A name from a disk or a tarball, where it may be in a code page and not in UTF-8."""
    return decode(os.fsencode(name)) if any("\udc80" <= c <= "\udcff" for c in name) else name


class Folder:
    """The folder that an upload must stay within. It counts each file that it gives."""

    def __init__(self, root: Path, budget: limits.SizeCounter) -> None:
        self.root = root.resolve()
        self._budget = budget
        self._ignore_rules = IgnoreRules()
        self._listings: dict[str, dict[str, Path]] = {}

    def children(self, prefix: str, folder: Path) -> dict[str, Path]:
        """What is kept of one folder, by name in the upload. Links are not yet followed."""
        if prefix not in self._listings:
            found = {}
            with os.scandir(folder) as entries:
                paths = [entry.path for entry in islice(entries, limits.MAX_LISTED_ENTRIES + 1)]
            for path in map(Path, sorted(paths)):
                self._budget.see()
                found[limits.inside_name(readable(path.name))] = path
            self._ignore_rules.notice(prefix, found)
            for name, path in found.items():
                if is_ignore_file(name) and (target := self.follow(prefix + name, path)).is_file():
                    self._ignore_rules.ignore(prefix, read_text(target, prefix + name))
            self._listings[prefix] = {
                prefix + name: path
                for name, path in found.items()
                if not self._ignore_rules.drops(prefix + name, path.is_dir())
            }
        return self._listings[prefix]

    def follow(self, name: str, path: Path) -> Path:
        if not path.is_symlink() and os.name != "nt":  # a junction does not count as a link
            return path
        target = Path(os.path.realpath(path))
        if not target.is_relative_to(self.root):
            raise limits.link_refusal(name)
        return target

    def files(
        self, name: str, path: Path, above: tuple[Path, ...] = ()
    ) -> Iterator[tuple[str, Path]]:
        """The file at `path`, or all below it. A link to nothing, or in a circle, gives none."""
        path = self.follow(name, path)
        if path.is_file():
            self._budget.keep(name, path.stat().st_size)
            if not os.access(path, os.R_OK):
                raise ArenaError(f"{name} cannot be read. Give it read permission.")
            yield name, path
        elif path.is_dir():
            limits.check_length(name)
            if path not in above:
                for child in self.children(name and f"{name}/", path).items():
                    self._budget.see()
                    yield from self.files(*child, (*above, path))
        elif path.exists():
            raise limits.device_refusal(name)

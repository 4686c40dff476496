"""Lists the files of a folder, without following a link out of it."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from arena.errors import ArenaError
from arena.intake import limits
from arena.intake.ignored_files import IgnoreRules, is_ignore_file
from arena.user_files.text_file import decode, read_text


def decoded_name(name: str) -> str:
    """Return a name from a disk or a tarball, decoded again if Python found it not to be UTF-8."""
    is_undecoded = any("\udc80" <= each <= "\udcff" for each in name)
    return decode(os.fsencode(name), "a file's name").text if is_undecoded else name


class Folder:
    """A Folder lists and counts the files of an upload, and refuses links that leave it."""

    def __init__(self, root: Path, counter: limits.SizeCounter) -> None:
        self.root = root.resolve()
        self._counter = counter
        self._ignore_rules = IgnoreRules()
        self._listings: dict[str, dict[str, Path]] = {}

    def children(self, prefix: str, folder: Path) -> dict[str, Path]:
        """Return one folder's kept entries by their names in the upload, links not followed."""
        if prefix not in self._listings:
            found = {}
            with os.scandir(folder) as entries:
                paths = [entry.path for entry in islice(entries, limits.MAX_LISTED_ENTRIES + 1)]
            for path in map(Path, sorted(paths)):
                self._counter.count_entry()
                found[limits.inside_name(decoded_name(path.name))] = path
            self._ignore_rules.skip_environments(prefix, found)
            for name, path in found.items():
                if is_ignore_file(name) and (target := self.follow(prefix + name, path)).is_file():
                    self._ignore_rules.add_patterns(prefix, read_text(target, prefix + name))
            self._listings[prefix] = {
                prefix + name: path
                for name, path in found.items()
                if not self._ignore_rules.drops(prefix + name, path.is_dir())
            }
        return self._listings[prefix]

    def follow(self, name: str, path: Path) -> Path:
        """Return the path, or a link's target. Raise ArenaError if that is outside the upload."""
        if not path.is_symlink() and os.name != "nt":  # a junction does not count as a link
            return path
        target = Path(os.path.realpath(path))
        if not target.is_relative_to(self.root):
            raise limits.link_refusal(name)
        return target

    def files(
        self, name: str, path: Path, above: tuple[Path, ...] = ()
    ) -> Iterator[tuple[str, Path]]:
        """Yield the name and path of each file at or below `path`. Broken links give none."""
        path = self.follow(name, path)
        if path.is_file():
            self._counter.count_file(name, path.stat().st_size)
            if not os.access(path, os.R_OK):
                raise ArenaError(f"{name} cannot be read. Give it read permission.")
            yield name, path
        elif path.is_dir():
            limits.check_length(name)
            if path not in above:
                for child in self.children(name and f"{name}/", path).items():
                    self._counter.count_entry()
                    yield from self.files(*child, (*above, path))
        elif path.exists():
            raise limits.device_refusal(name)

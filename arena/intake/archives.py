"""Unpacks what is kept of an archive. No name or link from it ever reaches the disk."""

import posixpath
import re
import shutil
import tempfile
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from arena.errors import ArenaError
from arena.intake import limits
from arena.intake.archive_formats import Member, members_of
from arena.intake.ignored_files import IgnoreRules, is_ignore_file
from arena.user_files.text_file import read_text


def unpack(path: Path, scratch: Path, counter: limits.SizeCounter) -> dict[str, Path]:
    """Copy the archive's kept files into `scratch`, and return each copy by its name."""
    with members_of(path) as members:
        tree = _Tree(members, Path(tempfile.mkdtemp(dir=scratch)), counter)
        kept = dict(tree.files("", ""))
        wanted = set(kept.values())
        # In the archive's order, because a tarball can only go back by starting again.
        copies = {name: tree.extract(name) for name in tree.members if name in wanted}
    return {name: copies[source] for name, source in kept.items()}


class _Tree:
    """A _Tree holds an archive's members as folders, and follows links among them in memory."""

    def __init__(
        self, members: Iterator[Member], scratch: Path, counter: limits.SizeCounter
    ) -> None:
        self.members: dict[str, Member] = {}
        self._folders: dict[str, set[str]] = defaultdict(set, {"": set()})
        self._scratch = scratch
        self._counter = counter
        self._ignore_rules = IgnoreRules()
        self._extracted = self._ignore_files = 0
        for member in members:
            self._add(member)

    def files(
        self, name: str, source: str, above: tuple[str, ...] = ()
    ) -> Iterator[tuple[str, str]]:
        """Yield each kept name at or below `name`, with the member that holds its bytes."""
        limits.check_length(name)
        if source in above or len(above) > 2 * limits.MAX_DEPTH:
            return
        above = (*above, source)
        if source in self._folders:
            yield from self._folder(name and f"{name}/", source, above)
        elif member := self.members.get(source):
            if member.link is not None:
                yield from self.files(name, _target(member.name, member.link), above)
            elif member.open is None:
                raise limits.device_refusal(name)
            else:
                self._counter.count_file(name, member.size)
                yield name, source

    def extract(self, name: str) -> Path:
        self._extracted += 1
        copy = self._scratch / str(self._extracted)
        opener = self.members[name].open
        original = opener() if opener else None
        if original is None:
            raise limits.device_refusal(name)
        with original, copy.open("wb") as file:
            shutil.copyfileobj(original, file)  # both formats stop at the size that was counted
        return copy

    def _add(self, member: Member) -> None:
        self._counter.count_entry()
        # Of two members with one name the later stands, as with tar itself.
        self.members.pop(member.name, None)
        self.members[member.name] = member
        name = member.name
        if len(name) > 4096:
            limits.check_length(name)
        while name:
            name, _, child = name.rpartition("/")
            is_known = name in self._folders
            self._folders[name].add(child)
            if is_known:
                break
            self._counter.count_entry()

    def _folder(
        self, prefix: str, source: str, above: tuple[str, ...]
    ) -> Iterator[tuple[str, str]]:
        member = self.members.get(source)
        if member and (member.size or member.link is not None):  # some tools list folders as empty
            raise ArenaError(f"{source} is both a folder and a file or link. Rename one of them.")
        children = {child: posixpath.join(source, child) for child in sorted(self._folders[source])}
        self._ignore_rules.skip_environments(prefix, children)
        for child, path in children.items():
            if is_ignore_file(child) and (member := self.members.get(path)) and member.open:
                self._ignore_files += 1
                if self._ignore_files > 10:  # each may mean reading a tarball from its start
                    raise ArenaError(f"the archive has over 10 files named {child}. Keep one.")
                self._counter.count_file(path, member.size)
                self._ignore_rules.add_patterns(prefix, read_text(self.extract(path), path))
        for child, path in children.items():
            if len(above) > prefix.count("/") + 1:  # links can show one folder many times
                self._counter.count_entry()
            if not self._ignore_rules.drops(prefix + child, path in self._folders):
                yield from self.files(prefix + child, path, above)


def _target(name: str, link: str) -> str:
    link = unicodedata.normalize("NFC", link).replace("\\", "/")
    target = posixpath.normpath(posixpath.join(posixpath.dirname(name), link))
    if re.match(r"/|[A-Za-z]:", link) or target.split("/")[0] == "..":
        raise limits.link_refusal(name)
    return "" if target == "." else target

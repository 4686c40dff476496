"""Unpacks what is kept of a zip or a tarball. No name or link from it ever reaches the disk."""

import bz2
import gzip
import io
import lzma
import posixpath
import re
import shutil
import stat
import struct
import tarfile
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any, NamedTuple

from arena.errors import ArenaError
from arena.intake import limits
from arena.intake.folders import decoded_name
from arena.intake.ignored_files import IgnoreRules, is_ignore_file, is_junk
from arena.intake.limits import SizeCounter
from arena.units import size_text
from arena.user_files.text_file import decode, read_text

ARCHIVE_SUFFIX = re.compile(r"\.(zip|rar|7z|tar|tgz|tbz2?|txz|tar\.(gz|bz2|xz|zst))$", re.I)

_PACK_AGAIN = "Pack the bot again as an ordinary .zip or .tar.gz."
_UNREAD_FORMATS = {b"Rar!\x1a": "RAR", b"7z\xbc\xaf": "7z", b"\x28\xb5\x2f\xfd": "Zstandard"}
_COMPRESSIONS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
# macOS writes UTF-8 without saying so, and Windows its DOS code page.
_ZIP_NAME_ENCODINGS = ("utf_8", "cp850", "cp866")
_UNICODE_PATH = 0x7075
_EXTENDED_HEADERS = (b"L", b"K", b"x", b"X", b"g")  # GNU's long names, and pax
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, ValueError)
_MAX_INDEX_BYTES = 64 << 20
_MAX_LINK_BYTES = 4096
_MAX_PADDING_BYTES = 4 << 20


class Member(NamedTuple):
    """A Member describes one file, link or device in an archive."""

    name: str
    size: int
    open: Callable[[], Any] | None
    """This opens a file, and is None for a link or a device."""
    link: str | None = None
    """A link leads to this path, which starts from the link's own folder."""


def is_archive(path: Path) -> bool:
    """Return whether the file's first bytes or its name are those of an archive."""
    start = _start_of(path)
    marks = (*_ZIP, *_COMPRESSIONS, *_UNREAD_FORMATS)
    is_marked = start.startswith(marks) or start[257:] == b"ustar"
    return is_marked or bool(ARCHIVE_SUFFIX.search(path.name))


@contextmanager
def _members_of(path: Path) -> Iterator[Iterator[Member]]:
    """Yield the members in order, without folders. Raise ArenaError if the archive is damaged."""
    start = _start_of(path)
    for mark, kind in _UNREAD_FORMATS.items():
        if start.startswith(mark):
            raise ArenaError(f"the arena does not read {kind} archives. {_PACK_AGAIN}")
    if path.stat().st_size > limits.MAX_ARCHIVE_BYTES:
        size = size_text(limits.MAX_ARCHIVE_BYTES)
        raise ArenaError(f"the archive is over {size}. Pack only what the bot needs.")
    opener = next((each for mark, each in _COMPRESSIONS.items() if start.startswith(mark)), None)
    try:
        with ExitStack() as stack:
            file = stack.enter_context(_SmallReads(opener(path) if opener else io.FileIO(path)))
            if start.startswith(_ZIP):
                yield _zip_members(stack.enter_context(zipfile.ZipFile(file)))
            else:
                tar = tarfile.TarFile(fileobj=file, encoding="utf-8", tarinfo=_SmallHeader)
                yield _tar_members(stack.enter_context(tar), file)
    except (*_DAMAGE, OSError, RuntimeError, OverflowError) as error:
        if isinstance(error, OSError) and error.filename is None and error.errno not in (None, 22):
            raise  # the disk's fault, not the archive's
        raise ArenaError(f"the archive is broken or cut short. {_PACK_AGAIN}") from None


class _SmallReads(io.BufferedReader):
    """This reader refuses huge reads, since zipfile loads an index of any claimed size."""

    def read(self, size: int | None = -1, /) -> bytes:
        _check_index(size or 0)
        return super().read(size)


class _SmallHeader(tarfile.TarInfo):
    """This header refuses to be huge, since tarfile loads an extended header of any size."""

    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        if self.type in _EXTENDED_HEADERS:
            _check_index(self.size)
        return super()._proc_member(archive)  # type: ignore[misc]


def _check_index(size: int) -> None:
    if size > _MAX_INDEX_BYTES:
        raise ArenaError("the archive's index is too large. Pack only what the bot needs.")


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(262)


def _zip_members(archive: zipfile.ZipFile) -> Iterator[Member]:
    for info in archive.infolist():
        written = _zip_name(info)
        name = limits.inside_name(written)
        if written.endswith(("/", "\\")):
            continue
        if info.flag_bits & 1:
            raise ArenaError("the archive is encrypted. Pack the bot again without a password.")
        # zipfile puts no bound on the memory that its other methods take.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ArenaError(f"the zip is compressed by a method other than Deflate. {_PACK_AGAIN}")
        kind = stat.S_IFMT(info.external_attr >> 16)
        if kind == stat.S_IFLNK:
            with archive.open(info) as link:
                yield Member(name, 0, None, link.read(_MAX_LINK_BYTES).decode(errors="replace"))
        elif kind in (stat.S_IFCHR, stat.S_IFBLK, stat.S_IFIFO, stat.S_IFSOCK):
            yield Member(name, 0, None)
        elif kind != stat.S_IFDIR:
            yield Member(name, info.file_size, partial(archive.open, info))


def _zip_name(info: zipfile.ZipInfo) -> str:
    if info.flag_bits & 0x800:
        return info.orig_filename
    raw, extra = info.orig_filename.encode("cp437"), info.extra
    # The field begins with its version and a checksum, which is stale if the file was renamed.
    start = struct.pack("<BL", 1, zlib.crc32(raw))
    at = 0
    while at + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, at)
        field, at = extra[at + 4 : at + 4 + size], at + 4 + size
        if kind == _UNICODE_PATH and field.startswith(start) and field != start:
            return field.removeprefix(start).decode()
    if raw.isascii():
        return info.orig_filename
    return decode(raw, "a file's name", candidates=_ZIP_NAME_ENCODINGS).text


def _tar_members(archive: tarfile.TarFile, file: IO[bytes]) -> Iterator[Member]:
    # A tarball has no index, and to pass a member is to unpack it. So sizes are added up on the
    # way, before it is known what .arenaignore lists or where the environments are.
    entries, listed, own = SizeCounter(), 0, 0
    for info in archive:
        entries.count_entry()
        name = limits.inside_name(decoded_name(info.name))
        if info.size < 0:
            raise tarfile.HeaderError
        listed += info.size
        own += 0 if is_junk(name) or "/site-packages/" in name else info.size
        if own > limits.MAX_UNPACKED_BYTES or listed > limits.MAX_LISTED_BYTES:
            size = size_text(limits.MAX_UNPACKED_BYTES)
            raise ArenaError(f"its files pass {size}, at {name}. Pack only what the bot needs.")
        if info.isreg():
            yield Member(name, info.size, partial(archive.extractfile, info))
        elif info.issym() or info.islnk():
            # A hard link names its target from the top of the archive.
            is_from_top = info.islnk() and not info.linkname.startswith("/")
            climb = "../" * name.count("/") if is_from_top else ""
            yield Member(name, 0, None, climb + decoded_name(info.linkname))
        elif not info.isdir():
            yield Member(name, 0, None)
    # tarfile takes a damaged header for the end, and stops short of the compression's checksum.
    if file.read(_MAX_PADDING_BYTES).strip(b"\0"):
        raise tarfile.ReadError


def unpack(path: Path, scratch: Path, counter: SizeCounter) -> dict[str, Path]:
    """Copy the archive's kept files into `scratch`, and return each copy by its name."""
    with _members_of(path) as members:
        tree = _Tree(members, scratch, counter)
        kept = dict(tree.files("", ""))
        wanted = set(kept.values())
        # In the archive's order, because a tarball can only go back by starting again.
        copies = {name: _copy(it, scratch) for name, it in tree.members.items() if name in wanted}
    return {name: copies[source] for name, source in kept.items()}


def _copy(member: Member, scratch: Path) -> Path:
    assert member.open is not None  # links are followed, and devices are refused
    with member.open() as original, NamedTemporaryFile(dir=scratch, delete=False) as copy:
        shutil.copyfileobj(original, copy)  # both formats stop at the size that was counted
    return Path(copy.name)


class _Tree:
    """A _Tree holds an archive's members as folders, and follows links among them in memory."""

    def __init__(self, members: Iterator[Member], scratch: Path, counter: SizeCounter) -> None:
        self.members: dict[str, Member] = {}
        self._folders: dict[str, set[str]] = defaultdict(set, {"": set()})
        self._scratch = scratch
        self._counter = counter
        self._ignore_rules = IgnoreRules()
        self._ignore_files = 0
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
                text = read_text(_copy(member, self._scratch), path)
                self._ignore_rules.add_patterns(prefix, text)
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

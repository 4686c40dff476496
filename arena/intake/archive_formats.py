"""Lists the members of a zip or a tarball, in one form for both."""

import bz2
import gzip
import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from arena.errors import ArenaError
from arena.intake import limits
from arena.intake.folders import decoded_name
from arena.intake.ignored_files import is_junk
from arena.user_files.text_file import decode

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
_EXTENDED_HEADERS = (b"L", b"K", b"x", b"X", b"g")  # GNU's long names, and pax
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, ValueError)
_MAX_INDEX_BYTES = 64 << 20
_MAX_LINK_BYTES = 4096
_MAX_PADDING_BYTES = 4 << 20


class Member(NamedTuple):
    """A Member describes one file, link or device in an archive."""

    name: str
    size: int
    open: Callable[[], IO[bytes] | None] | None
    """This opens a file, and is None for a link or a device."""
    link: str | None = None
    """A link leads to this path, which starts from the link's own folder."""


def is_archive(path: Path) -> bool:
    """Return whether the file's first bytes or its name are those of an archive."""
    start = _start_of(path)
    marks = (*_ZIP, *_COMPRESSIONS, *_UNREAD_FORMATS)
    return start.startswith(marks) or start[257:] == b"ustar" or _is_named_as_archive(path)


@contextmanager
def members_of(path: Path) -> Iterator[Iterator[Member]]:
    """Yield the members in order, without folders. Raise ArenaError if the archive is damaged."""
    start = _start_of(path)
    for mark, kind in _UNREAD_FORMATS.items():
        if start.startswith(mark):
            raise ArenaError(f"the arena does not read {kind} archives. {_PACK_AGAIN}")
    if path.stat().st_size > limits.MAX_ARCHIVE_BYTES:
        size = limits.gigabytes(limits.MAX_ARCHIVE_BYTES)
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


def _is_named_as_archive(path: Path) -> bool:
    return ARCHIVE_SUFFIX.search(path.name) is not None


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
    if info.flag_bits & 0x800 or info.orig_filename.isascii():
        return info.orig_filename
    raw = info.orig_filename.encode("cp437")
    return decode(raw, "a file's name", candidates=_ZIP_NAME_ENCODINGS).text


def _tar_members(archive: tarfile.TarFile, file: IO[bytes]) -> Iterator[Member]:
    # A tarball has no index, and to pass a member is to unpack it. So sizes are added up on the
    # way, before it is known what .arenaignore lists or where the environments are.
    entries, listed, own = limits.SizeCounter(), 0, 0
    for info in archive:
        entries.count_entry()
        name = limits.inside_name(decoded_name(info.name))
        if info.size < 0:
            raise tarfile.HeaderError
        listed += info.size
        own += 0 if is_junk(name) or "/site-packages/" in name else info.size
        if own > limits.MAX_UNPACKED_BYTES or listed > limits.MAX_LISTED_BYTES:
            size = limits.gigabytes(limits.MAX_UNPACKED_BYTES)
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

"""Packs a bot's stored files into a zip, for its owner and the organisers."""

import shutil
import stat
import time
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from arena.hosting.access import NotFoundError, Person
from arena.hosting.contestant.entries import require_owner, versions_of
from arena.store.files import files_in
from arena.store.home import Home, database_of, files_of


def write_source(
    home: Home, person: Person | None, bot: str, version: int, file: IO[bytes]
) -> None:
    require_owner(home, person, bot)
    with database_of(home).reading() as session:
        digests = {each.number: each.digest for each in versions_of(session, bot)}
    if version not in digests:
        raise NotFoundError(f"There is no version {version} of {bot:.80}.")
    with ZipFile(file, "w") as archive:
        add_source(home, archive, digests[version])


def add_source(home: Home, archive: ZipFile, digest: str, prefix: str = "") -> None:
    for name, path in files_in(files_of(home).folder(digest)).items():
        member = ZipInfo(prefix + name, time.localtime()[:6])
        member.file_size, member.compress_type = path.stat().st_size, ZIP_DEFLATED
        member.external_attr = (stat.S_IFREG | 0o755) << 16  # in the store it is read-only
        with path.open("rb") as stored, archive.open(member, "w") as packed:
            shutil.copyfileobj(stored, packed)

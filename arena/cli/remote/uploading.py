"""Packs a bot, sends it to the contest, and waits for its trial there."""

import hashlib
import shutil
import tempfile
import time
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import IO

from arena import contest
from arena.cli.remote.server import Server
from arena.cli.show.progress import waiting
from arena.cli.show.terminal import note
from arena.errors import ArenaError
from arena.intake import open_upload
from arena.text import printable, typed_path
from arena.units import size_text
from arena.v1 import contest_pb2 as pb

_POLL_SECONDS = 0.5
_WAITING = (pb.UPLOAD_STATE_QUEUED, pb.UPLOAD_STATE_RUNNING)


def submit(server: Server, path: str, name: str | None) -> contest.Submission:
    """Submit a bot, and return its version. Raise ArenaError if the contest refuses it."""
    latest = {bot.name: bot.version for bot in server.bots()}
    if not server.login.is_organiser:
        entry = server.entry()
        latest[entry.alias] = max(entry.versions, default=0)
        if name not in (None, entry.alias):
            note(f"--name is left aside: your entry goes by its alias, {entry.alias}.", "yellow")
    upload = hand_in(server, path, name, only_check=False)
    is_new = upload.version > latest.get(upload.bot, 0)
    repaired = upload.log.endswith("is now repaired.")
    return contest.Submission(
        name=upload.bot, version=upload.version, digest="", is_new=is_new, repaired=repaired
    )


def hand_in(server: Server, path: str, name: str | None, only_check: bool) -> pb.Upload:
    """Send a bot and return its upload. Raise ArenaError with its log if it is refused."""
    if not path:
        raise ArenaError("The path is empty. Name a bot's file or folder.")
    with tempfile.TemporaryFile() as archive:
        with open_upload(typed_path(path)) as bot:
            _pack(bot.files, archive)
        header = pb.UploadHeader(
            file_name=f"{bot.name}.zip",
            size=archive.tell(),
            only_check=only_check,
            staff_bot=printable(name or bot.name) if server.login.is_organiser else None,
        )
        archive.seek(0)
        sha256 = hashlib.file_digest(archive, "sha256").hexdigest()
        archive.seek(0)
        with waiting(f"Sending {size_text(header.size)}"):
            upload = server.send(header, archive)
    if upload.sha256 != sha256:
        raise ArenaError("The server received other bytes than were sent. Send it again.")
    note(f"Received at {upload.received.text}, with the SHA-256 hash {upload.sha256}.")
    upload = _judged(server, upload)
    if upload.state != pb.UPLOAD_STATE_ACCEPTED:
        raise ArenaError(upload.log)
    return upload


def _pack(files: Mapping[str, Path], archive: IO[bytes]) -> None:
    """Zip the files without dates, so that the same files have the same hash."""
    with zipfile.ZipFile(archive, "w") as packed:
        for name, file in files.items():
            member = zipfile.ZipInfo(name)
            member.compress_type, member.file_size = zipfile.ZIP_DEFLATED, file.stat().st_size
            with file.open("rb") as source, packed.open(member, "w") as target:
                shutil.copyfileobj(source, target)


def _judged(server: Server, upload: pb.Upload) -> pb.Upload:
    told = None
    while upload.state in _WAITING:
        state = "Building and trying it."
        if upload.state == pb.UPLOAD_STATE_QUEUED:
            state = f"In the queue, with {upload.ahead} ahead of it."
        if state != told:
            note(told := state)
        time.sleep(_POLL_SECONDS)
        try:
            upload = server.upload(upload.id)
        except ArenaError as error:
            error.add_note(f"The upload is safe. Its result will be at {server.login.url}/entry")
            raise
    return upload

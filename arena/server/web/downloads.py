"""Answers with a file to save."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import IO
from urllib.parse import quote

from fastapi.responses import Response, StreamingResponse

from arena.server.web.visit import Visit

_CSV = "text/csv;charset=utf-8"


def zip_download(visit: Visit, name: str, write: Callable[[IO[bytes]], object]) -> Response:
    """Answer with a zip. It is written whole first, so a refusal is a page and not half a file."""
    visit.count_costly()
    with ExitStack() as stack:
        file = stack.enter_context(tempfile.TemporaryFile())
        write(file)
        stack.pop_all()
    headers = attachment_headers(name) | {"content-length": str(file.tell())}
    return StreamingResponse(_read_and_close(file), headers=headers, media_type="application/zip")


def csv_download(name: str, text: str) -> Response:
    return Response(_for_excel(text), headers=attachment_headers(name), media_type=_CSV)


def csv_data_url(text: str) -> str:
    """Return a link that holds the CSV file itself, for what the server must not keep."""
    return f"data:{_CSV},{quote(_for_excel(text))}"


def _for_excel(text: str) -> bytes:
    """Encode the text with the byte order mark, without which Excel does not read UTF-8."""
    return text.encode("utf-8-sig")


def attachment_headers(name: str) -> dict[str, str]:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return {"content-disposition": disposition, "cache-control": "no-store"}


def _read_and_close(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(2**18):
            yield chunk

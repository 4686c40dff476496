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
    """It is written whole first, so that a refusal is a page and not half a file."""
    visit.count_costly()
    with ExitStack() as stack:
        file = stack.enter_context(tempfile.TemporaryFile())
        write(file)
        stack.pop_all()
    headers = saved_as(name) | {"content-length": str(file.tell())}
    return StreamingResponse(_drained(file), headers=headers, media_type="application/zip")


def csv_download(name: str, text: str) -> Response:
    return Response(_for_excel(text), headers=saved_as(name), media_type=_CSV)


def csv_address(text: str) -> str:
    """A link that holds the file itself, for what the server must not keep."""
    return f"data:{_CSV},{quote(_for_excel(text))}"


def _for_excel(text: str) -> bytes:
    """Without the mark it does not read UTF-8."""
    return text.encode("utf-8-sig")


def saved_as(name: str) -> dict[str, str]:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return {"content-disposition": disposition, "cache-control": "no-store"}


def _drained(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(2**18):
            yield chunk

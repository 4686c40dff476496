"""Answers with a file to save."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import IO
from urllib.parse import quote

from fastapi.responses import Response, StreamingResponse
from starlette.background import BackgroundTask

from arena.server.web.visit import Visit

_CSV = "text/csv;charset=utf-8"
_FOR_EXCEL = "utf-8-sig"  # without the byte order mark, Excel does not read UTF-8


def zip_download(visit: Visit, name: str, write: Callable[[IO[bytes]], object]) -> Response:
    """Answer with a zip. It is written whole first, so a refusal is a page and not half a file."""
    visit.count_costly()
    with ExitStack() as stack:
        file = stack.enter_context(tempfile.TemporaryFile())
        write(file)
        stack.pop_all()
    headers = attachment_headers(name) | {"content-length": str(file.tell())}
    file.seek(0)
    chunks, then = iter(partial(file.read, 2**18), b""), BackgroundTask(file.close)
    return StreamingResponse(chunks, headers=headers, media_type="application/zip", background=then)


def csv_download(name: str, text: str) -> Response:
    return Response(text.encode(_FOR_EXCEL), headers=attachment_headers(name), media_type=_CSV)


def csv_data_url(text: str) -> str:
    """Return a link that holds the CSV file itself, for what the server must not keep."""
    return f"data:{_CSV},{quote(text.encode(_FOR_EXCEL))}"


def attachment_headers(name: str) -> dict[str, str]:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return {"content-disposition": disposition, "cache-control": "no-store"}

"""Reads the cells of an Excel workbook as text."""

import io
import re
import zipfile
import zlib

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from arena.errors import ArenaError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""A file of Excel's, new or old, begins with one of these."""
_MAX_UNPACKED_BYTES = 32 << 20
# The reader allocates the whole rectangle round the filled cells, and aborts if it cannot.
_FAR_CELL = re.compile(rb'<c r="([A-Z]{3}\d+|[A-Z]+(?:[2-9]\d{4}|\d{6,}))"[^>]*(?<!/)>')
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError)


def read_sheets(data: bytes) -> dict[str, list[list[str]]]:
    """Return the rows, from cell A1 on, of each visible sheet that holds anything.

    Raise ArenaError if the bytes are not a sound .xlsx file of moderate size.
    """
    try:
        _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [it.name for it in book.sheets_metadata if it.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(it, load_merged_cells=False) for it in names)
        cells = {it.name: it.to_python(skip_empty_area=False) for it in sheets}
    except (*_DAMAGE, OSError):
        raise ArenaError(
            "That workbook is damaged, has a password or is not .xlsx. Save it as .xlsx or as CSV."
        ) from None
    return {it: [list(map(_as_typed, row)) for row in cells[it]] for it in names if cells[it]}


def _check_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise ArenaError("That workbook is too large. Copy the list into a new one.")
        for part in archive.infolist():
            if far := _FAR_CELL.search(archive.read(part)):
                raise ArenaError(f"The cell {far[1].decode()} is far outside the list. Clear it.")


def _as_typed(cell: object) -> str:
    # Excel keeps 15 digits of a number, so a longer one is not shown as if it were whole.
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)

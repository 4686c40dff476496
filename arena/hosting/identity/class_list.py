"""Reads a class list as spreadsheets save it. What could be read in two ways is refused."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from arena.errors import ArenaError
from arena.hosting.identity.columns import (
    ROUNDED,
    Column,
    column_headed,
    columns_headed,
    ids_among,
    is_no_student,
)
from arena.hosting.identity.people import MAX_PEOPLE, Invitee, login_key
from arena.hosting.identity.teams import NO_TEAM
from arena.user_files.text_file import COMMON_ENCODINGS, UNMARKED_UTF_16, decode
from arena.user_files.workbook import SIGNATURES, read_sheets

MAX_LIST_BYTES = 2**20
_TITLE_ROWS = 20
_ENCODINGS = (*COMMON_ENCODINGS, *UNMARKED_UTF_16, "cp1250")
# A lost letter, or the two bytes of a letter in UTF-8 as each of the code pages shows them.
_GARBLED = re.compile("\ufffd|[\xc3\xd0][\x80-\xbf]|[a-z][\u0102\u0413]")
_NO_TEAM = re.compile(
    r"[-\u2010-\u2015\u2212_./? ]+|#?n/?a|nan|none|null|no|no team|solo|tb[ad]|keine?s?|нет"
    "|default group|standardgruppe",
    re.I,
)
_EMAIL = re.compile(r"[^@\s,;<>\"]+@[^@\s,;<>\"]+")
# 1.2E+07, 1234.0 and 1,234 are what a spreadsheet makes of digits that it took for a number.
_NUMBER = re.compile(r"(?![\d.,']*[.,'][\d.,']*(?:E[+-]?\d+)?$)(?=.*\d)[\w./-]+", re.I)
_USE_HEADINGS = "Put headings above the columns: Email or Student number, Name, and Team if any."
_CHECK_NAMES = (
    "If names are garbled, give the list again as .xlsx, or name its encoding (--encoding, or"
    " Encoding on the site): cp1252 is Western, cp1250 Central European and cp1251 Cyrillic."
)


_LOGINS = {
    Column.LOGIN: (re.compile(r"[^\s,;]+"), "a login"),
    Column.EMAIL: (_EMAIL, "an email address"),
    Column.NUMBER: (_NUMBER, "a whole student number. Format that column as text"),
    Column.CANVAS: (_NUMBER, "a whole Canvas id. Format that column as text"),
    Column.GITHUB: (re.compile(r"[\w-]+"), "a GitHub username"),
}
"""Logins come from the first of these columns that the list has."""


class ClassList(NamedTuple):
    """A ClassList holds the people that a list names, and notes on how it was read."""

    invitees: list[Invitee]
    notes: list[str]


class _ListRow(NamedTuple):
    line: int
    cells: list[str]
    has_open_quote: bool
    """A quote that is not closed has taken the people below into one of its cells."""

    def cell(self, at: int | None) -> str:
        return self.cells[at] if at is not None and at < len(self.cells) else ""

    def under(self, columns: dict[Column, int]) -> dict[Column, str]:
        cells = {kind: self.cell(at) for kind, at in columns.items()}
        # Brightspace puts # before its ids.
        return cells | {kind: cells[kind].removeprefix("#") for kind in _LOGINS if kind in cells}

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def read_class_list(data: bytes, encoding: str | None = None) -> ClassList:
    """Return the people in an .xlsx workbook or in CSV. Raise ArenaError at what is doubtful.

    CSV is read in `encoding`, or else in the likeliest one, which the notes name.
    """
    if len(data) > MAX_LIST_BYTES:
        raise ArenaError(f"A class list may be up to {MAX_LIST_BYTES >> 20} MB.")
    is_workbook = data.startswith(SIGNATURES)
    rows, notes = _from_workbook(data) if is_workbook else _from_text(data, encoding)
    headings = _headings(rows)
    start = rows.index(headings) + 1 if headings else _after_titles(rows)
    body = [row for row in rows[start:] if not headings or row.cells != headings.cells]
    columns = _columns_under(headings, body) if headings else {}
    others = {row.line: row for row in body if is_no_student(row.under(columns))}
    body = [row for row in body if row.line not in others]
    if not 0 < len(body) <= MAX_PEOPLE:
        raise ArenaError(f"A list holds 1 to {MAX_PEOPLE:,} people, and this has {len(body):,}.")
    if Column.MOODLE in columns and not columns.keys() & _LOGINS:
        raise ArenaError(
            "This grading worksheet has no email addresses. If marking is anonymous, reveal the"
            " students' identities in Moodle, and download it again."
        )
    if not columns.keys() & _LOGINS:
        columns |= _columns_by_content(body, with_names=not headings)
    source = next(kind for kind in _LOGINS if kind in columns)

    invitees: dict[str, Invitee] = {}
    for row in body:
        if headings and any(row.cells[len(headings.cells) :]):
            raise ArenaError(
                f"Line {row.line} has more cells than there are headings. Give each column a"
                " heading, and put quotes round a name that holds a comma."
            )
        invitee = _invitee(row, columns, source)
        if invitees.setdefault(invitee.login, invitee) != invitee:
            raise ArenaError(f"Line {row.line} lists {invitee.login} again, differently. Keep one.")

    heading = headings.cell(columns[source]) if headings else ""
    notes += [f"The logins are from the column {heading or columns[source] + 1}."]
    titles = (row for row in rows[:start] if row is not headings)
    notes += [f"Line {it.line} is taken for a title: {' '.join(it.cells):.60}" for it in titles]
    for it in others.values():
        notes += [f"Line {it.line} is no student's: {' '.join(filter(None, it.cells)):.60}"]
    rounded = (row for row in body if any(map(ROUNDED.fullmatch, row.under(columns).values())))
    if lines := [row.line for row in rounded]:
        notes += [f"A number such as 1.2E+07 on line {lines[0]} has lost digits, and is not kept."]
    teams = {row.cell(columns.get(Column.TEAM)) for row in body}
    if words := sorted(it for it in teams if _NO_TEAM.fullmatch(it) and any(map(str.isalpha, it))):
        notes += [f"Taken to mean no team: {', '.join(words)}."]
    if headings:
        unused = [it for at, it in enumerate(headings.cells) if it and at not in columns.values()]
        notes += [f"Not used: {', '.join(unused):.200}."] if unused else []
    return ClassList(list(invitees.values()), notes)


def _from_workbook(data: bytes) -> tuple[list[_ListRow], list[str]]:
    """Return the rows of the sheet with the most known headings, the first among equals."""
    sheets = {
        name: [_ListRow(at, list(map(_cleaned, cells)), False) for at, cells in enumerate(rows, 1)]
        for name, rows in read_sheets(data).items()
    }
    name = max(sheets, key=lambda it: _merit(sheets[it])[0], default="")
    notes = [f"Only the sheet {_cleaned(name)} was read."] if len(sheets) > 1 else []
    return [row for row in sheets.get(name, []) if row.filled], notes


def _from_text(data: bytes, encoding: str | None) -> tuple[list[_ListRow], list[str]]:
    text, notice = decode(data, "The list", encoding, _ENCODINGS)
    if "\0" in text:
        raise ArenaError("That is neither text nor a workbook. Save the list as .xlsx or as CSV.")
    if _GARBLED.search(text):
        raise ArenaError("Some letters of the list are garbled. Save it again as CSV in UTF-8.")
    return _rows(text), [f"{notice} {_CHECK_NAMES}"] if notice else []


def _rows(text: str) -> list[_ListRow]:
    """Split the text at the delimiter that finds the most headings, or else the most logins."""
    try:
        rows = max((_split(text, delimiter) for delimiter in "\t;,|"), key=_merit)
    except csv.Error:
        raise ArenaError("The list has a quote that is not closed, or is not CSV.") from None
    return [row for row in rows if not re.fullmatch("sep=.?|```(csv)?", "".join(row.cells))]


def _merit(rows: list[_ListRow]) -> tuple[int, int]:
    """Return how many known headings the rows have, and how many cells look like logins."""
    headings = _headings(rows)
    cells = (cell for row in rows for cell in row.cells)
    logins = sum(bool(_EMAIL.fullmatch(cell)) or cell.isdecimal() for cell in cells)
    return _known(headings) if headings else 0, logins


def _split(text: str, delimiter: str) -> list[_ListRow]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    for cells in reader:
        has_open_quote = any(re.search(f"\n.*[@{delimiter}]", cell) for cell in cells)
        rows.append(_ListRow(line, list(map(_cleaned, cells)), has_open_quote))
        line = reader.line_num + 1
    return [row for row in rows if row.filled]


def _cleaned(cell: str) -> str:
    seen = "".join(
        it for it in cell if it.isspace() or unicodedata.category(it) not in ("Cc", "Cf")
    )
    text = unicodedata.normalize("NFC", " ".join(seen.split()))
    # The two ways in which spreadsheets keep leading zeros.
    kept = re.fullmatch(r'="(.*)"', text) or re.fullmatch(r"'(\d+)", text)
    return kept[1].replace('""', '"') if kept else text.removeprefix("mailto:")


def _known(row: _ListRow) -> int:
    return sum(column_headed(cell) is not None or cell == "Identifier" for cell in row.cells)


def _headings(rows: Sequence[_ListRow]) -> _ListRow | None:
    """Return the row with the most known headings above the first email address, if any."""
    above = []
    for row in rows[:_TITLE_ROWS]:
        if row.filled > 1 and any(_EMAIL.fullmatch(cell) for cell in row.cells):
            break
        above.append(row)
    best = max(above, key=_known, default=None)
    return best if best and _known(best) else None


def _after_titles(rows: Sequence[_ListRow]) -> int:
    def is_title(row: _ListRow) -> bool:
        text = "".join(row.cells)
        return row.filled == 1 and "@" not in text and not _NUMBER.fullmatch(text)

    return next((at for at, row in enumerate(rows) if not is_title(row)), 0)


def _columns_under(headings: _ListRow, body: Sequence[_ListRow]) -> dict[Column, int]:
    found: dict[Column, list[int]] = {}
    for at, kind in enumerate(columns_headed(headings.cells, [row.cells for row in body])):
        if kind:
            found.setdefault(kind, []).append(at)
    logins = [kind for kind in _LOGINS if kind in found]
    # Canvas leaves the columns of the SIS empty for a teacher who may not see them.
    while logins[1:] and not any(row.cell(at) for row in body for at in found[logins[0]]):
        del found[logins.pop(0)]
    for kind in logins[1:]:
        if found[kind][1:]:
            del found[kind]
    if (group := found.pop(Column.GROUP, None)) and Column.TEAM not in found:
        raise ArenaError(
            f"The column {headings.cell(group[0])} could hold teams or classes. Rename it Team if"
            " its members share one entry, and Class if they do not."
        )
    for kind, places in found.items():
        if len(places) > 1:
            rivals = " and ".join(map(headings.cell, places))
            raise ArenaError(f"The columns {rivals} could each hold the {kind}. Keep one.")
    return {kind: places[0] for kind, places in found.items()}


def _columns_by_content(body: Sequence[_ListRow], with_names: bool) -> dict[Column, int]:
    width = max(len(row.cells) for row in body)
    cells = {at: [row.cell(at) for row in body] for at in range(width)}
    emails = [at for at in cells if any(map(_EMAIL.fullmatch, cells[at]))]
    # Short numbers count rows or teams.
    numbers = [at for at in cells if all(re.fullmatch(r"\w{0,3}\d{4,}", it) for it in cells[at])]
    if len(emails or numbers) != 1:
        raise ArenaError(f"It is not clear which column holds the logins. {_USE_HEADINGS}")
    columns = {Column.EMAIL: emails[0]} if emails else {Column.NUMBER: numbers[0]}
    others = [at for at in cells if any(cells[at]) and at not in emails + numbers]
    if with_names and len(others) > 1:
        raise ArenaError(f"It is not clear which columns are names or teams. {_USE_HEADINGS}")
    return columns | ({Column.NAME: others[0]} if with_names and others else {})


def _invitee(row: _ListRow, columns: dict[Column, int], source: Column) -> Invitee:
    cells = row.under(columns)
    login, name, first, last, team = (
        cells.get(kind, "")
        for kind in (source, Column.NAME, Column.FIRST_NAME, Column.LAST_NAME, Column.TEAM)
    )
    form, wanted = _LOGINS[source]
    if row.has_open_quote:
        raise ArenaError(f"Line {row.line} has a quote that is not closed. Remove it.")
    if not login:
        raise ArenaError(f"Line {row.line} has no {source}. Fill it in, or remove the line.")
    if not form.fullmatch(login):
        raise ArenaError(f"Line {row.line}: {login!r:.80} is not {wanted}.")
    # Beside Vorname, Name is the last name. Beside Apellidos, Nombre is the first.
    parts = (first, last) if first and last else (first, name, last)
    return Invitee(
        login=login_key(login),
        name=" ".join(filter(None, parts)),
        team=NO_TEAM if team and _NO_TEAM.fullmatch(team) else team,
        ids=ids_among(cells),
    )

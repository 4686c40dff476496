"""Reads a class list as spreadsheets save it. What could be read in two ways is refused."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from arena.errors import ArenaError
from arena.hosting.identity.people import MAX_PEOPLE, Invitee, login_key
from arena.hosting.identity.teams import NO_TEAM
from arena.user_files.text_file import COMMON_ENCODINGS, UNMARKED_UTF_16, decode
from arena.user_files.workbook import SIGNATURES, read_sheets

MAX_LIST_BYTES = 2**20
_TITLE_ROWS = 20
_ENCODINGS = (*COMMON_ENCODINGS, *UNMARKED_UTF_16, "cp1250")
# A lost letter, or the two bytes of a letter in UTF-8 as each of the code pages shows them.
_GARBLED = re.compile("\ufffd|[\xc3\xd0][\x80-\xbf]|[a-z][\u0102\u0413]")
_NO_TEAM = re.compile(r"\W*|0|#?n/?a|nan|none|null|no|no team|solo|tb[ad]|keine?s?|нет", re.I)
_EMAIL = re.compile(r"[^@\s,;<>\"]+@[^@\s,;<>\"]+")
# 1.2E+07, 1234.0 and 1,234 are what a spreadsheet makes of digits that it took for a number.
_NUMBER = re.compile(r"(?![\d.,']*[.,'][\d.,']*(?:E[+-]?\d+)?$)(?=.*\d)[\w./-]+", re.I)
_USE_HEADINGS = "Put headings above the columns: Email or Student number, Name, and Team if any."
_CHECK_NAMES = (
    "If names are garbled, give the list again as .xlsx, or name its encoding (--encoding, or"
    " Encoding on the site): cp1252 is Western, cp1250 Central European and cp1251 Cyrillic."
)


class Column(StrEnum):
    """A Column names what one column of a class list holds."""

    LOGIN = "login"
    EMAIL = "email address"
    NUMBER = "student number"
    NAME = "name"
    FIRST_NAME = "first name"
    LAST_NAME = "last name"
    TEAM = "team"
    GROUP = "group"
    """It may mean a team, or a whole class."""


_LOGINS = {
    Column.LOGIN: (re.compile(r"[^\s,;]+"), "a login"),
    Column.EMAIL: (_EMAIL, "an email address"),
    Column.NUMBER: (_NUMBER, "a whole student number. Format that column as text"),
}
"""Logins come from the first of these columns that the list has."""
_HEADINGS = {
    Column.LOGIN: """login, login id, sis login id, user, username, netid, benutzername,
        anmeldename, identifiant, nom d'utilisateur, usuario, nombre de usuario, логин""",
    Column.EMAIL: """email, emails, mail, email address, student email, email adresse, mailadresse,
        courriel, adresse email, adresse mail, adresse de courriel, correo, correo electrónico,
        dirección de correo, почта, эл. почта, электронная почта, адрес электронной почты""",
    Column.NUMBER: """id, id number, student id, student number, student no, matriculation number,
        roll number, matrikelnummer, matrikelnr, matr. nr, matricule, numéro étudiant,
        numéro d'étudiant, n° étudiant, matrícula, número de estudiante, номер студента,
        номер зачётки, студенческий билет""",
    Column.NAME: """name, names, full name, student, student name, participant, vollständiger name,
        nom, nom complet, nombre, nombre completo, nome, фио, студент""",
    Column.FIRST_NAME: "first, first name, given name, forename, vorname, prénom, имя",
    Column.LAST_NAME: """last, last name, family name, surname, nachname, familienname,
        nom de famille, apellido, apellidos, cognome, фамилия""",
    Column.TEAM: "team, teams, team name, team no, team number, équipe, equipo, squadra, команда",
    Column.GROUP: "group, groups, group name, gruppe, gruppen, groupe, grupo, gruppo, группа",
}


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
    if not 0 < len(body) <= MAX_PEOPLE:
        raise ArenaError(f"A list holds 1 to {MAX_PEOPLE:,} people, and this has {len(body):,}.")
    columns = _columns_under(headings) if headings else {}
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
    seen = "".join(it for it in cell if it.isspace() or unicodedata.category(it)[0] != "C")
    text = unicodedata.normalize("NFC", " ".join(seen.split()))
    # The two ways in which spreadsheets keep leading zeros.
    kept = re.fullmatch(r'="(.*)"', text) or re.fullmatch(r"'(\d+)", text)
    return kept[1].replace('""', '"') if kept else text.removeprefix("mailto:")


def _known(row: _ListRow) -> int:
    return sum(_column_headed(cell) is not None for cell in row.cells)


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


def _columns_under(headings: _ListRow) -> dict[Column, int]:
    found: dict[Column, list[int]] = {}
    for at, heading in enumerate(headings.cells):
        if kind := _column_headed(heading):
            found.setdefault(kind, []).append(at)
    for kind in [kind for kind in _LOGINS if kind in found][1:]:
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
    login, name, first, last, team = (
        row.cell(columns.get(kind))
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
    )


def _column_headed(heading: str) -> Column | None:
    """Return the column that a heading means, whatever its case, accents or bracketed remark."""
    return _COLUMNS.get(_plain(heading.partition("(")[0][:100]))


def _plain(heading: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", heading.casefold())))


_COLUMNS = {_plain(each): kind for kind, names in _HEADINGS.items() for each in names.split(",")}

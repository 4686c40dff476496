"""Knows what the columns of a class list mean, also in the exports of course platforms."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from enum import StrEnum

ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")
"""A spreadsheet makes this of a long id that it took for a number."""
_PARTICIPANT = re.compile(r"[^\W\d][^\d@]{7,}?(\d+)")
_DATE = re.compile(r"\d{4}|\d:\d\d")
_STAFF = re.compile(r"instructor|teacher|ta|teaching assistant|reader|observer|designer", re.I)


class Column(StrEnum):
    """A Column names what one column of a class list holds."""

    LOGIN = "login"
    EMAIL = "email address"
    NUMBER = "student number"
    CANVAS = "Canvas id"
    GITHUB = "GitHub username"
    MOODLE = "Moodle participant"
    REPOSITORY = "repository"
    INTEGRATION = "integration id"
    SECTION = "section"
    NAME = "name"
    FIRST_NAME = "first name"
    LAST_NAME = "last name"
    TEAM = "team"
    GROUP = "group"
    """It may mean a team, or a whole class."""
    ROLE = "role"
    STATUS = "status"


_KEPT = (
    *(Column.LOGIN, Column.EMAIL, Column.NUMBER, Column.CANVAS),
    *(Column.GITHUB, Column.REPOSITORY, Column.INTEGRATION, Column.SECTION),
)
_HEADINGS = {
    Column.LOGIN: """login, login id, sis login id, user, username, netid, benutzername,
        anmeldename, identifiant, nom d'utilisateur, usuario, nombre de usuario, логин""",
    Column.EMAIL: """email, emails, mail, email address, student email, email adresse, mailadresse,
        courriel, adresse email, adresse mail, adresse de courriel, correo, correo electrónico,
        dirección de correo, почта, эл. почта, электронная почта, адрес электронной почты""",
    Column.NUMBER: """id, sid, sis user id, orgdefinedid, id nummer, numéro d'identification,
        número de id, id number, student id, student number, student no, matriculation number,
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
    Column.CANVAS: "canvas user id",
    Column.GITHUB: "github, github username",
    Column.REPOSITORY: "student repository name",
    Column.ROLE: "role",
}


def column_headed(heading: str) -> Column | None:
    """Return the column that a heading means, whatever its case, accents or bracketed remark."""
    is_assignment = re.search(r"\(\d+\)$", heading)  # as in Canvas's `Team (4411)`
    return None if is_assignment else _COLUMNS.get(_plain(heading.partition("(")[0][:100]))


def columns_headed(headings: Sequence[str], body: Sequence[Sequence[str]]) -> list[Column | None]:
    """Return what each column means. Where a platform is recognised, its use of a word counts."""
    plain = [_plain(heading[:100]) for heading in headings]
    cells = {
        word: [row[at] for row in body if any(row[at : at + 1])] for at, word in enumerate(plain)
    }
    own: dict[str, Column] = {}
    if {"sisuserid", "sisloginid"} & {*plain} or plain[:3] == ["student", "id", "section"]:
        own = {"id": Column.CANVAS, "section": Column.SECTION, "integrationid": Column.INTEGRATION}
    elif "canvasuserid" in plain:
        own = {"userid": Column.NUMBER, "sections": Column.SECTION, "groupname": Column.TEAM}
    elif "githubusername" in plain:
        # The teacher chose the identifiers, which may be logins or names.
        given = [*cells.get("identifier", []), *cells.get("rosteridentifier", [])]
        kind = Column.LOGIN if given and " " not in "".join(given) else Column.NAME
        own = {"identifier": kind, "rosteridentifier": kind, "groupname": Column.TEAM}
    elif participants := [word for word in plain if _lists_participants(word, cells[word])]:
        own = {word: Column.TEAM for word in plain if _COLUMNS.get(word) is Column.GROUP}
        own |= dict.fromkeys(("status", "statut", "estado", "статус"), Column.STATUS)
        own[participants[0]] = Column.MOODLE
    taken = {own[word] for word in plain if word in own}
    usual = (None if it in taken else it for it in map(column_headed, headings))
    return [own.get(word, kind) for word, kind in zip(plain, usual, strict=True)]


def _lists_participants(word: str, cells: Sequence[str]) -> bool:
    """Tell whether a column is that of Moodle's grading worksheet, with `Participant 27`."""
    is_headed = word in ("identifier", "id", "identifiant", "identificador", "идентификатор")
    are_numbered = all(_PARTICIPANT.fullmatch(it) and re.search("[ /]", it) for it in cells)
    return is_headed and bool(cells) and are_numbered


def is_no_student(cells: Mapping[Column, str]) -> bool:
    """Tell whether a row is a platform's own: of staff, of a test account or of maximum marks."""
    if Column.CANVAS in cells:
        names = (cells.get(it, "") for it in (Column.NAME, Column.LAST_NAME, Column.FIRST_NAME))
        is_test = _plain("".join(names)) in ("studenttest", "teststudent")
        ids = (Column.CANVAS, Column.LOGIN, Column.NUMBER, Column.EMAIL)
        return not any(map(cells.get, ids)) or (is_test and not cells.get(Column.NUMBER))
    is_preview = cells.get(Column.LOGIN, "").endswith("_previewuser")
    return is_preview or _STAFF.fullmatch(cells.get(Column.ROLE, "")) is not None


def ids_among(cells: Mapping[Column, str]) -> dict[str, str]:
    """Return the cells that match hand-ins to a person, or that a gradebook wants back.

    The keys are the columns' names in lower case, such as `canvas` and `number`. `listed_name` is
    the name as Canvas wrote it, and `moodle_late` repeats `moodle` if the hand-in was late.
    """
    ids = {kind.name.lower(): cells[kind] for kind in _KEPT if cells.get(kind)}
    ids |= {kind: ids[kind].removesuffix(".0") for kind in ("number", "canvas") if kind in ids}
    ids = {kind: text for kind, text in ids.items() if not ROUNDED.fullmatch(text)}
    if Column.CANVAS in cells and cells.get(Column.NAME):
        ids["listed_name"] = cells[Column.NAME]
    if participant := _PARTICIPANT.fullmatch(cells.get(Column.MOODLE, "")):
        ids["moodle"] = participant[1]
        if _says_late(cells.get(Column.STATUS, "")):
            ids["moodle_late"] = participant[1]
    return ids


def _says_late(status: str) -> bool:
    """Tell whether Moodle's status has a length of time, as `2 hours late` is in any language.

    Its only other numbers are the date of an extension, and how long a missing hand-in is overdue.
    """
    return any(re.search(r"\d", it) and not _DATE.search(it) for it in status.split(" - "))


def _plain(heading: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", heading.casefold())))


_COLUMNS = {_plain(each): kind for kind, names in _HEADINGS.items() for each in names.split(",")}

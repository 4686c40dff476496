"""Knows what the columns of a class list are called, in several languages."""

import unicodedata
from enum import StrEnum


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


def column_headed(heading: str) -> Column | None:
    """Return the column that a heading means, whatever its case, accents or bracketed remark."""
    return _COLUMNS.get(_plain(heading.partition("(")[0][:100]))


def _plain(heading: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", heading.casefold())))


_COLUMNS = {_plain(each): kind for kind, names in _HEADINGS.items() for each in names.split(",")}

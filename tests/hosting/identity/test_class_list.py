import pytest

from arena.errors import ArenaError
from arena.hosting.identity.class_list import read_class_list
from tests.user_files.workbooks import workbook

LIST = "Email,Name,Team\nstudent1@example.org,Stüdent One,Red\nstudent2@example.org,Student Two,\n"
READ = [("student1@example.org", "Stüdent One", "Red"), ("student2@example.org", "Student Two", "")]


def read(text, encoding="utf-8"):
    return [(it.login, it.name, it.team) for it in read_class_list(text.encode(encoding)).invitees]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t", ", "])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_encoding_delimiter_and_line_ending_reads_alike(encoding, delimiter, ending):
    assert read(LIST.replace(",", delimiter).replace("\n", ending), encoding) == READ


@pytest.mark.parametrize(
    "text",
    [
        f"Students,,\nAlgorithms; spring; 2027\n\n{LIST},,\n\n",
        f"sep=;\n{LIST.replace(',', ';')}",
        LIST + LIST,
        f"```csv\n{LIST}```\n",
        LIST.replace("student1", " STUDENT1").replace("Email", " E-Mail (school)"),
        LIST.replace("Email", "Contact"),
        "".join(f",{line},\n" for line in LIST.splitlines()),
    ],
)
def test_titles_empty_rows_repeats_and_other_spellings_change_nothing(text):
    assert read(text) == READ


@pytest.mark.parametrize(
    "headings",
    [
        "Student ID;Surname;First name",
        "Matrikel-Nr.;Name;Vorname",
        "N° étudiant;NOM;Prénom",
        "Matrícula;Apellidos;Nombre",
        "Логин;Фамилия;Имя",
    ],
)
def test_first_and_last_names_are_joined_and_zeros_kept(headings):
    assert read(f"{headings}\n00123;One;Student\n") == [("00123", "Student One", "")]


@pytest.mark.parametrize("cell", ["-", "n/a", "Solo"])
def test_a_word_for_no_team_asks_for_an_entry_of_ones_own(cell):
    assert read(LIST.replace("Two,", f"Two,{cell}"))[1][2] == "-"


def test_cyrillic_is_read_from_windows():
    assert read("Почта;ФИО\ns@example.org;Студент Один", "cp1251")[0][1] == "Студент Один"


@pytest.mark.parametrize("cell", ["00123", "'00123", '"=""00123"""'])
def test_a_list_needs_no_headings(cell):
    assert read(f'Spring class\n"One, Student";{cell}\n') == [("00123", "One, Student", "")]


def test_the_notes_say_what_was_used_and_what_was_not():
    listed = read_class_list(b"Spring\nID,Email,Grade\n1001,student1@example.org,A\n")
    assert listed.notes == [
        "The logins are from the column Email.",
        "Line 1 is taken for a title: Spring",
        "Not used: Grade.",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has 0"),
        ("Email,Name\n", "has 0"),
        ("PK\x03\x04", "workbook"),
        ("Email,E-mail\na@example.org,b@example.org", "Email and E-mail could each"),
        ("Email,Group\na@example.org,A", "Group could hold teams or classes"),
        ("a@example.org,Student,One", "which columns are names or teams"),
        ("Identifier,Status\nParticipant 27,New", "marking is anonymous"),
        ("Name\nStudent One", "which column holds the logins"),
        (LIST + ",Student Three,", "Line 4 has no email address"),
        (LIST + "Total: 2", "Line 4: 'Total: 2' is not an email"),
        (LIST + "student1@example.org,Other,", "Line 4 lists student1@example.org again"),
        (LIST + "c@example.org,Three, Student,Red", "Line 4 has more cells"),
        (LIST.replace("Stü", '"Stü'), "Line 2 has a quote"),
        (LIST.replace("ü", "Ã¼"), "garbled"),
        *((f"ID;Name\n{it};A", "Format that column as text") for it in ("1,2E+07", "1234.0")),
    ],
)
def test_what_is_doubtful_is_refused_with_its_cause(text, cause):
    with pytest.raises(ArenaError, match=cause):
        read(text)


@pytest.mark.parametrize("others", [0, 1, 30, 400])
@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1250", "Łukasz Wałęsa"),
        ("cp1250", "Jiří Dvořák"),
        ("cp1252", "Jürgen Weiß"),
        ("cp1252", "José García"),
        ("utf-8", "Łukasz Wałęsa"),
        ("utf-8", "Iñaki Muñoz"),
        ("utf-8", "Иван Ли"),
        ("utf-8", "Sena 👨🔬 ✅"),
        ("utf-8-sig", "李明"),
        ("utf-16", "Søren Kjær"),
    ],
)
def test_one_foreign_name_is_read_rightly(encoding, name, others):
    rows = [f"s{at}@example.org,Ann Lee" for at in range(others)]
    text = "\r\n".join(["Email,Name", *rows, f"last.one@mail.example.org,{name}", ""])
    assert read(text, encoding)[-1][1] == name


@pytest.mark.parametrize("people", [3, 30, 400])
def test_a_cyrillic_class_is_read_under_english_headings(people):
    rows = "".join(f"s{at}@example.org;Дмитрий Кузнецов\r\n" for at in range(people))
    assert read(f"Email;Name\r\n{rows}", "cp1251")[-1][1] == "Дмитрий Кузнецов"


def test_a_list_that_mixes_two_encodings_is_refused():
    with pytest.raises(ArenaError, match="garbled"):
        read_class_list(LIST.encode() + "c@example.org,Jörg,".encode("cp1252"))


def test_the_notes_name_a_guessed_encoding_which_can_be_overruled():
    data = "ID;Name\n1001;Iñaki Muñoz\n".encode("cp1252")
    assert read_class_list(data).notes[0].startswith("The list is not UTF-8. It was read as cp125")
    listed = read_class_list(data, "cp1252")
    assert (listed.invitees[0].name, len(listed.notes)) == ("Iñaki Muñoz", 1)


def test_a_workbook_is_read_from_the_sheet_with_headings():
    cells = {"B2": "Spring", "B3": "ID", "C3": "Name", "D3": "Team"}
    cells |= {"B4": 20271234, "C4": "Łukasz Wałęsa", "D4": 7, "B6": "007", "C6": " Iñaki\nMuñoz"}
    listed = read_class_list(
        workbook(Empty={}, Cover={"A1": "Read me"}, Class=cells, Marks={"A1": 1})
    )
    assert [(it.login, it.name, it.team) for it in listed.invitees] == [
        ("20271234", "Łukasz Wałęsa", "7"),
        ("007", "Iñaki Muñoz", ""),
    ]
    assert listed.notes[0] == "Only the sheet Class was read."
    assert listed.notes[2].startswith("Line 2 is taken for a title")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({}, "has 0"),
        ({"A1": "ID", "A3": 12345678901234567}, "Line 3: .* Format that column as text"),
        ({"A1": "ID", "A2": 1001, "XFD1048576": "x"}, "XFD1048576 is far outside"),
        ({"A1": "x" * 2**25}, "too large"),
    ],
)
def test_a_doubtful_workbook_is_refused_with_its_cause(cells, cause):
    with pytest.raises(ArenaError, match=cause):
        read_class_list(workbook(Class=cells))


@pytest.mark.parametrize(
    ("text", "login", "team", "ids"),
    [
        (
            "Student,ID,SIS User ID,SIS Login ID,Section,Team (4411)\n,,,,,Manual Posting\n"
            '    Points Possible,,,,,10.00\n"Li, Jo",12,009,jl1,CS 1,7\n'
            '"Student, Test",13,,ab3f,CS 1,',
            "jl1",
            "",
            {"canvas": "12", "number": "009", "section": "CS 1", "listed_name": "Li, Jo"},
        ),
        ('Student,ID,Section\nPoints Possible,,\n"Li, Jo",12,CS 1', "12", "", {"canvas": "12"}),
        (
            "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
            "Jo Li,12.0,009,jl1,CS 1,Red,55,",
            "jl1",
            "Red",
            {"canvas": "12", "number": "009"},
        ),
        (
            'Identifier,"Full name","Email address",Status,Group,Grade\n'
            '"Participant 27",Jo Li,jo@example.org,"Submitted for grading - 2 hours late",Red,',
            "jo@example.org",
            "Red",
            {"moodle": "27", "moodle_late": "27"},
        ),
        (
            "Vollständiger Name,ID,E-Mail-Adresse\nJo Li,Teilnehmer/in27,jo@example.org",
            "jo@example.org",
            "",
            {"moodle": "27"},
        ),
        (
            '"First name","Last name","ID number",Institution,"Email address","A (Real)"'
            "\nJo,Li,009,,jo@example.org,-",
            "jo@example.org",
            "",
            {"number": "009", "email": "jo@example.org"},
        ),
        (
            '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"A [Total Pts: 10 Score] |66"\n'
            "Li\tJo\tjl1\t009\t\nT_PreviewUser\tA\tat_previewuser\t\t",
            "jl1",
            "",
            {"number": "009"},
        ),
        (
            "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n#009,#jl1,Li,Jo,#",
            "jl1",
            "",
            {"number": "009", "login": "jl1"},
        ),
        (
            "Full Name,Email,SID,Role\nJo Li,jo@example.org,009,Student\nA T,at@example.org,,TA",
            "jo@example.org",
            "",
            {"number": "009"},
        ),
        (
            "identifier,github_username,github_id,name,group_name\njl1,Octo,1,Jo Li,Red",
            "jl1",
            "Red",
            {"github": "Octo"},
        ),
        (
            "identifier,github_username,github_id,name\nJo Li,Octo,1,",
            "octo",
            "",
            {"github": "Octo"},
        ),
    ],
)
def test_a_platform_s_export_gives_its_students_with_their_ids(text, login, team, ids):
    (one,) = read_class_list(text.encode()).invitees
    assert (one.login, one.team) == (login, team)
    assert one.name in ("Jo Li", "Li, Jo")
    assert ids.items() <= one.ids.items()


def test_no_team_vanishes_without_a_word():
    teams = ["0", "🔥", "++", "None"]
    rows = "".join(f"s{at}@example.org,{team}\n" for at, team in enumerate(teams))
    listed = read_class_list(f"Email,Team\n{rows}".encode())
    assert [it.team for it in listed.invitees[:3]] == teams[:3]
    assert "Taken to mean no team: None." in listed.notes


def test_an_id_that_a_spreadsheet_has_rounded_is_not_kept():
    listed = read_class_list(b"Email,ID\na@example.org,1.2E+07")
    assert listed.invitees[0].ids == {"email": "a@example.org"}
    assert "line 2 has lost digits" in listed.notes[1]


@pytest.mark.parametrize(
    ("status", "is_late"),
    [
        ("Zur Bewertung abgegeben - 2 Stunden 5 Minuten später - Bewertet", True),
        ("Enviado para calificar - 1 día después", True),
        ("Submitted for grading - 3 mins late - Extension granted until: 3 March 2027, 5:00", True),
        ("Submitted for grading - Extension granted until: Wednesday, 3 March 2027, 5:00", False),
        ("Submitted for grading - Graded", False),
    ],
)
def test_moodle_s_late_mark_is_read_in_any_language(status, is_late):
    text = f'Identifier,Email address,Status\nParticipant 27,jo@example.org,"{status}"'
    (invitee,) = read_class_list(text.encode()).invitees
    assert ("moodle_late" in invitee.ids) == is_late

import time

import pytest
from sqlmodel import select

from arena.errors import ArenaError
from arena.hosting.access import CONSOLE, NotFoundError, NotSignedInError
from arena.hosting.contestant import entries
from arena.hosting.identity import accounts, people, tokens
from arena.hosting.identity.people import Invitee
from arena.hosting.identity.tokens import Kind
from arena.hosting.organiser import log
from arena.store.home import database_of
from arena.store.hosting_tables import PersonRow
from tests.server.serving import PASSWORD, joined
from tests.user_files.workbooks import workbook


def invite(home, login, **details):
    return people.invite(home, CONSOLE, [Invitee(login=login, **details)])[0].token


def test_passwords_are_argon2_and_no_secret_is_stored_readable(home):
    secrets = [
        PASSWORD,
        people.first_invitation(home),
        people.set_open_invitation(home, CONSOLE, True),
        joined(home, "student1", "mine", hasher=accounts._HASHER).session,
        accounts.sign_in(home, "student1", PASSWORD, Kind.COMMAND_LINE),
    ]
    with database_of(home).reading() as session:
        none, hashed = session.exec(select(PersonRow.password_hash).order_by(PersonRow.id))
    assert none is None and hashed.startswith("$argon2id$")
    stored = b"".join(file.read_bytes() for file in home.path.glob("arena.db*"))
    assert b"student1" in stored
    assert [secret for secret in secrets if secret.encode() in stored] == []


def test_only_the_latest_first_link_works_and_none_is_made_once_it_is_used(home):
    old, new = people.first_invitation(home), people.first_invitation(home)
    with pytest.raises(NotFoundError):
        accounts.invitation(home, old)
    accounts.accept(home, new, PASSWORD)
    assert people.first_invitation(home) is None


def test_a_link_works_once_and_for_thirty_days(home, monkeypatch):
    used, late = invite(home, "student1"), invite(home, "student2")
    accounts.accept(home, used, PASSWORD, alias="mine")
    with pytest.raises(NotFoundError):
        accounts.accept(home, used, "another long password")
    anyones = people.set_open_invitation(home, CONSOLE, True)
    later = time.time() + 31 * 86400
    monkeypatch.setattr(tokens.time, "time", lambda: later)
    for token in (late, anyones):
        with pytest.raises(NotFoundError):
            accounts.accept(home, token, PASSWORD, alias="late", login="student3")
    assert not people.has_open_invitation(home, CONSOLE)


def test_revoking_shuts_out_until_a_reset_which_keeps_the_entry(home):
    member = joined(home, "student1", "mine")
    people.revoke(home, CONSOLE, "student1")
    assert accounts.person_with(home, member.session, Kind.SESSION) is None
    with pytest.raises(NotSignedInError):
        accounts.sign_in(home, "student1", PASSWORD)
    assert invite(home, "student1") is None
    session = accounts.accept(home, people.reset(home, CONSOLE, "student1"), "a newer password")
    assert accounts.person_with(home, session, Kind.SESSION) == member.person
    assert [act.what for act in log.acts(home, CONSOLE)[:3]] == [
        "reset the access of student1",
        "updated student1",
        "revoked the access of student1",
    ]


def test_a_corrected_list_corrects_names_and_teams(home):
    member = joined(home, "student1", "mine")
    token = invite(home, "student2", team="Red")
    invite(home, "student1", name="Student One", team="RED")
    assert not accounts.invitation(home, token).needs_alias
    entry = entries.own_entry(home, accounts.person_with(home, member.session, Kind.SESSION))
    assert (entry.alias, sorted(entry.members)) == ("mine", ["Student One", "student2"])


@pytest.mark.parametrize(
    ("invitee", "cause"),
    [
        (Invitee(login="student1", is_organiser=True), "already a contestant"),
        (Invitee(login="Console"), "is taken"),
        (Invitee(login="organiser"), "is taken"),
        (Invitee(login=" "), "A login is needed"),
        (Invitee(login="student3", name="x" * 201), "200 characters"),
    ],
)
def test_one_bad_invitee_stores_none(home, invitee, cause):
    invite(home, "student1")
    with pytest.raises(ArenaError, match=cause):
        people.invite(home, CONSOLE, [Invitee(login="student2"), invitee])
    assert [it.person.login for it in people.people(home, CONSOLE)] == ["student1"]


def test_a_locked_out_organiser_gets_back_in_from_the_home(home, cli):
    joined(home, "organiser")
    assert (
        "arena contest reset"
        in cli("contest", "invite", "organiser", "--organiser", exits=1).stderr
    )
    link = cli("contest", "reset", "organiser", "--url", "https://example.org/").stdout.strip()
    accounts.accept(home, link.removeprefix("https://example.org/join/"), "a newer password")
    assert accounts.sign_in(home, "organiser", "a newer password")


def test_the_command_invites_a_class(home, cli, tmp_path):
    (tmp_path / "class.csv").write_text("ID;Name\n007;Stüdent\n", encoding="cp1252")
    headings, row = cli("contest", "invite", "--list", "class.csv").stdout.splitlines()
    assert headings == "\ufefflogin,name,team,link"
    assert row.startswith('"=""007""",Stüdent,,http://127.0.0.1:8000/join/')
    assert accounts.invitation(home, row.rpartition("/")[2]).login == "007"
    cli("contest", "invite", exits=2)


def test_the_command_names_the_encoding_of_a_list_and_takes_another_or_a_workbook(cli, tmp_path):
    def invited(data, *flags):
        (tmp_path / "class").write_bytes(data)
        return cli("contest", "invite", "--list", "class", *flags)

    polish = invited("ID;Name\n1001;Łukasz Wałęsa\n".encode("cp1250"))
    assert "Łukasz Wałęsa" in polish.stdout and "read as cp1250" in polish.stderr
    spanish = invited("ID;Name\n1001;Iñaki Muñoz\n".encode("cp1252"), "--encoding", "cp1252")
    assert "Iñaki Muñoz" in spanish.stdout
    cells = {"A1": "ID", "B1": "Name", "A2": 1001, "B2": "Søren Kjær"}
    assert "Søren Kjær" in invited(workbook(Class=cells)).stdout

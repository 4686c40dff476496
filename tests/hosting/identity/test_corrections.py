"""Corrected class lists, logins and removals, and the way back from each."""

import random
import sys
from itertools import permutations

import pytest

from arena.errors import ArenaError
from arena.hosting.access import CONSOLE, ForbiddenError, NotFoundError
from arena.hosting.changes.questions import UnconfirmedError, Weight
from arena.hosting.contestant import entries, uploads
from arena.hosting.identity import accounts, people
from arena.hosting.identity.people import Invitee
from arena.hosting.identity.tokens import Kind
from arena.hosting.organiser import grading, log
from tests.postgresql import on_both_databases
from tests.server.browsing import stored_version
from tests.server.serving import PASSWORD, joined, yes


def apply(home, rows, consent=yes):
    """The rows are words like `ann:Red`."""
    parts = (row.split(":") for row in rows.split())
    return people.invite(home, CONSOLE, [Invitee(login=a, team=b) for a, b in parts], consent)


def seating(home):
    return {it.person.login: (it.team, it.alias) for it in people.people(home, CONSOLE)}


def effects(home, rows, weight):
    with pytest.raises(UnconfirmedError) as asked:
        apply(home, rows, lambda _: False)
    return sorted(it.words for it in asked.value.question.effects if it.weight == weight)


def undo_last(home):
    log.undo(home, CONSOLE, log.acts(home, CONSOLE)[0].number, yes)


@pytest.fixture
def members(home):
    """Red is ann and bob, who has not joined. Blue is cat. Dan is alone. Each entry has a bot."""
    made = {it: joined(home, it, f"{it}s") for it in ("ann", "cat", "dan")}
    apply(home, "ann:Red bob:Red cat:Blue")
    for login in made:
        stored_version(home, f"{login}s")
    return made


@pytest.mark.parametrize(
    ("rows", "changed"),
    [
        ("ann:Pink bob:Pink", {"ann": ("Pink", "anns"), "bob": ("Pink", "anns")}),
        (
            "ann:Blue bob:Blue cat:Red",
            {"ann": ("Blue", "anns"), "bob": ("Blue", "anns"), "cat": ("Red", "cats")},
        ),
        ("ann:- bob:Red cat:-", {"ann": (None, None), "cat": (None, "cats")}),
        ("dan:Red cat:Red", {"dan": ("Red", "anns"), "cat": ("Red", "anns")}),
        ("dan:New eve:New", {"dan": ("New", "dans"), "eve": ("New", "dans")}),
    ],
)
def test_a_list_does_the_same_in_any_order_and_is_undone(home, members, rows, changed):
    before = seating(home)
    for order in permutations(rows.split()):
        apply(home, " ".join(order))
        assert seating(home) == before | changed
        undo_last(home)
        assert seating(home) == before


def test_any_list_moves_no_source_unannounced_and_can_be_undone(home, members):
    rng, logins = random.Random(1), ["ann", "bob", "cat", "dan", "eve"]
    for _ in range(15):
        before = seating(home)
        wanted = {it: rng.choice(["Red", "Blue", "Green", "-"]) for it in rng.sample(logins, 3)}
        rows = " ".join(map(":".join, wanted.items()))
        warned = {words.split()[0] for words in effects(home, rows, Weight.GRAVE)}
        assert seating(home) == before
        apply(home, rows)
        after = seating(home)
        assert warned == {it for it in after if after[it][1] != before.get(it, (None, None))[1]}
        assert {it: team or "-" for it, (team, _) in after.items()} == {
            it: team or "-" for it, (team, _) in before.items()
        } | wanted
        if rng.random() < 0.5 and log.acts(home, CONSOLE)[0].can_be_undone:
            undo_last(home)
            assert seating(home) == before


def test_someone_put_in_the_wrong_team_gets_their_own_bot_back(home, members):
    def dan():
        return accounts.person_with(home, members["dan"].session, Kind.SESSION)

    assert effects(home, "dan:Red", Weight.GRAVE) == [
        "dan gets the source and the grade of the bot anns.",
        "dan loses the source and the grade of the bot dans.",
    ]
    apply(home, "dan:Red")
    entries.require_owner(home, dan(), "anns")
    apply(home, "dan:-")
    with pytest.raises(ForbiddenError):
        entries.require_owner(home, dan(), "anns")
    apply(home, "dan:New eve:New")
    apply(home, "dan:- eve:New")
    assert [seating(home)[it] for it in ("dan", "eve")] == [(None, "dans"), ("New", None)]


def test_someone_who_leaves_a_team_names_their_entry_before_uploading(home, members):
    apply(home, "ann:-")
    ann = accounts.person_with(home, members["ann"].session, Kind.SESSION)
    with pytest.raises(ForbiddenError, match="no alias yet"):
        uploads.receive(home, ann, "bot.py", [b"#"])
    entries.choose_alias(home, ann, "alone")
    assert seating(home)["ann"] == (None, "alone")


def test_an_empty_cell_keeps_the_team_and_says_so(home, members):
    (note,) = effects(home, "ann:Red bob: cat:Blue dan:", Weight.NOTABLE)
    assert note.startswith("bob stays in the team Red")


@on_both_databases
def test_an_act_is_not_undone_across_a_later_one_or_twice(home, members):
    apply(home, "dan:Red")
    first = log.acts(home, CONSOLE)[0].number
    apply(home, "dan:Blue")
    with pytest.raises(ArenaError, match="Undo that one first"):
        log.undo(home, CONSOLE, first, yes)
    undo_last(home)
    log.undo(home, CONSOLE, first, yes)
    with pytest.raises(ArenaError, match="undone already"):
        log.undo(home, CONSOLE, first, yes)
    undo_last(home)
    assert seating(home)["dan"] == ("Red", "anns")


@pytest.mark.parametrize("names", [",Ann Lee", ""])
def test_a_mistyped_login_is_pointed_out_and_corrected(home, cli, tmp_path, names):
    def invited(login):
        rows = f"Email,Name\n{login}{names}\nbob@example.org,Bob\n"
        (tmp_path / "class.csv").write_text(rows)
        return cli("contest", "invite", "--list", "class.csv")

    old = invited("ann@exmaple.org").stdout.splitlines()[1].rpartition("/")[2]
    assert "correct the login of ann@exmaple.org" in invited("ann@example.org").stderr
    link = cli("contest", "correct", "ann@exmaple.org", "ann@example.org").stdout.strip()
    assert list(seating(home)) == ["ann@example.org", "bob@example.org"]
    assert accounts.invitation(home, link.rpartition("/")[2]).login == "ann@example.org"
    with pytest.raises(NotFoundError):
        accounts.invitation(home, old)


def test_a_corrected_login_keeps_its_password_and_takes_nobody_elses_place(home, members):
    people.correct_login(home, CONSOLE, "dan", "Daniel")
    assert accounts.sign_in(home, "daniel", PASSWORD) and seating(home)["daniel"][1] == "dans"
    for taken in ("cat", "bob"):
        with pytest.raises(ArenaError, match="has joined or has work"):
            people.correct_login(home, CONSOLE, "daniel", taken, yes)


def test_someone_removed_is_shut_out_and_ungraded_until_invited_again(home, members, cli):
    assert "--yes" in cli("contest", "remove", "dan", exits=1).stderr
    cli("contest", "remove", "dan", "bob", "--yes")
    assert [it.login for it in grading.grades(home, CONSOLE).rows] == ["ann", "cat"]
    assert accounts.person_with(home, members["dan"].session, Kind.SESSION) is None
    cli("contest", "reset", "dan", exits=1)
    assert "dan loses the source" in cli("contest", "log").stdout
    cli("contest", "invite", "dan", "--yes")
    assert seating(home)["dan"] == (None, "dans")


def test_an_organiser_cannot_undo_their_own_invitation(home):
    organiser = joined(home, "staff").person
    with pytest.raises(ArenaError, match="your own access"):
        log.undo(home, organiser, log.acts(home, CONSOLE)[0].number, yes)


def test_the_command_shows_a_list_first_and_asks_whoever_is_there(home, members, cli, monkeypatch):
    def moved(*flags, exits):
        said = cli("contest", "invite", "dan", "--team", "Red", *flags, exits=exits).stderr
        assert "dan gets the source" in said
        return seating(home)["dan"][0] == "Red"

    assert not moved("--dry-run", "--yes", exits=0)
    assert not moved(exits=1)
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    monkeypatch.setattr(sys.stdin, "readline", iter(["\n", "y\n"]).__next__)
    assert not moved(exits=1)
    assert moved(exits=0)

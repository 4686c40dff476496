"""Hand-ins from course platforms reach the right people, and nobody else."""

import csv
import io

import pytest

from arena import contest
from arena.hosting.access import CONSOLE
from arena.hosting.identity import accounts, people
from arena.hosting.identity.class_list import read_class_list
from arena.hosting.organiser import grading, log, settling
from arena.store.home import files_of
from tests.in_process import in_process
from tests.intake.making import BOT, folder
from tests.postgresql import on_both_databases

pytestmark = in_process

CANVAS = 'Student,ID,SIS Login ID,Section\n"Li, Jo",1234,jo,A\n"Ray, Bo",1235,bo,A\n'


def yes(question):
    return True


def invite(home, text):
    return people.invite(home, CONSOLE, read_class_list(text.encode()).invitees, yes)


@pytest.fixture
def hand_in(home, tmp_path):
    """Submits a download of bots that each end in a comment, and says what each became."""

    def submit(download, comments):
        files = {name: BOT + f"# {comment}".encode() for name, comment in comments.items()}
        paths = contest.hand_ins(folder(tmp_path / download, files))
        return [f"{it.name}@{it.version}" for it in contest.submit_all(home, paths)]

    return submit


def moodle(name, number):
    return f"{name}_{number}_assignsubmission_file/bot.py"


def graded(home):
    """Return for each login the comment in the bot that would be graded, or else the status."""

    def comment(version):
        return (files_of(home).folder(version.digest) / "bot.py").read_text().rpartition("# ")[2]

    rows = grading.grades(home, CONSOLE).rows
    return {it.login: comment(it.version) if it.version else it.status for it in rows}


def playing(home):
    return [bot.name for bot in contest.bots(home) if not bot.withdrawn]


def test_a_bot_goes_by_its_sender_s_id_and_not_by_the_name(home, hand_in, tmp_path):
    assert hand_in("1", {moodle("Sam Li", 27): "a"}) == ["Sam-Li@1"]
    later = {moodle("Sam Li", 41): "b", moodle("Zed Ray", 27): "c"}
    assert hand_in("2", later) == ["Sam-Li-41@1", "Sam-Li@2"]
    alone = folder(tmp_path / "3", {moodle("Sam Li", 52): BOT}) / moodle("Sam Li", 52)
    assert contest.submit(home, alone.parent).name == "Sam-Li-52"
    anonymous = {"anon_aBcde_567890_bot.py": "d", "anon_abcde_567891_bot.py": "e"}
    assert hand_in("4", anonymous) == ["anon-aBcde@1", "anon-abcde-2@1"]


def test_a_bot_that_was_stored_without_an_id_keeps_its_owner(home, hand_in, tmp_path):
    for name in ("Sam-Li", "Bo-Ray"):
        contest.submit(home, folder(tmp_path / name, {"bot.py": BOT + b"# old"}))
    files = {moodle("Bo Ray", 3): "new", moodle("Sam Li", 27): "other", moodle("Sam Li", 41): "old"}
    assert hand_in("in", files) == ["Bo-Ray@2", "Sam-Li-27@1", "Sam-Li@1"]


def test_the_grades_say_what_came_for_each_and_the_logs_why_it_was_refused(cli, home, tmp_path):
    invite(home, CANVAS + '"Fox, Cy",1236,cy,A\n"Poe, Di",1237,di,A\n"Orr, Ed",1238,ed,A\n')
    files = {
        "lijo_LATE_1234_567890_bot.py": BOT,
        "raybo_1235_567891_bot.py": b"def play(view): 1 / 0",
        "foxcy_1236_567892_mine.py": BOT,
        "poedi_9999_567893_bot.py": BOT + b"# a second account",
    }
    folder(tmp_path / "in", files)
    for _ in range(2):
        said = cli("submit", "--all", "in", exits=1)
    assert "late; identical to foxcy" in said.stdout
    assert len(settling.hand_ins(home, CONSOLE)) == 4
    done = cli("contest", "grades")
    columns = ("status", "late", "identical_to", "last_refused")
    assert [tuple(map(it.get, columns)) for it in csv.DictReader(io.StringIO(done.stdout))] == [
        ("handed in, not ranked", "late", "foxcy", ""),
        ("nothing accepted", "", "", "crash: ZeroDivisionError: division by zero"),
        ("handed in, not ranked", "", "lijo", ""),
        ("hand-in not settled", "", "", ""),
        ("nothing handed in", "", "", ""),
    ]
    assert "arena contest assign canvas:9999 LOGIN" in done.stderr
    assert "di has this name" in cli("contest", "hand-ins", "--open").stdout
    cli("contest", "assign", "canvas:9999", "di")
    assert graded(home)["di"] == "a second account"
    for name in ("raybo", "raybo_1235_567891_bot.py"):
        assert 'bot.py", line 1, in play' in cli("logs", name).stdout


def test_a_name_is_enough_only_where_it_cannot_be_another_s(home, hand_in):
    invite(home, "Username,Name,Email\njo,Jo Li,j@a.org\ns1,Sam Ray,s@a.org\ns2,Sam Ray,t@a.org")
    hand_in("1", {moodle("Li Jo", 1): "jo 1", moodle("Sam Ray", 2): "sam"})
    hand_in("2", {moodle("Li Jo", 11): "jo 2"})
    assert graded(home) == {"jo": "jo 1", "s1": grading.UNSETTLED, "s2": grading.UNSETTLED}
    settling.assign_by_name(home, CONSOLE)
    invite(
        home, "Identifier,Full name,Email address,Status\nParticipant 2,Sam Ray,t@a.org,1 day late"
    )
    assert graded(home) == {"jo": "jo 2", "s1": grading.NOTHING, "s2": "sam"}
    assert [it.hand_in.late for it in settling.hand_ins(home, CONSOLE)] == [False, True, False]
    assert playing(home) == ["Li-Jo", "Sam-Ray"]


def test_a_group_s_hand_in_goes_to_its_team_and_not_to_whoever_has_its_number(home, hand_in):
    rows = ["Participant 5,Jo Li,j@a.org,Blue", "Participant 6,Bo Ray,b@a.org,Red"]
    rows += ["Participant 7,Cy Fox,c@a.org,Red", "Participant 8,Di Poe,d@a.org,"]
    invite(home, "\n".join(["Identifier,Full name,Email address,Group", *rows]))
    hand_in("1", {moodle("Participant", 5): "jo"})
    hand_in("2", {moodle("Red", 5): "red", moodle("Green", 8): "green"})
    assert list(graded(home).values()) == ["jo", "red", "red", grading.NOTHING]


def test_other_platforms_and_plain_files_are_matched_by_their_ids(home, hand_in, tmp_path):
    rows = (
        f"{it},{it}@a.org,00{at},{it}-hub" for at, it in enumerate(["bb", "gh", "gs", "x", "y"])
    )
    invite(home, "\n".join(["Username,Email,Student ID,GitHub", *rows]))
    index = "submission_1:\n  :submitters:\n  - :email: gs@a.org\n"
    index += "submission_2:\n  :submitters:\n  - :email: x@a.org\n  - :email: y@a.org\n"
    folder(tmp_path / "scope", {"submission_metadata.yml": index.encode()})
    hand_in("scope", {"submission_1/bot.py": "gs", "submission_2/bot.py": "no team"})
    hand_in("hw-submissions", {"hw-gh-hub/bot.py": "gh"})
    hand_in("in", {"HW_bb_attempt_2027-01-31-23-59-00_bot.py": "bb", "003.py": "x"})
    assert graded(home) == {"bb": "bb", "gh": "gh", "gs": "gs", "x": "x", "y": grading.NOTHING}


@on_both_databases
@pytest.mark.parametrize("has_played", [False, True])
def test_a_wrong_assignment_is_undone_and_leaves_no_source_or_result(home, hand_in, has_played):
    hand_in("1", {"lijo_1234_567890_bot.py": "jo"})
    hand_in("2", {"other_9999_567891_bot.py": "bo"})
    jo, _ = invite(home, CANVAS)
    accounts.accept(home, jo.token, "a long password")
    settling.assign(home, CONSOLE, "canvas:9999", "jo")
    assert (graded(home)["jo"], playing(home)) == ("bo", ["lijo"])
    if has_played:
        settings = contest.Settings(series=2)
        contest.run_tournament(home, ["lijo", "lowest"], settings=settings)
    log.undo(home, CONSOLE, log.acts(home, CONSOLE)[0].number, yes)
    settling.assign(home, CONSOLE, "canvas:9999", "bo")
    assert graded(home) == {"jo": "jo", "bo": "bo"}
    row = grading.grades(home, CONSOLE).rows[0]
    assert (row.shares, row.version.number) == ({}, 1)
    assert len(playing(home)) == 2
    assert hand_in("3", {"lijo_1234_567892_bot.py": "jo 2"}) == [f"{row.alias}@2"]


def test_a_corrected_list_asks_before_it_swaps_the_credit(home, hand_in):
    invite(home, "Student,ID,SIS Login ID\nSam Li,1234,a\nSam Li,1235,b")
    hand_in("1", {"lisam_1234_567890_bot.py": "one", "lisam_1235_567891_bot.py": "two"})
    swapped = "Student,ID,SIS Login ID\nSam Li,1235,a\nSam Li,1234,b"
    with pytest.raises(contest.ArenaError, match="a loses the credit"):
        people.invite(home, CONSOLE, read_class_list(swapped.encode()).invitees)
    assert graded(home) == {"a": "one", "b": "two"}
    invite(home, swapped)
    assert graded(home) == {"a": "two", "b": "one"}
    settling.assign(home, CONSOLE, "canvas:1235", None, yes)
    assert graded(home) == {"a": grading.NOTHING, "b": "one"}
    assert not any(it.is_open for it in settling.hand_ins(home, CONSOLE))

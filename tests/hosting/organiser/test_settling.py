"""Hand-ins from course platforms reach the right people, and nobody else."""

import csv
import io

import pytest

from arena import contest
from arena.contest.roster import submitted
from arena.hosting.access import CONSOLE
from arena.hosting.identity import accounts, people
from arena.hosting.identity.class_list import read_class_list
from arena.hosting.organiser import grading, log, organising, settling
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


def undo_last(home):
    log.undo(home, CONSOLE, log.acts(home, CONSOLE)[0].number, yes)


def results(home):
    rows = grading.grades(home, CONSOLE).rows
    return [(it.login, it.alias, it.status, it.version, it.shares) for it in rows]


@pytest.mark.parametrize("have_joined", [False, True])
def test_undoing_a_mistake_after_the_final_gives_each_their_result_back(home, hand_in, have_joined):
    for it in invite(home, CANVAS) * have_joined:
        accounts.accept(home, it.token, "a long password", alias=f"{it.login}-bot")
    hand_in("1", {"lijo_1234_567890_bot.py": "jo", "raybo_1235_567891_bot.py": "bo"})
    contest.run_tournament(home, playing(home), name="end", settings=contest.Settings(series=2))
    organising.choose_final(home, CONSOLE, "end", yes)
    right, bots = results(home), playing(home)
    assert [it[2] for it in right] == [grading.HANDED_IN] * 2
    for mistake in (
        lambda: settling.assign(home, CONSOLE, "canvas:1235", "jo", yes),
        lambda: settling.assign(home, CONSOLE, "canvas:1235", None, yes),
        lambda: invite(home, "Login,Team\njo,Red\nbo,Red"),
        lambda: invite(home, "Student,ID,SIS Login ID\nJo Li,1235,jo\nBo Ray,1234,bo"),
        lambda: people.remove(home, CONSOLE, ["bo"], yes),
    ):
        mistake()
        assert results(home) != right
        undo_last(home)
        assert (results(home), playing(home)) == (right, bots)


def test_an_assignment_says_that_the_hand_in_s_results_stay_behind(home, hand_in):
    jo, _ = invite(home, CANVAS)
    accounts.accept(home, jo.token, "a long password", alias="shark")
    hand_in("1", {"other_9999_567891_bot.py": "jo"})
    contest.run_tournament(home, ["other", "lowest"], settings=contest.Settings(series=2))
    settling.assign(home, CONSOLE, "canvas:9999", "jo")
    assert "other is withdrawn, and its results" in " ".join(log.acts(home, CONSOLE)[0].effects)


def test_undoing_a_setting_aside_covers_the_hand_ins_that_came_since(home, hand_in):
    invite(home, CANVAS)
    hand_in("1", {"lijo_1234_567890_bot.py": "first"})
    settling.assign(home, CONSOLE, "canvas:1234", None, yes)
    hand_in("2", {"lijo_1234_567891_bot.py": "second"})
    assert graded(home)["jo"] == grading.NOTHING
    undo_last(home)
    assert (graded(home)["jo"], playing(home)) == ("second", ["lijo"])


def test_a_canvas_group_keeps_its_work_when_the_member_who_sent_it_leaves(home, hand_in):
    listed = (
        "Student,ID,SIS Login ID,Team\nJo Li,1234,jo,Red\nBo Ray,1235,bo,{}\nCy Fox,1236,cy,Blue"
    )
    hand_in("1", {"red_1235_567890_bot.py": "red"})
    invite(home, listed.format("Red"))
    invite(home, listed.format("Blue"))
    assert graded(home) == {"jo": "red", "bo": grading.NOTHING, "cy": grading.NOTHING}
    hand_in("2", {"blue_1235_567891_bot.py": "blue"})
    assert graded(home) == {"jo": "red", "bo": "blue", "cy": "blue"}
    invite(home, "Login,Team\nbo,Navy\ncy,Navy")
    assert graded(home) == {"jo": "red", "bo": "blue", "cy": "blue"}


def test_a_match_by_name_is_warned_of_until_accepted_and_takes_in_no_namesake(cli, home, hand_in):
    invite(home, "Username,Name\njo,Jo Li\nbo,Bo Ray")
    sent = "{}-900 - {} - Sep 24, 2024 926 PM/bot.py".format
    hand_in("1", {sent(11, "Jo Li"): "jo", sent(12, "Bo Ray"): "bo"})
    hand_in("2", {sent(13, "Li Jo"): "another", sent(14, "Bo Ray"): "another"})
    assert graded(home) == {"jo": "jo", "bo": "bo"}
    assert "2 senders by name alone" in cli("contest", "grades").stderr
    for number in (13, 14):
        cli("contest", "assign", "--by-name", exits=1)
        cli("contest", "assign", f"brightspace:{number}", "--nobody")
        if number == 13:
            cli("contest", "assign", "--by-name")
    cli("contest", "assign", "--by-name")
    assert graded(home) == {"jo": "jo", "bo": "bo"}
    assert not cli("contest", "grades").stderr


def test_a_namesake_who_took_over_a_bot_without_an_id_is_shown_and_parted(home, hand_in, tmp_path):
    contest.submit(home, folder(tmp_path / "Sam-Li", {"bot.py": BOT + b"# old"}))
    invite(home, "Identifier,Full name,Email address\nParticipant 41,Sam Li,new@a.org")
    assert hand_in("new", {moodle("Sam Li", 41): "new"}) == ["Sam-Li@2"]
    assert [it.took_over for it in settling.hand_ins(home, CONSOLE)] == [True]
    hand_in("old", {moodle("Sam Li", 27): "old"})
    invite(home, "Identifier,Full name,Email address\nParticipant 27,Sam Li,old@a.org")
    assert graded(home) == {"new@a.org": "new", "old@a.org": "old"}
    assert not any(it.took_over for it in settling.hand_ins(home, CONSOLE))
    assert [it.version.number for it in grading.grades(home, CONSOLE).rows] == [2, 1]
    assert len(submitted.digests(home, "Sam-Li")) == 1


def test_two_listed_namesakes_take_over_no_bot_and_a_file_no_staff_bot(home, hand_in, tmp_path):
    for name in ("Sam-Li", "base"):
        contest.submit(home, folder(tmp_path / name, {"bot.py": BOT + b"# old"}))
    organising.set_staff(home, CONSOLE, "base", True)
    invite(home, "Username,Name\na,Sam Li\nb,Sam Li\nbase,Al Base")
    assert hand_in("in", {moodle("Sam Li", 41): "a", "base.py": "b"}) == ["base-2@1", "Sam-Li-41@1"]


def test_a_namesake_does_not_inherit_a_bot_whose_hand_ins_went_to_a_team(home, hand_in):
    invite(home, CANVAS)
    hand_in("1", {"lijo_1234_567890_bot.py": "jo", "raybo_1235_567891_bot.py": "bo"})
    invite(home, "Login,Team\njo,Red\nbo,Red")
    assert hand_in("2", {"raybo_9999_567892_bot.py": "another"}) == ["raybo-9999@1"]


def test_an_earlier_download_that_is_read_again_is_said_to_replace_the_later(cli, home, hand_in):
    hand_in("week-1", {"lijo_1234_567890_bot.py": "first"})
    hand_in("week-2", {"lijo_1234_567891_bot.py": "second"})
    assert "in place of the later hand-in from week-2" in cli("submit", "--all", "week-1").stdout
    assert "in place of" not in cli("submit", "--all", "week-2").stdout


def test_commands_that_can_change_a_grade_are_logged(cli, home, hand_in, tmp_path):
    hand_in("1", {"lijo_1234_567890_bot.py": "jo", "raybo_1235_567891_bot.py": "bo"})
    cli("withdraw", "lijo")
    assert not log.acts(home, CONSOLE)
    invite(home, CANVAS)
    cli("restore", "lijo")
    contest.run_tournament(home, playing(home), name="end", settings=contest.Settings(series=2))
    organising.choose_final(home, CONSOLE, "end", yes)
    cli("submit", folder(tmp_path / "lijo", {"bot.py": BOT}))
    assert "one place" in cli("tournament", "extend", "end", "lijo", exits=1).stderr
    cli("tournament", "extend", "end", "--series", "2")
    cli("withdraw", "raybo")
    assert [it.what for it in log.acts(home, CONSOLE) if not it.can_be_undone] == [
        "withdrew raybo",
        "extended the final end",
        "submitted lijo@2",
        "restored lijo",
    ]

"""Each student gets the points of the hand-in that counts, or none while that is not known."""

from arena import contest
from arena.hosting.access import CONSOLE
from arena.hosting.course import gradebooks
from arena.hosting.organiser import settling
from tests.hosting.course.making import AL, BO, BROKEN, JO, LOSES, ONE, TWO, WINS
from tests.in_process import in_process
from tests.intake.making import folder
from tests.postgresql import on_both_databases
from tests.server.serving import yes

pytestmark = in_process


@on_both_databases
def test_a_missing_or_refused_hand_in_gets_what_the_teacher_chose(course):
    course.invite()
    course.set(ONE, TWO)
    course.hand_in("1", {JO: WINS, BO: WINS})
    course.hand_in("2", {BO: BROKEN, AL: LOSES})
    zero = {"jo": (0, "nothing handed in"), "bo": (0, "refused"), "al": (0, "on time")}
    assert course.grades("two") == zero
    course.set('missing = "earlier"', ONE, TWO)
    assert course.grades("two") == zero | {
        "jo": (10, "nothing handed in; an earlier bot played"),
        "bo": (10, "refused; an earlier bot played"),
    }
    assert course.grades("one")["al"] == (0, "nothing handed in")


def test_the_late_mark_counts_unless_an_extension_lifts_it(course):
    course.invite()
    course.hand_in("1", {AL: LOSES})
    course.hand_in("1", {it.replace("_", "_LATE_", 1).replace("_9", "_8"): WINS for it in (JO, BO)})
    course.set(ONE + 'extensions = { BO = "2020-03-04 12:00" }')
    assert course.grades() == {
        "jo": (0, "late, not counted"),
        "bo": (10, "on time by extension"),
        "al": (0, "on time"),
    }
    course.set("late_penalty = 25", ONE + "extensions = { al = 2199-01-01T00:00:00 }")
    assert course.grades()["jo"] == (7.5, "late, less 25%")
    assert course.grades()["al"] == (None, "not due yet")


def test_a_platform_s_time_is_held_against_the_deadline_in_the_contest_s_zone(course):
    course.invite()
    sent = {"jo": "11-59-00", "bo": "12-00-01"}
    files = {f"One_{who}_attempt_2020-03-01-{at}_bot.py": WINS for who, at in sent.items()}
    course.hand_in("1", files | {"One_jo_attempt_2020-03-02-09-00-00_bot.py": LOSES})
    course.set('time_zone = "Asia/Tokyo"', "late_penalty = 50", ONE)
    grades = course.grades()
    assert (grades["jo"], grades["bo"]) == ((10, "on time"), (5, "late, less 50%"))


def test_nobody_gets_0_while_their_work_may_be_unread_or_unmatched(course):
    course.invite()
    course.set(ONE)
    unsettled = (None, "hand-in not settled")
    assert set(course.grades().values()) == {unsettled}
    course.hand_in("1", {JO: WINS})
    folder(course.path / "1", {"stranger_77_900004_bot.py": WINS.encode()})
    assert "has not been read" in course.assess().held_because
    course.hand_in("1", {})
    assert course.grades() == {"jo": (10, "on time"), "bo": unsettled, "al": unsettled}
    for write in (gradebooks.for_canvas, gradebooks.for_moodle):
        assert "bo" not in write(course.assess()).csv
    settling.assign(course.home, CONSOLE, "canvas:77", "bo", yes)
    assert course.grades()["bo"] == (10, "on time")
    settling.assign(course.home, CONSOLE, "canvas:77", "al", yes)
    assert [it.points for it in course.assess().results] == [10, 0, 10]
    assert len(contest.tournaments(course.home)) == 1


def test_nobody_gets_0_while_a_hand_in_may_be_their_group_s(course):
    course.invite()
    course.set(ONE)
    course.hand_in("1", {"redteam_1234_900001_bot.py": WINS})
    assert [it.points for it in course.assess().results] == [10, None, None]
    course.invite("Login,Team\njo,Red Team\nbo,Red Team\n")
    assert [it.points for it in course.assess().results] == [10, 10, 0]


def test_nobody_gets_0_while_their_earlier_bot_may_be_unmatched(course):
    course.invite()
    course.set('missing = "earlier"', ONE, TWO)
    course.hand_in("1", {"stranger_77_900004_bot.py": WINS})
    course.hand_in("2", {JO: BROKEN})
    assert course.results("two")["bo"].status == "hand-in not settled"
    settling.assign(course.home, CONSOLE, "canvas:77", None, yes)
    assert course.results("two")["bo"].points == 0

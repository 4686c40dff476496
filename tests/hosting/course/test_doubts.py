"""A hand-in that may be the wrong one, or late, is flagged for the teacher."""

import time
from datetime import UTC, datetime

from arena.hosting.access import CONSOLE
from arena.hosting.organiser import settling
from tests.hosting.course.making import BO, BROKEN, JO, LOSES, ONE, TWO, WINS, milestone
from tests.in_process import in_process
from tests.server.serving import yes

pytestmark = in_process


def test_what_was_read_from_the_wrong_download_is_flagged(course):
    course.invite()
    course.set(ONE, TWO)
    course.hand_in("1", {JO: WINS})
    course.hand_in("2", {JO: WINS})
    assert course.results("two")["jo"].doubts == [
        "The same hand-in is in 1. Is this the right download?"
    ]
    (course.path / "2" / JO).unlink()
    course.hand_in("2", {BO: BROKEN})
    assert "no longer has it" in course.results("two")["jo"].doubts[0]
    assert f"{BO} was refused" in course.results("two")["bo"].doubts[0]


def test_a_download_that_is_unpacked_over_another_is_flagged_until_they_are_parted(course):
    course.invite()
    course.set(milestone("one", 3, 'download = "1"'))
    course.hand_in("1", {JO: WINS, BO: WINS + "# bo"})
    course.hand_in("1", {"lijo_1234_900008_bot-1.py": LOSES, "raybo_1235_900009_new.py": LOSES})
    assert "may be two attempts" in course.results()["jo"].doubts[-1]
    assert "changed since" in course.results()["bo"].doubts[0]
    (course.path / "1" / JO).unlink()
    course.hand_in("1", {})
    jo = course.results()["jo"]
    assert (jo.counted.attempt.file_name, jo.doubts) == ("lijo_1234_900008_bot-1.py", [])


def test_a_refusal_after_a_late_hand_in_is_flagged(course):
    course.invite()
    course.set("late_penalty = 10", ONE)
    course.hand_in("1", {"lijo_LATE_1234_900001_bot.py": WINS})
    course.hand_in("1", {"lijo_LATE_1234_900002_bot-1.py": LOSES})
    assert "may be two attempts" in course.results()["jo"].doubts[-1]


def test_a_moodle_hand_in_that_may_be_late_is_flagged(course):
    course.set(ONE)
    sent = {"Jo Li_11": WINS, "Red_12": LOSES}
    course.hand_in("1", {f"{it}_assignsubmission_file/bot.py": sent[it] for it in sent})
    course.invite("Email,Name,Team\njo@a.org,Jo Li,\nbo@a.org,Bo Ray,Red\n")
    settling.assign_by_name(course.home, CONSOLE, yes)
    flag = ["It may be late, but no worksheet of Moodle's has its id."]
    assert [it.doubts for it in course.results().values()] == [flag, flag]
    sheet = "Identifier,Full name,Email address,Status\nParticipant 11,Jo Li,jo@a.org,Submitted\n"
    course.invite(sheet + "Participant 12,Bo Ray,bo@a.org,Submitted\n")
    assert [it.doubts for it in course.results().values()] == [[], []]
    course.invite(sheet + "Participant 12,Bo Ray,bo@a.org,Submitted - 2 hours late\n")
    bo = course.results()["bo@a.org"]
    assert (bo.doubts, bo.counted.attempt.owned.hand_in.late) == (flag, False)


def test_a_download_that_was_read_before_a_deadline_gives_no_grade(course, monkeypatch):
    course.invite()
    course.set(ONE + "extensions = { bo = 2020-03-04T12:00:00 }")
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", datetime(2020, 3, 2, tzinfo=UTC).timestamp)
        course.hand_in("1", {JO: WINS})
    assert [it.points for it in course.assess().results] == [10, None, 0]
    course.hand_in("1", {BO: WINS})
    assert course.grades()["bo"] == (10, "on time")

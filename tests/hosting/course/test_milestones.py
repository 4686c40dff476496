"""The teacher sets the milestones, and gets gradebooks back."""

import pytest

from arena import contest
from arena.errors import ArenaError
from arena.hosting.access import CONSOLE
from arena.hosting.changes.questions import UnconfirmedError
from arena.hosting.course import gradebooks
from arena.hosting.course.milestones_file import milestones
from arena.hosting.organiser import log, organising
from tests.hosting.course.making import JO, ONE, TWO, WINS, rows
from tests.in_process import in_process
from tests.server.serving import yes

pytestmark = in_process


def test_a_change_to_a_milestone_is_asked_about_and_can_be_undone(course):
    course.invite()
    course.set(ONE)
    course.hand_in("1", {JO: WINS})
    course.assess()
    (course.path / "loses.py").write_text(WINS)
    with pytest.raises(UnconfirmedError, match=r"Now: 60% against loses\.py earns 5"):
        course.set(ONE.replace("10", "5"), consent=lambda it: it.weight < 2)
    course.set(ONE.replace("10", "5"))
    assert course.grades()["jo"][0] == 5
    log.undo(course.home, CONSOLE, log.acts(course.home, CONSOLE)[0].number, yes)
    assert (course.grades()["jo"][0], len(contest.tournaments(course.home))) == (10, 1)
    organising.set_disqualified(course.home, CONSOLE, "lijo", True)
    assert course.grades()["jo"] == (0, "disqualified")


def test_each_platform_gets_its_ids_as_it_wrote_them(course):
    course.invite('Student,ID,SIS User ID,SIS Login ID,Section\n"=Li, Jo",1234,007,jo,1-2\n')
    course.invite("ID number,First name,Last name\n008,Bo,Ray\n")
    course.set(ONE + 'column = "Homework (44)"')
    course.hand_in("1", {JO: WINS})
    canvas, moodle = (it(course.assess()) for it in (gradebooks.for_canvas, gradebooks.for_moodle))
    assert rows(canvas) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework (44)"],
        ["Points Possible", "", "", "", "", "10"],
        ['="=Li, Jo"', "1234", "007", "jo", "1-2", "10"],
    ]
    assert canvas.unknown == ["008"]
    assert [row[:2] for row in rows(moodle)] == [
        ["ID number", "Homework (44)"],
        ["007", "10"],
        ["008", "0"],
    ]
    assert rows(moodle)[2][2] == "Nothing handed in."


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("percent = 60", "percent = 0.6", "milestone 1: mark 1: percent is from 1 to 99"),
        ("percent = 60", 'percent = "60%"', "percent must be a number"),
        ("points", "pionts", "Did you mean points"),
        ("loses.py", "lowset", "Did you mean lowest"),
        (" 12:00", "", "is not a time"),
        ("deadline", "# deadline", "It lacks deadline"),
        ("[[milestone]]", "[milestone]", r"\[\[milestone\]\]"),
        ("download", 'missing = "skip"\ndownload', 'missing is "zero" or "earlier"'),
        ("download", "late_penalty = 0.2\ndownload", "is in percent"),
        ("download", 'extensions = { zed = "2020-04-01 12:00" }\ndownload', "Nobody has the login"),
        ("download", 'extensions = { a.b = "2020-04-01 12:00" }\ndownload', "in quotes"),
        ('"1"', '"2/late"\n' + TWO, "a download of their own"),
    ],
)
def test_a_mistake_in_the_file_is_named_and_changes_nothing(course, old, new, said):
    with pytest.raises(ArenaError, match=said):
        course.set(ONE.replace(old, new))
    assert milestones(course.home) == []

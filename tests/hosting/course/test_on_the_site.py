"""Students who upload on the site are graded by receipt, and see how they stand."""

import pytest

from arena import contest
from arena.hosting import terms
from arena.hosting.access import CONSOLE
from arena.hosting.changes.questions import UnconfirmedError
from arena.hosting.course.milestones_file import milestones
from arena.hosting.organiser import organising
from arena.hosting.queues.play_queue import PlayQueue
from arena.referee.confine import sandbox
from tests.hosting.course.making import BROKEN, LOSES, WINS, milestone
from tests.in_process import in_process
from tests.server.browsing import Client, site_of
from tests.server.serving import joined, yes

pytestmark = in_process
needs_sandbox = pytest.mark.skipif(bool(sandbox.problem()), reason="bubblewrap does not work here")


@needs_sandbox
def test_uploads_count_by_when_they_were_received(course):
    home = course.home
    jo, bo, al = (joined(home, it, f"{it}-bot") for it in ("jo", "bo", "al"))
    course.set("late_penalty = 50", milestone("one", 3), milestone("two", 5))
    for member, source, month in [(jo, WINS, 3), (jo, LOSES, 4), (bo, WINS, 4), (al, BROKEN, 2)]:
        course.upload(member, source, month)
    assert course.grades()["jo"] == (None, "in the queue")
    course.judge()
    assert course.grades() == {
        "jo": (10, "on time"),
        "bo": (5, "late, less 50%"),
        "al": (0, "refused"),
    }
    course.upload(al, WINS, 5, day=3)
    course.judge()
    assert course.grades("two") == {
        "jo": (0, "on time"),
        "bo": (10, "on time"),
        "al": (5, "late, less 50%"),
    }
    terms.set_terms(home, CONSOLE, title="C", time_zone="UTC", deadline="2020-05-01 12:00", quota=9)
    organising.set_extension(home, CONSOLE, "al", "2020-05-04 12:00", yes)
    assert course.grades("two")["al"] == (10, "on time by extension")
    assert course.grades("one")["al"] == (0, "refused")
    terms.set_terms(home, CONSOLE, title="C", time_zone="UTC", deadline="2020-07-01 12:00", quota=9)
    organising.set_extension(home, CONSOLE, "bo", "2020-07-04 12:00")
    course.set(milestone("one", 3), milestone("two", 5))
    assert [list(it.granted) for it in milestones(home)] == [[], [al.person.entry_id]]


def test_all_are_told_when_the_site_closes_before_a_milestone(course):
    home, jo = course.home, joined(course.home, "jo", "jo-bot")
    course.set(milestone("one", 3, "extensions = { jo = 2199-01-01T00:00:00 }"))
    warning = "stops taking uploads before one ends"
    with pytest.raises(UnconfirmedError, match=warning):
        organising.set_frozen(home, CONSOLE, True, lambda _: False)
    early = {"title": "C", "time_zone": "UTC", "deadline": "2198-01-01 12:00", "quota": 9}
    with pytest.raises(UnconfirmedError, match=warning):
        terms.set_terms(home, CONSOLE, **early, consent=lambda _: False)
    with site_of(home) as site, Client(site.serving.port, jo) as client:
        assert ">extended<" in client.get("/entry").text
        organising.set_frozen(home, CONSOLE, True, yes)
        page = client.get("/entry").text
    assert (">extended<" in page, "But entries are frozen" in page) == (False, True)


@needs_sandbox
def test_a_student_sees_their_own_standing_on_practice_deals(course):
    home, queue = course.home, PlayQueue(course.home, workers=1)
    jo, bo = (joined(home, it, f"{it}-bot") for it in ("jo", "bo"))
    organising.set_ladder(home, CONSOLE, False)
    course.upload(jo, WINS, 2)
    course.judge()
    assert not queue.play_next()
    course.set(milestone("one", 3), milestone("two", 5), series=8, most=16)
    with site_of(home) as site:
        with Client(site.serving.port, jo) as client:
            assert "data-waiting" in client.get("/entry").text
            assert [queue.play_next(), queue.play_next()] == [True, False]
            course.assess()
            practice, graded = contest.tournaments(home)
            assert practice.seed_hash != graded.seed_hash
            page = client.get("/entry").text
            assert client.get(f"/rounds/{graded.name}:1:1").status_code == 404
        assert page.count(">passed<") == 2
        assert "data-waiting" not in page
        assert "Version 1 counts for it: on time" in page
        assert "No upload counts for it: nothing handed in" in page
        with Client(site.serving.port, bo) as client:
            assert client.get("/entry").text.count("not played yet") == 2

"""Each student gets the points of the work that counts, or none while that is not known."""

import csv
import io
import random
import time
from collections import Counter, defaultdict
from datetime import UTC, datetime

import pytest

from arena import contest
from arena.contest.formats.pass_mark import Mark, Score
from arena.contest.roster.entrants import Entrant
from arena.errors import ArenaError
from arena.hosting import terms
from arena.hosting.access import CONSOLE
from arena.hosting.changes.questions import UnconfirmedError
from arena.hosting.contestant import uploads
from arena.hosting.course import assessing, gradebooks
from arena.hosting.course.feedback import Feedback
from arena.hosting.course.milestones_file import milestones, set_milestones
from arena.hosting.identity import people
from arena.hosting.identity.class_list import read_class_list
from arena.hosting.organiser import log, organising, settling
from arena.hosting.queues.play_queue import PlayQueue
from arena.hosting.queues.upload_queue import judge_next
from arena.referee.confine import sandbox
from tests.in_process import in_process
from tests.intake.making import folder
from tests.postgresql import on_both_databases
from tests.server.browsing import Client, site_of
from tests.server.serving import joined, yes

pytestmark = in_process
needs_sandbox = pytest.mark.skipif(bool(sandbox.problem()), reason="bubblewrap does not work here")

WINS = "def play(view):\n    return view.legal_moves[0]\n"
LOSES = "def play(view):\n    return view.legal_moves[-1]\n"
BROKEN = "def play(view:\n"
CANVAS = (
    'Student,ID,SIS Login ID,Section\n"Li, Jo",1234,jo,A\n"Ray, Bo",1235,bo,A\n"Wu, Al",1236,al,A\n'
)
JO, BO, AL = "lijo_1234_900001_bot.py", "raybo_1235_900002_bot.py", "wual_1236_900003_bot.py"
MARK = 'marks = [{ against = "loses.py", percent = 60, points = 10 }]'


def milestone(name, month, *lines, mark=MARK):
    deadline = f'deadline = "2020-{month:02}-01 12:00"'
    return "\n".join(["[[milestone]]", f'name = "{name}"', deadline, mark, *lines, ""])


ONE, TWO = milestone("one", 3, 'download = "1"'), milestone("two", 5, 'download = "2"')


class Course:
    def __init__(self, home, path):
        self.home, self.path = home, path
        folder(home.path, {"arena.toml": b'move_time = "30s"\nrules = "basic,points_to_win=2"\n'})
        (path / "loses.py").write_text(LOSES)

    def invite(self, text=CANVAS):
        people.invite(self.home, CONSOLE, read_class_list(text.encode()).invitees, yes)

    def set(self, *parts, series=2, most=2, consent=yes):
        file = self.path / "milestones.toml"
        file.write_text("\n".join([f"series = {series}\nmost_series = {most}", *parts]))
        set_milestones(self.home, CONSOLE, file, consent)

    def hand_in(self, download, sources):
        at = folder(self.path / download, {name: it.encode() for name, it in sources.items()})
        list(contest.submit_all(self.home, contest.hand_ins(at)))

    def upload(self, member, source, month, day=1):
        at = datetime(2020, month, day, 12, tzinfo=UTC).timestamp()
        uploads.receive(self.home, member.person, "bot.py", [source.encode()], received_at=at)

    def judge(self):
        while judge_next(self.home):
            pass

    def assess(self, name="one"):
        return assessing.assess(self.home, CONSOLE, name, contest.Run(workers=1))

    def results(self, name="one"):
        """Return them by login, with no play."""
        return {it.login: it for it in assessing.assessment(self.home, CONSOLE, name).results}

    def grades(self, name="one"):
        return {it.login: (it.points, it.status) for it in self.assess(name).results}


@pytest.fixture
def course(home, tmp_path):
    return Course(home, tmp_path)


def rows(gradebook):
    return list(csv.reader(io.StringIO(gradebook.csv)))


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


def test_all_play_the_same_deals_and_only_those_near_the_mark_play_more(course):
    course.invite()
    mark = 'marks = [{ against = "wins.py", percent = 50 }]'
    (course.path / "wins.py").write_text(WINS)
    course.set(milestone("one", 3, 'download = "1"', mark=mark), series=6, most=16)
    course.hand_in("1", {JO: WINS + "# jo", BO: LOSES})
    course.assess()
    course.hand_in("1", {AL: WINS + "# al"})
    jo, bo, al = course.assess().results
    assert [2 * it.scores[0].share.pairs for it in (jo, bo, al)] == [16, 6, 16]
    assert (jo.points, bo.points, bo.doubts) == (1, 0, [])
    assert jo.doubts == ["50.0% is too near the mark of 50% against wins.py to be sure."]
    deals = defaultdict(list)
    for tournament in contest.tournaments(course.home):
        for it in contest.export(course.home, tournament.name):
            if it.round == 1 and it.bots[0] != "wins":
                deals[it.bots[0]].append(tuple(it.record.to_json()["stock"]))
    short, first, later = sorted(deals.values(), key=len)
    assert (first, short, len(set(first))) == (later, first[:3], 8)


def test_a_verdict_that_is_not_flagged_is_seldom_wrong():
    """A bot that is truly just below its mark is the worst case."""
    rng, verdicts = random.Random(1), Counter()
    mark = Mark(benchmark=Entrant("it", 0, ""), percent=60, series=40, most_series=640)
    for _ in range(200):
        score = Score(mark, "", 1)
        for pairs in (20, 20, 40, 80, 160):
            for _ in range(pairs if score.is_in_doubt else 0):
                won = sum(rng.random() < 0.599 for _ in range(14))
                score.share.add(won, 0, 14 - won)
        verdicts[score.passed and not score.is_in_doubt] += 1
    assert verdicts[True] <= 3


def test_a_benchmark_that_faults_gives_nobody_a_pass(course):
    course.invite()
    (course.path / "loses.py").write_text("def play(view):\n    return 1 / 0\n")
    course.set(ONE, series=12, most=12)
    course.hand_in("1", {JO: LOSES})
    with pytest.raises(ArenaError, match="benchmark loses kept faulting"):
        course.assess()
    assert assessing.assessment(course.home, CONSOLE, "one").results[0].points is None


def test_a_bot_that_cannot_play_gets_no_grade_and_stops_no_other(course):
    course.invite()
    course.set(ONE)
    course.hand_in("1", {JO: WINS, BO: 'plays = ["perevodnoy"]\n' + WINS})
    with pytest.warns(UserWarning, match="left unplayed"):
        assert [it.points for it in course.assess().results] == [10, None, 0]


def test_a_bot_that_is_benched_fails_and_is_told_why(course):
    course.invite()
    course.set(ONE, series=12, most=12)
    moody = "import os\nif 'MOODY' in os.environ:\n    play = lambda view: {}['key']\n"
    course.hand_in("1", {JO: WINS + moody, BO: WINS})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MOODY", "1")
        jo, bo, _ = course.assess().results
    assert (jo.points, bo.points) == (0, 10)
    assert "benched" in jo.doubts[0]
    assert "KeyError" in Feedback(course.home).faults(jo.scores[0])[0][1]
    assert Feedback(course.home).faults(bo.scores[0]) == []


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

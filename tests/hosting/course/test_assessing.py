"""The play that decides a mark is fair, whatever the bots do."""

import random
from collections import Counter, defaultdict

import pytest

from arena import contest
from arena.contest.formats.pass_mark import Mark, Score
from arena.contest.roster.entrants import Entrant
from arena.errors import ArenaError
from arena.hosting.access import CONSOLE
from arena.hosting.course import assessing
from arena.hosting.course.feedback import Feedback
from tests.hosting.course.making import AL, BO, JO, LOSES, ONE, WINS, milestone
from tests.in_process import in_process

pytestmark = in_process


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

"""Brackets and Swiss stages of every size, from results that are made up."""

from collections import Counter
from itertools import groupby
from random import Random

import pytest

from arena.contest.ties.course import Terms
from arena.contest.ties.stored import course_by
from arena.contest.ties.umpire import Forecaster, Umpire
from arena.contest.tournament.benching import Bench
from arena.referee.job import Meeting
from arena.store.results import read_results

FIRST, SECOND, LEVEL = "12 12|21 21", "21 21|12 12", "12 12|12 12"
"""Each is a mirrored pair. In the first, the first bot wins both series."""
ON_ROUNDS = "21 21|21 12 21"
VOID = "21,0:startup 21,0:startup|21,0:startup 21,0:startup"
SIZES = range(2, 34)


def played(terms, results_of):
    """Play batch after batch as the runner does, and check that no gap in one looks like an end."""
    meetings, bench = [], Bench()
    while (course := course_by(Umpire(terms, meetings, bench.benched))).wanted:
        assert course.winner is None
        assert not set(bench.benched) & {bot for lineup in course.wanted for bot in lineup}
        for lineup in course.wanted:
            meeting = Meeting(len(meetings) + 1, lineup)
            bench.add(meeting, results := read_results(results_of(*lineup)))
            meetings.append((meeting, results[: bench.series_kept(meeting)]))
    unfinished = course_by(Umpire(terms, [*meetings[:-1], (meetings[-1][0], None)], bench.benched))
    assert (unfinished.winner, unfinished.wanted) == (None, [])
    return course


def by_seed(one, other):
    return FIRST if one < other else SECOND


def by_luck(seed):
    choose = Random(seed).choice
    return lambda *_: choose([FIRST, SECOND, FIRST, SECOND, LEVEL, ON_ROUNDS, "11 11|11 11"])


def in_turn(*results):
    coming = iter(results)
    return lambda *_: next(coming)


def stages(course):
    return {
        stage: [tuple(bot + 1 for bot in it.bots) for it in fixtures]
        for stage, fixtures in groupby(course.fixtures, lambda it: it.stage)
    }


@pytest.mark.parametrize("double", [False, True])
def test_a_bracket_of_any_size_puts_out_all_but_one(double):
    resets = 0
    for bots in SIZES:
        course = played(Terms(bots, 1, extra_pairs=1, double=double), by_luck(bots))
        ties = [it for it in course.fixtures if it.decided_by != "bye"]
        has_reset = ties[-1].stage == "Grand final, reset"
        resets += has_reset
        assert len(ties) == (2 * bots - 2 + has_reset if double else bots - 1 + (bots > 3))
        losses = Counter(it.loser for it in ties if it.bracket != "third place")
        assert losses.pop(course.winner, 0) <= has_reset
        assert losses == dict.fromkeys(set(range(bots)) - {course.winner}, 1 + double)
        assert sorted(it.bot for it in course.lines) == list(range(bots))
        assert [it.place for it in course.lines[:4]] == [1, 2, 3, 4][:bots]
        assert [it.bot for it in course.lines[:2]] == [ties[-1].winner, ties[-1].loser]
        byes = sorted(it.winner for it in course.fixtures if it.decided_by == "bye")
        assert byes == list(range(2 ** (bots - 1).bit_length() - bots))
        for tie in ties:
            for bot, winner_of, loser_of in tie.slots:
                assert not winner_of or course.fixtures[winner_of - 1].winner == bot
                assert not loser_of or course.fixtures[loser_of - 1].loser == bot
    assert (0 < resets < len(SIZES)) == double


@pytest.mark.parametrize("double", [False, True])
def test_with_no_upset_the_places_follow_the_seeds(double):
    for bots in SIZES:
        lines = course_by(Forecaster(Terms(bots, 1, double=double), is_longest=False)).lines
        assert [it.bot for it in lines[:4]] == list(range(bots))[:4]


def test_the_stages_of_six_bots():
    assert stages(played(Terms(6, 1), by_seed)) == {
        "Quarter-finals": [(1,), (4, 5), (2,), (3, 6)],
        "Semi-finals": [(1, 4), (2, 3)],
        "Third place": [(4, 3)],
        "Final": [(1, 2)],
    }
    assert stages(played(Terms(6, 1, double=True), by_seed)) == {
        "Winners' stage 1": [(1,), (4, 5), (2,), (3, 6)],
        "Winners' stage 2": [(1, 4), (2, 3)],
        "Losers' stage 1": [(3, 5), (4, 6)],
        "Losers' stage 2": [(3, 4)],
        "Winners' final": [(1, 2)],
        "Losers' final": [(2, 3)],
        "Grand final": [(1, 2)],
    }


@pytest.mark.parametrize(
    ("results", "winner", "decided_by", "deciding_round"),
    [
        ([SECOND, SECOND], 1, "series", (3, 2)),
        ([FIRST, "21 21|21 12 21"], 0, "series", (4, 3)),
        ([LEVEL, ON_ROUNDS], 1, "rounds", (4, 2)),
        ([FIRST, SECOND, LEVEL, SECOND], 1, "extra pairs", (8, 2)),
        ([LEVEL, LEVEL, ON_ROUNDS], 1, "extra pairs", (6, 2)),
        ([LEVEL] * 4, 0, "seed", None),
        ([VOID] * 2, 0, "seed", None),
        (
            ["|".join(" ".join([it] * 5) for it in ("21,0:crash", "12,1:crash"))] * 2,
            1,
            "benching",
            None,
        ),
    ],
)
def test_what_decides_a_tie(results, winner, decided_by, deciding_round):
    (tie,) = played(Terms(2, 2, extra_pairs=2), in_turn(*results)).fixtures
    assert (tie.winner, tie.decided_by, tie.deciding_round()) == (
        winner,
        decided_by,
        deciding_round,
    )
    assert len(tie.series) == 2 * len(results)


@pytest.mark.parametrize("kind", [{}, {"double": True}, {"swiss_stages": 3}])
def test_benched_bots_lose_without_playing(kind):
    def crashing_but_for_the_last(one, other):
        seat = 0 if one != 6 else 1
        series = ["21,0:crash", "12,1:crash"][:: 1 - 2 * seat]
        return "|".join(" ".join([it] * 7) for it in series)

    assert played(Terms(7, 3, **kind), crashing_but_for_the_last).winner == 6


def test_a_swiss_of_any_size_repeats_no_pairing_and_no_bye():
    for bots in SIZES:
        count = min((bots + 1) // 2, 6)
        course = played(Terms(bots, 1, swiss_stages=count), by_luck(bots))
        assert len({frozenset(it.bots) for it in course.fixtures}) == len(course.fixtures)
        assert len(stages(course)) == count
        for stage in stages(course).values():
            assert sorted(sum(stage, ())) == list(range(1, bots + 1))
        assert sum(it.points for it in course.lines) == len(course.fixtures)
        assert [it[2:] for it in course.lines] == sorted(it[2:] for it in course.lines)[::-1]


def test_a_swiss_pairs_like_scores_and_breaks_ties_by_the_opponents():
    course = played(Terms(8, 1, swiss_stages=2), by_seed)
    assert stages(course) == {
        "Stage 1": [(1, 5), (2, 6), (3, 7), (4, 8)],
        "Stage 2": [(1, 3), (2, 4), (5, 7), (6, 8)],
    }
    course = played(Terms(5, 1, swiss_stages=2), in_turn(SECOND, LEVEL, FIRST, FIRST))
    assert stages(course) == {"Stage 1": [(1, 3), (2, 4), (5,)], "Stage 2": [(3, 2), (5, 4), (1,)]}
    assert [(it.bot + 1, *it[2:]) for it in course.lines] == [
        (5, 2, 2.5, 2.5, 4),
        (3, 2, 1.5, 1.5, 8),
        (1, 1, 3, 1, -4),
        (2, 0.5, 2.5, 0.25, -4),
        (4, 0.5, 2.5, 0.25, -4),
    ]


def test_a_swiss_table_counts_only_whole_stages():
    course = course_by(Umpire(Terms(3, 1, swiss_stages=2)))
    assert [it.decided_by for it in course.fixtures] == [None, "bye"]
    assert [it.points for it in course.lines] == [0, 0, 0]


def test_a_swiss_ends_when_every_pairing_would_be_a_repeat():
    lengths = {
        len(stages(played(Terms(6, 1, swiss_stages=5), by_luck(seed)))) for seed in range(12)
    }
    assert lengths == {3, 5}

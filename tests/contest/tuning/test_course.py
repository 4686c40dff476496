"""The plan of a tuning and its statistics, on rounds that are drawn and not played."""

import numpy as np
import pytest

from arena.contest.tuning.course import Course
from arena.contest.tuning.effects import Tried, effects
from arena.contest.tuning.space import Space, typed
from arena.ratings.share import Share


def bowl(values):
    x, y = int(values.get("x", 0)), float(values.get("y", 0))
    return 0.6 - 0.6 * ((x - 17) / 24) ** 2 - 0.4 * (y - 0.3) ** 2 - 0.1 * (values.get("c") == "a")


def followed(text, series, seconds=None, opponents=1, seed=0, doubtful=()):
    """On its clock, a candidate takes half a second to start and a meeting 20 ms."""
    course = Course(
        text=text, opponents=opponents, series=series, seconds=seconds, doubtful=doubtful
    )
    rng, scores, clock = np.random.default_rng(seed), [], 0.0
    while longer := course.continued(scores, clock, str(seed)):
        course, stage = longer, longer.stages[-1]
        wins = rng.binomial(16, [[bowl(each)] * stage.depth for each in stage.candidates]).tolist()
        scores.append([[(won, 0, 16 - won) for won in each] for each in wins])
        clock += 0.5 * len(stage.candidates) + 0.02 * stage.meetings
    return course, scores, clock


def test_it_ends_near_the_best_of_whole_numbers_real_numbers_and_choices():
    losses, found = [], []
    for seed in range(5):
        course, scores, _ = followed("bot:x=0..24,y=0.0..1.0,c=a|b,idle=0..9", 2000, seed=seed)
        losses.append(0.6 - bowl(course.stages[-1].candidates[0]))
        tried = [
            Tried(at, values, Share.of(pairs))
            for at, stage in enumerate(course.stages[:-1])
            for values, pairs in zip(stage.candidates, scores[at], strict=True)
        ]
        found.append(effects(course.space, tried))
    assert np.median(losses) < 0.01
    assert [sorted(each) for each in found] == [["c", "x", "y"]] * 5
    assert np.mean([each["c"] for each in found]) == pytest.approx(0.1, abs=0.02)


@pytest.mark.parametrize("text", ["bot:c=a|b", "bot:c=a|b|c,x=0..24"])
@pytest.mark.parametrize("opponents", [1, 3])
def test_a_budget_of_series_is_used_and_never_passed(text, opponents):
    for series in [*range(12 * opponents, 130, 7), 1001]:
        course, _, _ = followed(text, series, opponents=opponents, doubtful=["c"])
        assert 0 <= series - 2 * course.same_deals[-1].last < 4 * opponents
        assert course.stages[-1].candidates[1] == {}
        assert {opponent for _, opponent in course.last_lineups()} == set(range(opponents))


@pytest.mark.parametrize("seconds", [5, 30, 120])
def test_a_budget_of_time_is_mostly_used_and_has_room_for_the_confirmation(seconds):
    course, _, clock = followed("bot:x=0..24,y=0.0..1.0", 4_000_000, seconds)
    assert 0.7 * seconds < clock <= seconds
    assert course.stages[-1].kind == "confirmation"


@pytest.mark.parametrize(
    ("written", "values"),
    [
        ("0..24", [0, 9, 24]),
        ("0.0..1", [0.0, 0.37, 1.0]),
        ("-0.02..0.02", [-0.02, -0.0052, 0.02]),
        ("10..50..20", [10, 30, 50]),
    ],
)
def test_a_range_has_numbers_of_the_kind_in_which_it_is_written(written, values):
    space = Space(f"bot:x={written}")
    found = [typed(space.values_at([at])["x"]) for at in (-0.1, 0.371, 1.1)]
    assert list(map(repr, found)) == list(map(repr, values))


def test_an_option_is_a_number_or_a_truth_only_as_json_spells_one():
    assert list(map(typed, ["8", "true", "007", "NaN", "calm"])) == [8, True, "007", "NaN", "calm"]

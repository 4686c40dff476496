"""The ladder with real bots, at tables of every size."""

from collections import Counter
from dataclasses import replace

import pytest

from arena import contest
from arena.contest import Limits, Rules, Run, Settings
from arena.hosting.access import CONSOLE
from arena.hosting.organiser import organising
from arena.hosting.queues.play_queue import PlayQueue
from tests.in_process import in_process

QUICK = Settings(rules=Rules(points_to_win=1), limits=Limits(move_time=30))
SAMPLES = ["lowest", "random", "thrifty", "lowest:a=1", "random:a=1"]


def interrupt(_):
    raise KeyboardInterrupt


def test_the_ladder_does_not_try_to_place_a_disqualified_bot(cup):
    organising.set_disqualified(cup, CONSOLE, "mine", True)
    result = contest.ladder(cup, ["mine", "lowest"], run=Run(on_progress=pytest.fail))
    assert (result.rungs, result.is_settled) == ([], True)


def test_the_ladder_keeps_to_its_budget_in_a_rung_that_was_left_unfinished(home, tmp_path):
    slow = tmp_path / "slow.py"
    slow.write_text("import time\ndef play(v):\n    time.sleep(0.05)\n    return v.legal_moves[0]")
    bots, settings = [str(slow), "lowest"], QUICK
    with pytest.raises(KeyboardInterrupt):
        contest.ladder(home, bots, settings=settings, run=Run(on_progress=interrupt))
    result = contest.ladder(home, bots, settings=replace(settings, budget=1))
    assert (result.rungs, result.is_settled) == (["ladder-1"], False)
    assert result.series <= 2


@in_process
def test_the_ladder_rests_when_settled_and_places_a_newcomer_within_its_budget(home):
    settings = Settings(limits=Limits(move_time=30))
    first = contest.ladder(home, ["lowest", "random"], settings=settings)
    assert first.is_settled
    assert contest.ladder(home, ["lowest", "random"], settings=settings).rungs == []

    later = contest.ladder(home, ["lowest", "random", "thrifty"], max_series=4, settings=settings)
    assert (later.series, later.is_settled) == (4, False)
    assert all("thrifty" in stored.bots for stored in contest.export(home, later.rungs[0]))
    rungs = contest.tournaments(home)
    assert len({rung.seed for rung in rungs} - {None}) == len(rungs) > 1


@in_process
@pytest.mark.parametrize(
    ("table", "players", "unit"),
    [("--players=3", 3, 6), ("--teams", 4, 24), ("--players=5", 5, 20)],
)
def test_a_larger_table_plays_whole_units_within_the_most_series(home, cli, table, players, unit):
    flags = table, "--rules=points_to_win=1", "--move-time=30s"
    said = cli("ladder", *SAMPLES[: players - 1], *flags, exits=1).stderr
    assert f"needs at least {players} bots" in said
    said = cli("ladder", *SAMPLES, *flags, f"--max-series={unit - 1}", exits=1).stderr
    assert f"--max-series to {unit} or more" in said

    said = cli("ladder", *SAMPLES, *flags, f"--max-series={2 * unit - 1}").stderr
    assert f"played {unit} series" in said
    seats = Counter(it for each in contest.export(home, "ladder-1") for it in enumerate(each.bots))
    assert len(seats) == players**2
    assert sum(each.group == 1 for each in contest.rankings(home)) == players


@in_process
def test_those_who_sat_with_a_benched_bot_are_still_placed(home, tmp_path):
    (tmp_path / "broken.py").write_text("def play(view):\n    return 1 / 0\n")
    bots = [str(tmp_path / "broken.py"), *SAMPLES[:3]]
    settings = replace(QUICK, rules=Rules(players=3, points_to_win=1))
    _, second = contest.ladder(home, bots, max_series=66, settings=settings).rungs
    assert all("broken" not in each.bots for each in contest.export(home, second))
    rated = {each.name for each in contest.rankings(home) if each.group}
    assert rated == {"lowest", "random", "thrifty"}

    result = contest.ladder(home, bots[:3], settings=settings, run=Run(on_progress=pytest.fail))
    assert (result.rungs, result.is_settled) == ([], True)


@in_process
def test_a_hosted_ladder_waits_for_a_full_table_and_then_rests_when_settled(home, tmp_path):
    home.path.mkdir()
    (home.path / "arena.toml").write_text('rules = "players=3,points_to_win=1"\nmove_time = "30s"')
    queue, file = PlayQueue(home), tmp_path / "bot.py"
    for name, move in (("first", "0"), ("last", "-1"), ("second", "len(view.legal_moves) // 2")):
        assert contest.tournaments(home) == []
        file.write_text(f"def play(view):\n    return view.legal_moves[{move}]\n")
        contest.submit(home, file, name)
        assert queue.play_next()
        assert not queue.play_next()
    ranked = [(it.name, it.rank_best, it.rank_worst) for it in contest.rankings(home)]
    assert ranked == [("first", 1, 1), ("second", 2, 2), ("last", 3, 3)]
    assert contest.rankings(home) != contest.rankings(home, method="classic")

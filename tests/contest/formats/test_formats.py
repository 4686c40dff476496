"""The gauntlet, extending, budgets and the duel, with real bots."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from arena import contest
from arena.contest import ArenaError, Limits, Rules, Run, Settings
from arena.contest.lifecycle import changing
from arena.contest.tournament import catalog
from arena.contest.tournament.stop_rules import PassEnds, TimeBudget
from arena.contest.tournament.stored_settings import stored_settings
from arena.store.home import database_of
from tests.in_process import in_process

QUICK = Settings(
    series=2, seed="formats", rules=Rules(points_to_win=1), limits=Limits(move_time=30)
)
NOISY = """
from arena.sdk import parameter
NOISE = parameter("noise", 0.0)
def play(view):
    return view.rng.choice(view.legal_moves) if view.rng.random() < NOISE else view.legal_moves[0]
"""


@pytest.fixture
def noisy(tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY)
    return tmp_path / "noisy.py"


def series_by_pairing(home, name):
    series = {stored.series: frozenset(stored.bots) for stored in contest.export(home, name)}
    return {" ".join(sorted(pair)): count for pair, count in Counter(series.values()).items()}


def test_a_gauntlet_of_a_sweep_grows_without_replaying_until_it_is_closed(home, noisy):
    contest.run_tournament(
        home, [f"{noisy}:noise=0..1"], against=["lowest"], name="g", settings=QUICK
    )
    before = list(contest.export(home, "g"))
    assert series_by_pairing(home, "g") == {"lowest noisy:noise=0": 2, "lowest noisy:noise=1": 2}

    report = contest.extend(home, "g", ["thrifty"], series=2)
    assert list(contest.export(home, "g"))[: len(before)] == before
    assert series_by_pairing(home, "g") == dict.fromkeys(
        ["lowest noisy:noise=0", "lowest noisy:noise=1", "lowest thrifty"], 4
    )
    assert report.standings[-1].label == "noisy:noise=1"
    with pytest.raises(ArenaError, match="named twice"):
        contest.extend(home, "g", ["thrifty"])

    assert report.tournament.seed is None
    assert contest.close(home, "g").seed == "formats"
    with pytest.raises(ArenaError, match="is closed"):
        contest.extend(home, "g", series=2)


@in_process
def test_a_late_entrant_to_a_round_robin_meets_everyone(home):
    contest.run_tournament(home, ["lowest", "random"], name="r", settings=QUICK)
    contest.extend(home, "r", ["thrifty"], run=Run(workers=1))
    assert series_by_pairing(home, "r") == dict.fromkeys(
        ["lowest random", "lowest thrifty", "random thrifty"], 2
    )


def test_a_budget_ends_a_tournament_with_every_bot_having_played_alike(home, noisy):
    settings = replace(QUICK, series=None, budget=4)
    contest.run_tournament(home, [f"{noisy}:noise=0..0.3..0.1"], name="b", settings=settings)
    report = contest.resume(home, "b")  # in case the time ran out in mid-pass
    played = {each.series_won + each.series_lost for each in report.standings}
    assert report.tournament.is_finished
    assert len(played) == 1
    assert 0 < played.pop() < 100_000


def test_a_budget_begins_only_passes_that_fit_and_finishes_those_begun():
    budget = TimeBudget(seconds=1100, spent=100, ends=PassEnds(60))
    assert budget.horizon(done=0, begun=0, rate=None) == 60
    assert budget.horizon(done=60, begun=60, rate=0.05) == 60
    assert budget.horizon(done=60, begun=60, rate=0.15) == 180
    assert budget.horizon(done=60, begun=61, rate=0.001) == 120
    assert budget.horizon(done=60, begun=60, rate=0.061) == 60  # it would end in the last seconds
    assert budget.horizon(done=10, begun=130, rate=None) == 180  # resumed, with gaps to fill


def interrupt(_):
    raise KeyboardInterrupt


def stopped_at_once(home, bots, **changes):
    settings, run = replace(QUICK, **changes), Run(on_progress=interrupt)
    with pytest.raises(KeyboardInterrupt):
        contest.run_tournament(home, bots, name="t", settings=settings, run=run)


def scheduled(home, name):
    with database_of(home).reading() as session:
        row = catalog.find(session, name)
        return row, [meeting.lineup for meeting, _ in catalog.meetings_of(session, row)]


def test_a_run_killed_just_as_its_budget_was_spent_does_not_play_on_without_one(cup):
    changing.add_to(cup, "cup", [], series=100, budget=60)
    with database_of(cup).writing() as session:
        catalog.find(session, "cup").seconds_played += 61
    resumed = contest.resume(cup, "cup", run=Run(on_progress=pytest.fail)).tournament
    assert (resumed.is_finished, resumed.series) == (True, 72)


@pytest.mark.parametrize(("own", "added"), [(60, None), (None, 60)])
def test_a_budget_is_never_mixed_with_an_unfinished_schedule(home, own, added):
    stopped_at_once(home, ["lowest", "random"], series=100, budget=own)
    with pytest.raises(ArenaError, match="not finished"):
        changing.add_to(home, "t", ["thrifty"], series=0, budget=added)


@pytest.mark.parametrize("benched", [False, True])
def test_an_extension_with_a_budget_stops_where_all_have_played_alike(cup, benched):
    with database_of(cup).writing() as session:
        first, *_ = catalog.entrants_of(session, catalog.find(session, "cup"))
        first.benched_after = 72 if benched else None
    late = ["thrifty", "counter", "lowest:a=1", "lowest:a=2"][: 4 if benched else 3]
    changing.add_to(cup, "cup", late, series=4, budget=60)
    row, lineups = scheduled(cup, "cup")
    ends = stored_settings(row).pass_ends
    assert ends.size == 3
    for meeting in range(len(lineups) - 29, len(lineups)):
        played = [it for it in lineups[: ends.at_or_after(meeting)] if not (benched and 0 in it)]
        counts = Counter(bot for lineup in played for bot in lineup)
        assert (len(counts), len(set(counts.values()))) == (6, 1)


def test_a_late_entrant_does_not_bring_back_what_a_budget_has_cut(home):
    stopped_at_once(home, ["lowest:a=1..4"], budget=60)
    with database_of(home).writing() as session:
        row = catalog.find(session, "t")
        catalog.cut_schedule(session, row, 2)
        row.settings = row.settings | {"budget": None}
    changing.add_to(home, "t", ["random"], series=0, budget=None)
    assert scheduled(home, "t")[1][2:] == [(0, 4), (1, 4), (2, 4), (3, 4)]


def test_a_match_of_a_bot_with_itself_can_be_extended(home):
    with pytest.raises(KeyboardInterrupt):
        contest.match(home, "lowest", "lowest", settings=QUICK, run=Run(on_progress=interrupt))
    changing.add_to(home, "match-1", [], series=2, budget=None)
    assert scheduled(home, "match-1")[1] == [(0, 1), (0, 1)]


def test_a_tournament_that_is_closed_while_a_late_entrant_is_built_gets_no_more(cup, monkeypatch):
    monkeypatch.setattr(changing, "make_ready", lambda *_: contest.close(cup, "cup"))
    with pytest.raises(ArenaError, match="is closed"):
        changing.add_to(cup, "cup", ["thrifty"], series=0, budget=None)


@in_process
def test_an_unfinished_tournament_keeps_its_seed_until_it_is_wrapped_up(home, monkeypatch):
    def stop(progress):
        if progress.series_done:
            raise KeyboardInterrupt

    monkeypatch.setattr("arena.contest.play.job_size.MAX_SIZE", 16)
    settings, run = replace(QUICK, series=1000), Run(on_progress=stop)
    with pytest.raises(KeyboardInterrupt):
        contest.run_tournament(home, ["lowest", "random"], name="u", settings=settings, run=run)
    with pytest.raises(ArenaError, match="not finished"):
        contest.close(home, "u")
    contest.wrap_up(home, "u")
    contest.resume(home, "u")
    closed = contest.close(home, "u")
    assert {stored.series for stored in contest.export(home, "u")} == {*range(1, closed.series + 1)}
    assert closed.series < 1000


def test_a_dry_run_stores_nothing_and_sees_a_slow_bot(home, tmp_path):
    slow = tmp_path / "slow.py"
    slow.write_text("import time\ndef play(v):\n    time.sleep(0.002)\n    return v.legal_moves[0]")
    estimate = contest.estimate(home, [slow, "lowest"], settings=Settings(series=1000), workers=1)
    moves_of_one_bot = 1000 * 5 * 20  # at the very least
    assert moves_of_one_bot * 0.002 < estimate.likely_seconds < estimate.worst_seconds
    assert estimate.worst_seconds > 2 * moves_of_one_bot * 0.5
    assert contest.tournaments(home) == []
    assert not (home.path / "bots").exists()


def test_a_duel_stops_at_the_same_pair_on_any_number_of_workers(home, noisy):
    settings = replace(QUICK, series=None)
    first, second = (
        contest.duel(home, f"{noisy}:noise=1", noisy, settings=settings, run=Run(workers=workers))
        for workers in (1, 2)
    )
    assert (first.verdict, first.ended_by) == ("weaker", "test")
    assert replace(second, name=first.name) == first
    assert [each.series for each in contest.tournaments(home)] == [first.series] * 2
    assert len(list(contest.export(home, first.name))) == first.rounds
    assert contest.rankings(home) == []


@in_process
def test_identical_bots_end_quickly_as_undecided(cli):
    result = json.loads(cli("duel", "lowest", "lowest", "--json", "--move-time=30s").stdout)
    assert (result["verdict"], result["ended_by"], result["share"]) == ("undecided", "test", 0.5)
    assert result["series"] <= 100
    assert (result["margin"], result["alpha"], result["beta"]) == (0.03, 0.05, 0.05)


@in_process
def test_a_duel_at_its_cap_says_that_it_cannot_tell(cli):
    said = cli("duel", "lowest", "thrifty", "--series=2", "--rules=points_to_win=1").stdout
    assert "Undecided: the test could not tell" in said
    assert "The margin is 3 points" in said


@in_process
def test_a_bot_that_is_benched_loses_its_duel(home, tmp_path):
    (tmp_path / "broken.py").write_text("def play(view):\n    return 1 / 0\n")
    test = contest.Sprt(margin=0.001)
    result = contest.duel(home, "lowest", tmp_path / "broken.py", test=test)
    assert (result.verdict, result.ended_by) == ("stronger", "benching")

"""Estimates of a tournament's time, against runs on a virtual clock."""

import pytest

from arena.contest.lifecycle import estimating
from arena.contest.roster.entrants import Entrant
from arena.contest.settings import Settings
from arena.contest.tournament import groups
from arena.contest.tournament.schedule import schedule
from arena.durak import Rules
from arena.referee.job import Limits
from tests import virtual_clock

ROUNDS_OF_EVEN_BOTS = 7.54


@pytest.mark.parametrize(
    ("bots", "seconds", "workers"), [(16, 0.1, 2), (40, 0.005, 2), (30, 0.0005, 1)]
)
def test_the_likely_time_is_that_of_a_run(monkeypatch, bots, seconds, workers):
    typical = ROUNDS_OF_EVEN_BOTS, virtual_clock.MOVES_A_ROUND
    monkeypatch.setattr(estimating, "_typical_series", lambda _: typical)
    settings = Settings(series=2)
    lineups = schedule(groups.everyone(bots, 2), settings)
    speeds = [seconds + virtual_clock.MOVE_SECONDS] * bots
    estimate = estimating.estimate_from(lineups, speeds, settings, workers)
    played = virtual_clock.round_robin([virtual_clock.steady(seconds)] * bots, workers)
    assert estimate.likely_seconds == pytest.approx(played.seconds, rel=0.08)


def test_a_time_bank_adds_itself_and_its_increments_to_each_round_at_worst(monkeypatch):
    monkeypatch.setattr(estimating, "_typical_series", lambda _: (1, 40))

    def estimate(**bank):
        settings = Settings(rules=Rules(points_to_win=1), limits=Limits(**bank))
        return estimating.estimate_from([(0, 1)], [0.1, 0.1], settings, workers=1)

    plain, banked = estimate(), estimate(time_bank=10, time_increment=0.05)
    assert banked.likely_seconds == plain.likely_seconds
    assert banked.worst_seconds - plain.worst_seconds == pytest.approx(2 * (2 * 10 + 40 * 0.05))


def test_a_sample_covers_a_sweep_and_each_value_of_a_parameter_that_cycles():
    variants = [Entrant("bot", 0, "", f"a={a},b={b}") for a in range(80) for b in range(4)]
    places = [variants.index(each) for each in estimating._sample(variants)]
    assert [at // 40 for at in places] == list(range(8))
    assert len({at % 4 for at in places}) > 2
    assert all(estimating._sample(variants[:few]) == variants[:few] for few in range(1, 9))


def test_a_dry_run_of_a_sweep_times_a_sample_aloud_on_the_workers_given(cli, monkeypatch):
    pools, real = [], estimating.WorkerPool
    monkeypatch.setattr(estimating, "WorkerPool", lambda size: pools.append(size) or real(size))
    monkeypatch.setattr(estimating, "_SAMPLED_VARIANTS", 2)
    done = cli("tournament", "run", "lowest:a=1..20", "--series=2", "--dry-run", "--workers=1")
    assert done.stdout.startswith("20 bots on 1 worker, 380 series.")
    assert "Timing 2 bots, as a sample of 20.\nTimed 1 of 2.\nTimed 2 of 2." in done.stderr
    assert pools == [1]

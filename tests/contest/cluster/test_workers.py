"""What a worker needs, fetches and keeps, and why it may be turned away."""

import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest

import arena
from arena import contest
from arena.contest.cluster import worker_set
from tests.contest.cluster.loopback import Cluster, exported
from tests.referee.jobs import AMPLE_SECONDS, BAD_BOTS, needs_sandbox
from tests.referee.watching import wait_until

SETTINGS = contest.Settings(
    series=4,
    seed="far",
    rules=contest.Rules(points_to_win=1),
    limits=contest.Limits(move_time=AMPLE_SECONDS),
)
HEAVY = """
from pathlib import Path

assert Path("data/weights").read_bytes() == bytes(range(256)) * 20_000
assert Path("built").exists() and Path("data/empty").exists()

def play(view):
    return view.legal_moves[-1]
"""
PICKY = """
from arena.sdk import parameter

AT = int(parameter("at", "its default does not start"))

def play(view):
    return view.legal_moves[AT % len(view.legal_moves)]
"""


class StopError(Exception):
    pass


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    """A cluster of one worker, which is started while there is no scheduler."""
    pytest.importorskip("distributed")
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.start_scheduler()
        cluster.scheduler.kill()
        worker = cluster.start_worker("worker")
        worker.wait_to_say("Waiting for the scheduler")
        cluster.start_scheduler()
        worker.wait_to_say("Joined")
        yield cluster, worker


def test_a_worker_fetches_and_builds_a_bot_once_and_plays_as_the_coordinator_would(
    pair, home, tmp_path
):
    cluster, worker = pair
    (tmp_path / "heavy/data").mkdir(parents=True)
    (tmp_path / "heavy/bot.py").write_text(HEAVY)
    (tmp_path / "heavy/bot.toml").write_text('build = "echo > built"')
    (tmp_path / "heavy/data/weights").write_bytes(bytes(range(256)) * 20_000)
    (tmp_path / "heavy/data/empty").touch()
    bots = [tmp_path / "heavy", BAD_BOTS / "misplaying/sloppy.py"]

    def kept():
        files = [*worker.home.glob("bots/*/data/weights"), *worker.home.glob("builds/*/built")]
        return [(file.name, file.stat().st_mtime_ns) for file in files]

    contest.run_tournament(home, bots, name="cup", settings=SETTINGS, run=cluster.run())
    first = kept()
    contest.extend(home, "cup", series=2, run=cluster.run())
    assert [name for name, _ in first] == ["weights", "built"]
    assert kept() == first
    assert list(worker.home.glob("arena.db*")) == list(worker.home.glob("incoming/*")) == []
    with contest.Home(tmp_path / "local") as local:
        contest.run_tournament(local, bots, name="cup", settings=SETTINGS)
        contest.extend(local, "cup", series=2)
        assert exported(home) == exported(local)


def test_a_tuning_brings_new_entrants_to_the_workers_and_ends_as_at_home(pair, home, tmp_path):
    (tmp_path / "picky.py").write_text(PICKY)
    bot, settings = f"{tmp_path / 'picky.py'}:at=0|1|2", replace(SETTINGS, series=12)
    far = contest.tune(home, bot, "lowest", name="cup", settings=settings, run=pair[0].run())
    assert {fault.reason for fault in contest.report(home, "cup").faults} == {"startup"}
    with contest.Home(tmp_path / "local") as local:
        assert contest.tune(local, bot, "lowest", name="cup", settings=settings) == far
        assert exported(home) == exported(local)


def test_a_bot_that_starts_nowhere_is_charged_as_at_home(pair, home):
    bots = [BAD_BOTS / "crashing/dies_at_start.py", "lowest"]
    report = contest.run_tournament(home, bots, settings=SETTINGS, run=pair[0].run())
    assert {row.name: row.faults for row in report.standings} == {"lowest": 0, "dies_at_start": 4}


def test_a_job_does_not_hold_up_another_runs_bots_and_ends_when_nobody_waits(pair, home, tmp_path):
    cluster, worker = pair
    (tmp_path / "second").mkdir()
    (tmp_path / "second/bot.py").write_text("def play(view):\n    return view.legal_moves[0]\n")
    (tmp_path / "second/came").touch()

    def stop_once_it_came(_):
        if any(worker.home.glob("bots/*/came")):
            raise StopError

    def stop_once_it_hangs(_):
        if worker.bots():
            run = cluster.run(on_progress=stop_once_it_came)
            with contest.Home(tmp_path / "other") as other:
                contest.run_tournament(other, [tmp_path / "second", "lowest"], run=run)

    settings = contest.Settings(limits=contest.Limits(move_time=600))
    run = cluster.run(on_progress=stop_once_it_hangs)
    with pytest.raises(StopError):
        contest.run_tournament(
            home, [BAD_BOTS / "hanging/sleeps.py", "lowest"], settings=settings, run=run
        )
    wait_until(lambda: not worker.process.children())


@needs_sandbox
def test_unfit_workers_are_turned_away_with_the_reason_and_no_bot_is_charged(
    home, tmp_path, monkeypatch
):

    monkeypatch.setattr(worker_set, "UNFIT_SECONDS", 0)
    rare = tmp_path / "runtime/bin/rare-language"
    rare.parent.mkdir(parents=True)
    start = f"import sys; sys.path += {sys.path}; from arena.sdk.__main__ import main; main()"
    rare.write_text(f'#!/bin/sh\nexec {sys.executable} -c "{start}" "$@"\n')
    rare.chmod(0o755)
    (tmp_path / "rare").mkdir()
    (tmp_path / "rare/bot.py").write_text("def play(view):\n    return view.legal_moves[0]\n")
    (tmp_path / "rare/bot.toml").write_text('run = "rare-language bot.py"')
    for fit in (home.path, tmp_path / "fit/home"):
        fit.mkdir(parents=True, exist_ok=True)
        (fit / "arena.toml").write_text(f"runtimes = ['{tmp_path / 'runtime'}']")
    shutil.copytree(Path(arena.__file__).parent, tmp_path / "other/arena")
    (tmp_path / "other/arena/news.py").touch()

    with Cluster(tmp_path) as cluster:
        cluster.start_scheduler()
        reasons = {
            "It has release": cluster.start_worker("old", PYTHONPATH=str(tmp_path / "other")),
            "The sandbox is required": cluster.start_worker("open", PATH=os.devnull),
            "rare-language: not found": cluster.start_worker("bare"),
        }
        for worker in reasons.values():
            worker.wait_to_say("Joined")
        bots = [tmp_path / "rare", "lowest"]
        with (
            pytest.warns(UserWarning, match="is turned away"),
            pytest.raises(contest.ArenaError, match="Every worker was turned away") as refusal,
        ):
            contest.run_tournament(home, bots, name="cup", settings=SETTINGS, run=cluster.run())
        for reason, worker in reasons.items():
            assert reason in str(refusal.value)
            assert reason in worker.said().partition("This worker was turned away")[2]
        assert exported(home) == []

        cluster.start_worker("fit").wait_to_say("Joined")
        with pytest.warns(UserWarning, match="is turned away"):
            report = contest.resume(home, "cup", run=cluster.run())
    assert report.tournament.is_finished
    assert [row.faults for row in report.standings] == [0, 0]


def test_a_workers_damaged_copy_is_sent_again_before_a_run_and_during_one(pair, home, tmp_path):
    cluster, worker = pair
    (tmp_path / "frail").mkdir()
    (tmp_path / "frail/bot.py").write_text(
        "open('part').read()\ndef play(view): return view.legal_moves[0]"
    )
    (tmp_path / "frail/part").write_text("of frail")
    bots = [tmp_path / "frail", "lowest"]
    contest.run_tournament(home, bots, name="cup", settings=SETTINGS, run=cluster.run())
    (part,) = worker.home.glob("bots/*/part")
    part.unlink()

    def damage_once_it_is_back(_confinement):
        part.unlink()

    with (
        mock.patch("arena.contest.cluster.executor.WorkerSet") as workers,
        pytest.warns(UserWarning, match="had a damaged copy"),
    ):
        workers.side_effect = lambda setup, _: worker_set.WorkerSet(setup, damage_once_it_is_back)
        report = contest.extend(home, "cup", series=2, run=cluster.run())
    assert report.tournament.is_finished and not report.faults
    assert part.read_text() == "of frail"

"""Whatever befalls a cluster, at most a `resume` later the export is that of a local run."""

import subprocess
import sys

from arena import contest
from tests.contest.cluster.loopback import Cluster, exported
from tests.postgresql import on_postgresql
from tests.referee.watching import wait_until

# The real command, with small jobs and little patience.
COORDINATOR = """
from arena.cli.main import main
from arena.contest.play import job_size
from arena.contest.cluster import machine

job_size.MAX_SIZE, machine.PATIENCE_SECONDS = 2, 3
main()
"""
ONE_ROUND = "basic,points_to_win=1"
TERMS = ["--name", "cup", "--seed", "mishaps", "--move-time", "30s", "--rules", ONE_ROUND]


@on_postgresql
def test_no_round_is_lost_or_doubled(tmp_path, home, key, postgresql, cli, monkeypatch):
    def coordinate(*words):
        command = [sys.executable, "-c", COORDINATOR, "tournament", *words]
        command += ["--scheduler", cluster.url, *cluster.flags]
        started = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        cluster.enter_context(started)
        cluster.callback(started.kill)
        return started

    def stored():
        return sum(each.series_done for each in contest.tournaments(home))

    def goes_on():
        before = stored()
        wait_until(lambda: stored() > before or coordinator.poll() is not None)
        assert coordinator.poll() is None, coordinator.stderr.read()

    tournament = ["run", "random", "counter", "--series", "4000", *TERMS]
    with Cluster(tmp_path, tls=key) as cluster:
        cluster.start_scheduler()
        killed, frozen = cluster.start_worker("killed"), cluster.start_worker("frozen")
        coordinator = coordinate(*tournament)

        bots = wait_until(killed.bots)
        killed.kill()
        wait_until(lambda: not any(bot.is_running() for bot in bots))
        goes_on()

        wait_until(frozen.bots)
        frozen.process.suspend()
        late = cluster.start_worker("late")
        held = max(series_stored(home)) + 4  # its job of four series ends here at the latest
        wait_until(lambda: series_stored(home) >= set(range(1, held + 1)))
        frozen.process.resume()

        cluster.scheduler.kill()
        cluster.start_scheduler()
        late.wait_to_say("(?s)Joined.*Joined")
        goes_on()

        coordinator.kill()
        coordinator.wait()
        coordinator = coordinate("resume", "cup")
        goes_on()

        postgresql.restart()
        assert "arena tournament resume cup --scheduler" in coordinator.communicate(timeout=60)[1]
        assert coordinate("resume", "cup", "--wrap-up").wait(120) == 0
        assert "Traceback" not in late.said() + frozen.said() + cluster.scheduler.said()

    tournament[4] = str(stored())
    monkeypatch.delenv("ARENA_DATABASE_URL")
    cli("tournament", *tournament, "--home", tmp_path / "local")
    with contest.Home(tmp_path / "local") as local:
        assert exported(home) == exported(local)
        assert contest.rankings(home, "cup") == contest.rankings(local, "cup")


def series_stored(home):
    return {stored.series for stored in contest.export(home, "cup")}

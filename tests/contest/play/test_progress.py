"""What a running tournament says of itself, and what is kept when it stops."""

from dataclasses import replace

import pytest

from arena import contest
from arena.contest.play import progress
from arena.contest.tournament import catalog
from arena.store.home import database_of

THINKS = "import time\ndef play(view):\n    time.sleep(0.006)\n    return view.legal_moves[0]\n"
SETTINGS = contest.Settings(
    series=400, rules=contest.Rules(points_to_win=1), limits=contest.Limits(move_time=30)
)


def test_all_that_is_called_done_is_kept_and_others_see_it_playing(home, tmp_path, monkeypatch):
    def watch(now):
        with contest.Home(home.path) as other:
            seen.append((now, contest.tournaments(other)[0]))
        if now.series_done:
            raise KeyboardInterrupt

    monkeypatch.setattr(progress, "_PUBLISH_SECONDS", 0)
    monkeypatch.setattr("arena.contest.play.job_size.FIRST_SECONDS", 4)
    (tmp_path / "thinks.py").write_text(THINKS)
    seen, run = [], contest.Run(workers=1, on_progress=watch)
    with pytest.raises(KeyboardInterrupt):
        contest.run_tournament(home, [tmp_path / "thinks.py", "lowest"], settings=SETTINGS, run=run)

    for now, stored in seen:
        assert (stored.is_playing, stored.series_done) == (True, now.series_done)
        assert stored.series_in_play == round(now.series_in_flight)
        assert stored.seconds_left == now.seconds_left
    assert any(now.series_in_flight and now.seconds_left for now, _ in seen)
    (stopped,) = contest.tournaments(home)
    assert (stopped.is_playing, stopped.series_in_play, stopped.seconds_left) == (False, 0, None)
    kept = {each.series for each in contest.export(home, stopped.name)}
    assert len(kept) == stopped.series_done == seen[-1][0].series_done < 400


def test_a_run_that_was_killed_is_soon_no_longer_called_playing(home, monkeypatch):
    def die(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(progress.Reporter, "close", lambda _: None)
    with pytest.raises(KeyboardInterrupt):
        settings, run = replace(SETTINGS, series=2), contest.Run(on_progress=die)
        contest.run_tournament(home, ["random", "lowest"], name="t", settings=settings, run=run)
    assert contest.tournaments(home)[0].is_playing
    with database_of(home).writing() as session:
        catalog.find(session, "t").heard_at -= catalog.SILENCE_SECONDS
    assert not contest.tournaments(home)[0].is_playing

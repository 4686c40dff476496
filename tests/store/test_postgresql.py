"""What only a database server brings: its URL, its outages, and homes that share it."""

import json
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from arena import contest
from arena.contest.play import job_size
from arena.contest.tournament import catalog
from arena.durak.records.verify import verify
from arena.errors import DatabaseError
from arena.hosting.access import CONSOLE
from arena.hosting.contestant import uploads
from arena.hosting.organiser import log, organising
from arena.hosting.queues import play_queue, upload_queue
from arena.hosting.terms import set_terms
from arena.referee.confine import sandbox
from arena.store import database
from arena.store.home import database_of, lock
from arena.store.hosting_tables import ActRow
from tests.in_process import in_process
from tests.postgresql import on_postgresql
from tests.server.browsing import Client, stored_version
from tests.server.serving import GOOD_BOT, eventually, joined, serving

pytestmark = on_postgresql


@pytest.fixture
def other_home(tmp_path):
    with contest.Home(tmp_path / "other") as home:
        yield home


@contextmanager
def stopped(postgresql):
    postgresql.stop()
    try:
        yield
    finally:
        postgresql.start()


def write(home):
    with database_of(home).writing() as session:
        session.add(ActRow(who="test", what="wrote"))


@pytest.mark.parametrize("scheme", ["postgres", "postgresql+psycopg", "postgresql+psycopg2"])
def test_each_spelling_of_the_url_works(database_url, scheme):
    with contest.Home(database_url=database_url.replace("postgresql", scheme, 1)) as home:
        assert contest.bots(home) == []
    assert not (home.path / "arena.db").exists()


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert "pip install '.[postgresql]'" in cli("bots", exits=1).stderr


def test_a_database_out_of_reach_is_one_line_without_the_password(cli, tmp_path, monkeypatch):
    for url in (
        f"postgresql://arena:hunter2@/arena?host={tmp_path}",
        f"postgresql://arena@/arena?host={tmp_path}&password=hunter2",
        f"postgresql://arena:a@hunter2@/arena?host={tmp_path}",
        f"postgresql://arena:hunter2/arena?host={tmp_path}",
    ):
        monkeypatch.setenv("ARENA_DATABASE_URL", url)
        [said] = cli("bots", exits=1).stderr.splitlines()
        assert "ARENA_DATABASE_URL" in said
        assert "hunter2" not in said


def test_a_database_that_cannot_hold_every_name_is_refused(postgresql):
    url = postgresql.new_database("ENCODING LATIN1 TEMPLATE template0")
    with pytest.raises(contest.ArenaError, match="is in LATIN1"):
        contest.bots(contest.Home(database_url=url))


def test_a_writer_does_not_wait_for_ever(home, monkeypatch):
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0.1)
    with database_of(home).writing() as session:
        session.connection()
        with pytest.raises(DatabaseError, match="writing for too long"):
            write(home)


def test_homes_that_meet_a_new_database_at_once_all_work(tmp_path, arena):
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda name: arena("bots", "--home", tmp_path / name), "ab"))


def test_a_lock_keeps_out_another_home(home, other_home):
    refused = pytest.raises(contest.ArenaError, match="busy")
    with lock(home, "x", "busy"), refused, lock(other_home, "x", "busy"):
        pass
    with lock(other_home, "x", "busy"):
        write(other_home)


def test_whoever_lost_a_lock_in_a_restart_writes_no_more(home, other_home, postgresql):
    with lock(home, "x", "busy"):
        postgresql.restart()
        with lock(other_home, "x", "busy"):
            write(other_home)
        with pytest.raises(DatabaseError, match="connection to PostgreSQL broke"):
            write(home)
    write(home)
    assert len(log.acts(home, CONSOLE)) == 2


def test_a_lock_is_retaken_only_if_it_is_free(home, other_home, postgresql):
    with lock(home, "x", "busy", retake=True):
        postgresql.restart()
        with lock(other_home, "x", "busy"), pytest.raises(DatabaseError, match="busy"):
            write(home)
        write(home)


@in_process
def test_a_restart_in_mid_tournament_needs_only_a_resume(home, postgresql, monkeypatch, tmp_path):
    def play(home, **how):
        settings = contest.Settings(series=4, seed="cup", limits=contest.Limits(move_time=30))
        run = contest.Run(workers=1, **how)
        contest.run_tournament(home, ["lowest", "random"], name="cup", settings=settings, run=run)

    def restart_halfway(progress):
        if progress.series_done == 2 and not restarts:
            restarts.append(postgresql.restart())

    restarts = []
    with monkeypatch.context() as patch, pytest.raises(DatabaseError):
        patch.setattr(job_size, "MAX_SIZE", 1)
        play(home, on_progress=restart_halfway)
    assert contest.tournaments(home)[0].series_done == 2
    contest.resume(home, "cup", run=contest.Run(workers=1))
    with contest.Home(tmp_path / "unbroken", "") as unbroken:
        play(unbroken)
        assert list(contest.export(home, "cup")) == list(contest.export(unbroken, "cup"))


def test_an_outage_neither_refuses_an_upload_nor_unqueues_a_tournament(cup, monkeypatch):
    def fail(*_, **__):
        raise DatabaseError("It is down.")

    monkeypatch.setattr(sandbox, "problem", lambda: None)
    monkeypatch.setattr(upload_queue, "submit", fail)
    monkeypatch.setattr(play_queue, "resume", fail)
    uploads.receive(cup, joined(cup, "student1", "theirs").person, "bot.py", [GOOD_BOT.encode()])
    with database_of(cup).writing() as session:
        catalog.find(session, "cup").queued = True
    for step in (lambda: upload_queue.judge_next(cup), play_queue.PlayQueue(cup).play_next):
        with pytest.raises(DatabaseError):
            step()
    assert uploads.upload(cup, CONSOLE, 1).state in uploads.WAITING
    assert contest.tournaments(cup)[0].queued


def test_one_server_with_several_workers_keeps_a_busy_contest_consistent(
    home, other_home, cli, capfd
):
    def read():
        with Client(port, members["ada"]) as client:
            while not is_over.wait(0.5):
                statuses.update(
                    client.get(it).status_code for it in ("/", "/entry", "/tournaments")
                )

    def upload(name, number):
        with Client(port, members[name]) as client:
            return name, client.submit("/entry/uploads", f"{GOOD_BOT}# {number}\n").status_code

    def latest_have_played():
        if any(it.state in uploads.WAITING for it in uploads.uploads(home, CONSOLE)):
            return False
        played = {(it.name, it.version) for it in contest.rankings(home) if it.rounds_won}
        return played >= {("ada", 2), ("bea", 2)}

    members = {name: joined(home, name, name) for name in ("ada", "bea")}
    set_terms(home, CONSOLE, title="Cup", time_zone="UTC", deadline="", quota=1)
    (home.path / "arena.toml").write_text('move_time = "30s"\nrules = "basic,points_to_win=1"\n')
    for name in members:
        stored_version(home, name)  # so the uploads replace bots that are playing
    statuses, is_over = Counter(), threading.Event()
    with (
        serving(home.path, "--workers=3", database_url=home.database_url) as server,
        ThreadPoolExecutor(12) as threads,
    ):
        port = server.url.rpartition(":")[2]
        readers = [threads.submit(read) for _ in range(2)]
        try:
            answers = Counter(threads.map(upload, [*members] * 5, range(10)))
            for second in (home, other_home):
                said = cli("serve", "--home", second.path, "--port=0", exits=1).stderr
                assert "already being served" in said and "Traceback" not in said
            eventually(latest_have_played)
        finally:
            is_over.set()
        assert [reader.result() for reader in readers] == [None, None]
    assert "Traceback" not in capfd.readouterr().err
    assert set(statuses) == {200}
    assert answers == {("ada", 303): 1, ("ada", 429): 4, ("bea", 303): 1, ("bea", 429): 4}
    for member in members.values():
        assert [it.version for it in uploads.uploads(home, member.person)] == [2]
    for rung in contest.tournaments(home):
        rounds = [json.loads(line) for line in cli("export", rung.name).stdout.splitlines()]
        assert all(map(verify, rounds)) and len({it["id"] for it in rounds}) == len(rounds)
        assert len({it["series"] for it in rounds}) == rung.series_done
        standings = contest.rankings(home, rung.name)
        assert sum(it.rounds_won for it in standings) == len(rounds)
        assert sum(it.faults for it in standings) == 0


def test_a_hosted_contest_goes_on_after_an_outage(home, postgresql, capfd):
    member = joined(home, "student1@example.org", "mine")
    (home.path / "arena.toml").write_text('move_time = "30s"\n')
    organising.set_ladder(home, CONSOLE, False)
    stored_version(home, "other")
    with (
        serving(home.path, database_url=home.database_url) as server,
        Client(server.url.rpartition(":")[2], member) as client,
    ):
        assert client.submit("/entry/uploads", GOOD_BOT).status_code == 303
        eventually(lambda: "accepted as version 1" in client.get("/entry").text)
        organising.start_tournament(home, CONSOLE, name="cup", series=2)
        eventually(lambda: not organising.tournaments(home, CONSOLE)[0].queued)
        assert client.get("/tournaments/cup/export").text.count('"round":1,') == 2
        assert client.get("/tournaments/cu%00p").status_code == 404
        with stopped(postgresql):
            for path in ("/entry", "/", "/no-such-page"):
                answer = client.get(path)
                assert answer.status_code == 503
                assert "PostgreSQL" not in answer.text
        assert "mine" in client.get("/").text
        assert client.submit("/entry/uploads", GOOD_BOT).status_code == 303
    said = capfd.readouterr().err
    assert "Check that PostgreSQL is running" in said
    assert "Traceback" not in said

"""What holds on either database."""

import tarfile
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlmodel import select

from arena import contest
from arena.hosting.organiser.backup import back_up
from arena.hosting.queues.play_queue import roster_stamp
from arena.store.home import database_of
from arena.store.hosting_tables import ActRow
from arena.store.tables import BotRow
from tests.postgresql import on_both_databases

pytestmark = on_both_databases


@pytest.fixture
def database(home):
    with database_of(home).writing() as session:
        session.add_all(BotRow(name=name, key=name, current=0) for name in "ab")
    return database_of(home)


def count_up(database, pause=0.0):
    with database.writing() as session:
        bot = session.get(BotRow, 1)
        time.sleep(pause)
        bot.current += 1


def test_writers_take_turns(database):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(count_up, [database] * 12, [0.005] * 12))
    with database.reading() as session:
        assert session.get(BotRow, 1).current == 12


def test_a_reader_sees_one_moment(database):
    with database.reading() as session:
        before = session.exec(select(BotRow.current)).all()
        count_up(database)
        assert session.exec(select(BotRow.current)).all() == before


def test_writing_a_row_does_not_reorder_the_roster(database):
    count_up(database)
    with database.reading() as session:
        assert ["a" in bot for bot in roster_stamp(session)] == [True, False]


def test_nul_and_lone_surrogates_are_spelt_out(database, home):
    with database.writing() as session:
        session.add_all(ActRow(who="Žofie 🂡", what=what) for what in ("a\0b", "a\udcffb"))
    with database.reading() as session:
        stored = session.exec(select(ActRow.who, ActRow.what).order_by(ActRow.id)).all()
    assert stored == [("Žofie 🂡", r"a\x00b"), ("Žofie 🂡", r"a\udcffb")]
    with pytest.raises(contest.ArenaError, match="There is no tournament"):
        contest.report(home, "a\0")
    with pytest.raises(contest.ArenaError, match="No bot called"):
        contest.withdraw(home, "a\0")


def test_a_series_of_any_number_can_be_asked_for(cup):
    assert list(contest.export(cup, "cup", series=2**70)) == []
    whole = list(contest.export(cup, "cup"))
    assert list(contest.export(cup, "cup", series=range(-(2**70), 2**70))) == whole


def test_a_backup_is_a_home_on_sqlite_with_the_same_results(cup, tmp_path):
    back_up(cup, tmp_path / "backup.tar.gz")
    with tarfile.open(tmp_path / "backup.tar.gz") as archive:
        archive.extractall(tmp_path / "restored")
    with contest.Home(tmp_path / "restored", "") as restored:
        assert list(contest.export(restored, "cup")) == list(contest.export(cup, "cup"))
        assert contest.tournaments(restored) == contest.tournaments(cup)
        assert contest.rankings(restored) == contest.rankings(cup)

import csv
import io
import secrets
import zipfile

import pytest

from arena import contest
from arena.errors import ArenaError
from arena.hosting import terms
from arena.hosting.access import CONSOLE
from arena.hosting.changes.questions import UnconfirmedError
from arena.hosting.contestant import entries, uploads
from arena.hosting.identity import people
from arena.hosting.organiser import grading, log, organising
from arena.hosting.queues import play_queue
from arena.hosting.queues.play_queue import PlayQueue
from arena.referee.confine import sandbox
from tests.in_process import in_process
from tests.server.browsing import stored_version
from tests.server.serving import GOOD_BOT, joined, yes

SECOND = "def play(view):\n    return view.legal_moves[-1]\n"


@pytest.fixture
def student(home):
    """Their bot mine has two versions, and there is a staff bot."""
    person = joined(home, "student1", "mine").person
    (home.path / "arena.toml").write_text('move_time = "30s"\n')
    for name, source in [("mine", GOOD_BOT), ("mine", SECOND), ("bench", SECOND)]:
        stored_version(home, name, source)
    organising.set_staff(home, CONSOLE, "bench", True)
    return person


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize(
    "seed",
    [
        "42",
        "ab" * 20,
        "0123456789" * 4,
        "abcdefghijklmnopqrstuvwxyz012345",
        "the final of our spring contest, 2027",
    ],
)
def test_a_guessable_seed_is_refused(home, seed):
    with pytest.raises(ArenaError, match="could be guessed"):
        organising.start_tournament(home, CONSOLE, seed=seed)


def test_a_random_seed_is_taken_once(home, student):
    seed = secrets.token_hex(16)
    assert organising.start_tournament(home, CONSOLE, name="cup", seed=seed) == "cup"
    with pytest.raises(ArenaError, match="has been used"):
        organising.start_tournament(home, CONSOLE, seed=seed)


@in_process
def test_a_paused_tournament_rests_and_goes_on_when_resumed(home, student, monkeypatch):
    organising.set_ladder(home, CONSOLE, False)
    organising.start_tournament(home, CONSOLE, name="cup", series=2)

    def paused_as_it_begins(*arguments, **options):
        organising.set_playing(home, CONSOLE, "cup", False)
        return contest.resume(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(play_queue, "resume", paused_as_it_begins)
        assert PlayQueue(home).play_next()
    assert not PlayQueue(home).play_next()
    with pytest.raises(ArenaError, match="not finished"):
        organising.close_tournament(home, CONSOLE, "cup")

    organising.set_playing(home, CONSOLE, "cup", True)
    assert PlayQueue(home).play_next()
    organising.close_tournament(home, CONSOLE, "cup")
    (cup,) = organising.tournaments(home, CONSOLE)
    assert (cup.series_done, cup.queued, len(cup.seed)) == (2, False, 32)
    acts = [act.what.split()[0] for act in log.acts(home, CONSOLE, limit=4)]
    assert acts == ["closed", "resumed", "paused", "started"]


def test_the_ladder_rests_while_it_is_paused_or_the_disk_is_low(home, student, monkeypatch):
    climbs = []
    monkeypatch.setattr(play_queue, "ladder", lambda *_, run: climbs.append(run))
    keeper = PlayQueue(home)
    with monkeypatch.context() as patch:
        patch.setattr(terms, "LEAST_FREE_BYTES", 2**70)
        assert not keeper.play_next()
    organising.set_ladder(home, CONSOLE, False)
    assert not keeper.play_next()
    organising.set_ladder(home, CONSOLE, True)
    assert keeper.play_next() and len(climbs) == 1


def test_the_final_waits_for_the_freeze_and_for_the_queue(home, student, monkeypatch):
    monkeypatch.setattr(sandbox, "problem", lambda: None)  # no bot runs
    uploads.receive(home, student, "bot.py", [b"# queued"])
    with pytest.raises(ArenaError, match="Freeze the entries"):
        organising.start_tournament(home, CONSOLE, is_final=True)
    organising.set_frozen(home, CONSOLE, True)
    with pytest.raises(ArenaError, match="still holds 1"):
        organising.start_tournament(home, CONSOLE, is_final=True)


@in_process
def test_the_final_and_the_grades_take_the_chosen_version(home, student, cli, tmp_path):
    people.invite(home, CONSOLE, [people.Invitee(login="007", name="=1+1")])
    entries.choose_final(home, student, 1)
    organising.set_frozen(home, CONSOLE, True)
    organising.start_tournament(home, CONSOLE, name="cup", series=4, is_final=True)
    assert grading.grades(home, CONSOLE).ranked_by == "unfinished final cup"
    PlayQueue(home).play_next()

    said = cli("contest", "grades").stdout
    graded, absent = rows(said)
    (played,) = (it for it in contest.rankings(home, "cup") if it.name == "mine")
    share = played.rounds_won / (played.rounds_won + played.rounds_lost)
    assert played.version == 1
    assert (graded["status"], graded["version"], graded["ranked_by"]) == (
        "handed in",
        "1",
        "final cup",
    )
    assert [graded[it] for it in ("place", "place_best", "place_worst")] == ["1"] * 3
    assert float(graded["share_against_bench"]) == round(share, 4)
    assert graded["received"].endswith(" UTC")
    assert list(filter(None, absent.values())) == ['="007"', '="=1+1"', "nothing handed in"]

    cli("contest", "sources", "all.zip")
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        files = {name: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}
    assert files == {"grades.csv": said, "mine@1/bot.py": GOOD_BOT}

    def credit():
        row, _ = rows(cli("contest", "grades").stdout)
        return row["status"], row["place"], row["share_against_bench"]

    organising.set_disqualified(home, CONSOLE, "mine", True)
    assert credit() == ("disqualified", "", "")
    organising.set_disqualified(home, CONSOLE, "mine", False)
    people.revoke(home, CONSOLE, "student1")
    assert credit() == ("revoked", "", "")
    people.reset(home, CONSOLE, "student1")
    assert cli("contest", "grades").stdout == said


@in_process
def test_without_a_final_the_grades_go_by_all_rounds_of_the_final_version(home, student):
    organising.start_tournament(home, CONSOLE, series=2)
    PlayQueue(home).play_next()
    (graded,) = rows(grading.grades_csv(grading.grades(home, CONSOLE)))
    assert (graded["version"], graded["ranked_by"]) == ("2", "overall ranking")
    assert graded["share_against_bench"] == "0.5"  # they are the same program
    entries.choose_final(home, student, 1)
    (graded,) = rows(grading.grades_csv(grading.grades(home, CONSOLE)))
    assert (graded["version"], graded["status"]) == ("1", "handed in, not ranked")


@in_process
def test_a_second_final_needs_a_yes_and_has_three_ways_back(home, student, cli):
    def second_final():
        return organising.start_tournament(home, CONSOLE, series=2, is_final=True, consent=yes)

    organising.set_frozen(home, CONSOLE, True)
    organising.set_ladder(home, CONSOLE, False)
    organising.start_tournament(home, CONSOLE, name="cup", series=2, is_final=True)
    PlayQueue(home).play_next()
    organising.close_tournament(home, CONSOLE, "cup")
    graded = grading.grades(home, CONSOLE)
    with pytest.raises(UnconfirmedError, match="no longer by the final cup"):
        organising.start_tournament(home, CONSOLE, is_final=True)
    with pytest.raises(ArenaError, match="its result stands"):
        organising.cancel_tournament(home, CONSOLE, "cup", yes)

    organising.cancel_tournament(home, CONSOLE, second_final(), yes)
    assert grading.grades(home, CONSOLE) == graded
    second_final()
    cli("contest", "undo", log.acts(home, CONSOLE)[0].number, "--yes")
    assert grading.grades(home, CONSOLE) == graded
    assert [it.name for it in organising.tournaments(home, CONSOLE)] == ["cup"]
    assert not PlayQueue(home).play_next()

    second_final()
    PlayQueue(home).play_next()
    assert grading.grades(home, CONSOLE).ranked_by != "final cup"
    organising.choose_final(home, CONSOLE, "cup", yes)
    assert grading.grades(home, CONSOLE) == graded

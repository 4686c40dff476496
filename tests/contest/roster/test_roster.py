"""Submitting bots, their versions, and naming them as entrants."""

import re
from concurrent.futures import Future
from pathlib import Path

import pytest

from arena import contest
from arena.contest.roster import submitted
from arena.contest.roster.entrants import enter, labels
from arena.referee.results import Conduct, JobResult
from arena.store.home import files_of
from tests.in_process import in_process

BOT = "def play(view):\n    return view.legal_moves[0]\n"


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _every_trial_passes(monkeypatch):
    """test_submitting.py plays real ones."""
    played = Future()
    played.set_result(JobResult({}, {0: Conduct()}, 0.0, 0.0))
    monkeypatch.setattr("arena.contest.submission.submitting.begin_trial", lambda *_: played)


def saved(name, source=BOT, encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(source.encode(encoding))
    return path


def entered(home, *bots):
    return [entrant[:2] for entrant in enter(home, bots, distinct=False)]


def test_changed_files_are_the_next_version(home):
    first = contest.submit(home, saved("ann.py"))
    second = contest.submit(home, saved("ann.py", BOT + "# better"))
    assert [(each.version, each.is_new) for each in (first, second)] == [(1, True), (2, True)]
    assert [(bot.name, bot.version) for bot in contest.bots(home)] == [("ann", 2)]
    assert (files_of(home).folder(first.digest) / "bot.py").read_text() == BOT


def test_the_same_files_again_are_no_new_version(home):
    contest.submit(home, saved("ann.py"))
    saved("ann/bot.py")
    saved("ann/__pycache__/bot.pyc", "left by a run")
    for path in ("ann.py", "ann"):
        again = contest.submit(home, path)
        assert (again.name, again.version, again.is_new) == ("ann", 1, False)


def test_submitting_old_files_brings_their_version_back(home):
    sources = [BOT, BOT + "# 2", BOT]
    assert [contest.submit(home, saved("ann.py", each)).version for each in sources] == [1, 2, 1]
    assert entered(home, "ann", "ANN@2") == [("ann", 1), ("ann", 2)]
    assert contest.submit(home, saved("ann.py", BOT + "# 3")).version == 3


@pytest.mark.parametrize(
    ("file", "name"),
    [("my bot (2).py", "my-bot-2"), ("~draft.py", "draft"), ("дурак.py", "дурак"), ("_.py", "bot")],
)
def test_any_file_name_gives_a_usable_bot_name(home, file, name):
    assert contest.submit(home, saved(file)).name == name


@pytest.mark.parametrize(
    "source",
    [
        "\ufeff" + BOT.replace("\n", "\r\n"),
        "class Mine:\n    def play(self, view): ...",
        "from brain import play",
        "from brain import choose as play",
        "play = lambda view: 'take'",
    ],
)
def test_every_way_of_having_play_is_accepted(home, source):
    assert contest.submit(home, saved("ann.py", source)).is_new


def test_a_withdrawn_bot_comes_back_when_restored_or_changed_and_not_by_the_same_files(home, cli):
    def is_withdrawn():
        [bot] = contest.bots(home)
        return bot.withdrawn

    cli("submit", saved("in/ann.py"))
    assert "arena restore ann" in cli("withdraw", "ann").stdout
    assert "which is withdrawn" in cli("submit", "in/ann.py").stdout
    assert "still withdrawn" in cli("submit", "--all", "in").stdout
    assert is_withdrawn()
    assert "withdrawn" in cli("bots").stdout
    assert entered(home, "ann") == [("ann", 1)]
    cli("restore", "ANN")
    assert not is_withdrawn()
    cli("withdraw", "ann")
    cli("submit", saved("in/ann.py", BOT + "# mended"))
    assert not is_withdrawn()


def test_an_unforeseen_error_in_one_hand_in_does_not_stop_the_others(home, monkeypatch):
    def failing_for(name, real):
        def call(home, bot, *rest):
            if bot == name:
                raise OSError("the disk hiccuped")
            return real(home, bot, *rest)

        return call

    monkeypatch.setattr(submitted, "digests", failing_for("ann", submitted.digests))
    monkeypatch.setattr(submitted, "add_version", failing_for("bob", submitted.add_version))
    *refused, last = contest.submit_all(home, [saved(f"{it}.py") for it in ("ann", "bob", "cy")])
    assert ["OSError: the disk hiccuped" in each.summary for each in refused] == [True, True]
    assert [bot.name for bot in contest.bots(home)] == [last.name] == ["cy"]


@pytest.mark.filterwarnings("ignore:.* is not UTF-8")
def test_a_file_saved_again_as_utf_16_is_no_new_version(home):
    contest.submit(home, saved("ann.py"))
    assert not contest.submit(home, saved("ann.py", encoding="utf-16")).is_new


def test_a_submitted_bot_goes_before_a_sample_and_both_before_a_path(home):
    contest.submit(home, saved("lowest.py"))
    saved("lowest/bot.py", BOT + "# other")
    saved("random/bot.py")
    with pytest.warns(UserWarning, match="is taken for"):
        assert entered(home, "lowest", "./lowest") == [("lowest", 1), ("lowest", 0)]
        sample, folder = enter(home, ["random", "./random"], distinct=True)
    assert sample.digest != folder.digest


def test_a_path_to_submitted_files_is_that_version(home):
    contest.submit(home, saved("ann.py"))
    assert entered(home, "ann.py", Path("ann.py")) == [("ann", 1)] * 2


def test_two_paths_with_one_name_get_different_labels(home):
    paths = [saved("old/bot.py"), saved("new/bot.py", BOT + "# new")]
    old, new = enter(home, paths, distinct=True)
    assert labels([old, new]) == [f"bot (files {it.digest[:7]})" for it in (old, new)]
    assert contest.bots(home) == []


@in_process
def test_the_label_of_a_path_serves_for_its_logs_and_passes_an_audit(home, cli):
    contest.submit(home, saved("ann.py"))
    saved("new/ann.py", "def play(view):\n    raise KeyError('edited')\n")
    settings = contest.Settings(series=2, seed="1", rules=contest.Rules(points_to_win=1))
    cup = contest.run_tournament(home, ["ann", "new/ann.py"], name="cup", settings=settings)
    submitted_label, path_label = (each.label for each in cup.standings)
    assert submitted_label == "ann@1"
    assert [len(contest.logs(home, it).faults) for it in (submitted_label, path_label)] == [0, 2]
    saved("cup.jsonl", cli("export", "cup").stdout)
    saved("cup.json", cli("rankings", "--json").stdout)
    assert (
        contest.audit("cup.jsonl", "1", cup.tournament.seed_hash, rankings="cup.json").series == 2
    )


@pytest.mark.parametrize(
    ("word", "file", "source", "warned"),
    [
        ("ann", "ann/bot.py", BOT + "# new", r"the submitted ann@1\. .* write \./ann in"),
        ("ann:depth=2", "ann.py", BOT + "# new", r"the submitted ann@1\. .* write \./ann\.py in"),
        ("ann", "ann/bot.py", "def play(", "the submitted ann@1"),
        ("lowest", "lowest/bot.py", BOT, r"the sample bot\. .* write \./lowest in"),
        ("ann", "ann/bot.py", BOT, None),
        ("ann", "ann/results.txt", "", None),
        ("ann@1", "ann/bot.py", BOT + "# new", None),
    ],
)
def test_a_name_that_hides_other_files_says_so(home, recwarn, word, file, source, warned):
    saved("handed/ann/bot.py")
    submitted.add_version(home, "ann", files_of(home).add({"bot.py": Path("handed/ann/bot.py")}), 0)
    saved(file, source)
    enter(home, [word])
    said = [str(each.message) for each in recwarn if "is taken for" in str(each.message)]
    assert [bool(re.search(warned, each)) for each in said] == ([True] if warned else [])


def test_a_name_in_a_tournament_file_says_that_it_hides_a_folder_beside_the_file(home):
    saved("club/lowest/bot.py")
    with pytest.warns(UserWarning, match=r"The files of .*club.lowest differ"):
        read = contest.read_tournament_file(home, saved("club/cup.toml", 'bots = ["lowest"]'))
    assert read.bots == ["lowest"]

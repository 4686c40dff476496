"""Damage to the arena's own files is never a bot's fault, and the same files repair it."""

import os
import shutil

import pytest

from arena import contest, seals
from arena.contest.tournament.benching import is_void
from arena.referee.blame import ChangedFilesError, DamageError
from arena.referee.building import damage
from arena.referee.job import Program
from arena.store.files import Files
from arena.store.results import read_results
from tests.in_process import in_process

BOT = "def play(view):\n    return view.legal_moves[0]\n"
SETTINGS = contest.Settings(
    series=2, seed="s", rules=contest.Rules(points_to_win=1), limits=contest.Limits(move_time=30)
)


def overwrite(file, text):
    file.chmod(0o755)
    file.write_text(text)


DAMAGES = {
    "no folder": shutil.rmtree,
    "missing": lambda folder: (folder / "bot.py").unlink(),
    "added": lambda folder: (folder / "bot.toml").write_text("not TOML"),
    "empty": lambda folder: overwrite(folder / "bot.py", ""),
    "changed": lambda folder: overwrite(folder / "bot.py", BOT.replace("0", "9")),
}


def written(tmp_path, name="mine", **files):
    (tmp_path / name).mkdir()
    for file, text in ({"bot.py": BOT} | files).items():
        (tmp_path / name / file).write_text(text)
    return tmp_path / name


def spoiling(trigger):
    """A bot that, with no sandbox, deletes the file that `trigger` names, as a failing disk may."""
    return f"""
from pathlib import Path
def play(view):
    if (trigger := Path({str(trigger)!r})).exists():
        Path(trigger.read_text()).unlink()
        trigger.unlink()
    Path("weights").read_text()
    return view.legal_moves[0]
"""


@in_process
@pytest.mark.parametrize("spoil", DAMAGES.values(), ids=DAMAGES)
def test_a_damaged_bot_is_refused_until_its_files_are_submitted_again(home, tmp_path, cli, spoil):
    mine = written(tmp_path)
    spoil(home.path / "bots" / contest.submit(home, mine).digest)
    for play in (
        lambda: contest.match(home, "mine", "lowest"),
        lambda: contest.run_tournament(home),
        lambda: contest.Game(home, ["mine"]),
    ):
        with pytest.raises(DamageError, match=r"copy of mine .* submit the same files again"):
            play()
    assert "is now repaired" in cli("submit", mine).stdout
    assert not contest.submit(home, mine).repaired
    assert not contest.match(home, "mine", "lowest", settings=SETTINGS).faults


@in_process
@pytest.mark.parametrize("how", ["no folder", "changed"])
def test_naming_a_sample_again_repairs_it_and_says_so(home, how):
    contest.match(home, "lowest", "lowest", settings=SETTINGS)
    DAMAGES[how](next(home.path.glob("bots/*/bot.py")).parent)
    with pytest.warns(UserWarning, match="lowest: .* is now repaired"):
        assert not contest.match(home, "lowest", "random", settings=SETTINGS).faults


def test_repairing_one_bot_repairs_all_that_share_the_damaged_file(tmp_path):
    files, mine = Files(tmp_path / "bots"), written(tmp_path) / "bot.py"
    first, second = files.add({"a": mine}), files.add({"b": mine})
    overwrite(files.folder(first) / "a", "spoilt")
    assert not files.has(first) and not files.has(second)
    files.add({"a": mine})
    assert files.has(first) and files.has(second)


def test_damage_in_the_middle_of_a_run_stops_it_and_costs_no_round(home, tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_SANDBOX", "off")
    trigger = tmp_path / "trigger"
    mine = written(tmp_path, weights="1", **{"bot.py": spoiling(trigger)})
    trigger.write_text(str(home.path / "bots" / contest.submit(home, mine).digest / "weights"))
    with pytest.raises(DamageError, match="copy of mine"):
        contest.run_tournament(home, ["mine", "lowest"], name="cup", settings=SETTINGS)
    assert list(contest.export(home, "cup")) == []
    assert contest.submit(home, mine).repaired
    report = contest.resume(home, "cup")
    assert report.tournament.is_finished and not report.faults


def test_a_build_that_is_damaged_in_play_is_made_again_and_the_run_goes_on(
    home, tmp_path, monkeypatch
):
    monkeypatch.setenv("ARENA_SANDBOX", "off")
    trigger = tmp_path / "trigger"
    files = {"bot.py": spoiling(trigger), "bot.toml": 'build = "echo 1 > weights"'}
    contest.submit(home, written(tmp_path, **files))
    trigger.write_text(str(*home.path.glob("builds/*/weights")))
    report = contest.match(home, "mine", "lowest", settings=SETTINGS)
    assert report.tournament.is_finished and not report.faults and not trigger.exists()


def test_a_guest_is_not_told_of_a_round_that_damaged_files_decided(home, tmp_path):
    digest = contest.submit(home, written(tmp_path)).digest
    with contest.Game(home, ["mine"], settings=SETTINGS) as game:
        DAMAGES["changed"](home.path / "bots" / digest)
        with pytest.raises(ChangedFilesError, match="no fault of the bot"):
            while game.view:
                game.play(game.view.legal_moves[0])
        assert game.results == []


@in_process
def test_a_damaged_build_is_made_again(home, tmp_path):
    contest.submit(home, written(tmp_path, **{"bot.toml": 'build = "echo made > built"'}))
    (built,) = home.path.glob("builds/*/built")
    built.write_text("")
    assert not contest.match(home, "mine", "lowest", settings=SETTINGS).faults
    assert built.read_text().strip() == "made"


def test_a_large_bot_is_read_again_only_when_it_changes_or_is_about_to_be_blamed(
    tmp_path, monkeypatch
):
    files = Files(tmp_path / "bots")
    digest = files.add({"weights": written(tmp_path, weights="1" * 2**21) / "weights"})
    weights = files.folder(digest) / "weights"
    guard = damage.FileGuard(Program("mine", weights.parent, digest=digest), [])
    assert files.has(digest)
    with monkeypatch.context() as rotten:
        rotten.setattr(seals, "hash_of_file", lambda path: "what a failing disk gives")
        assert files.has(digest)
        guard.check(before_blame=True)
        rotten.setattr(damage, "BLAME_AGE_SECONDS", 0)
        guard.check(before_blame=False)
        with pytest.raises(ChangedFilesError):
            guard.check(before_blame=True)
        assert not files.has(digest)
    assert files.has(digest)
    before = weights.stat()
    overwrite(weights, "2" * 2**21)
    os.utime(weights, ns=(before.st_atime_ns, before.st_mtime_ns + 1))
    assert not files.has(digest)


@pytest.mark.parametrize("size", [None, 0, 1, 4096, 20_000, -100])
def test_a_lost_database_in_a_home_with_bots_is_named_and_left_alone(cup, size):
    file = cup.path / "arena.db"
    left = None if size is None else file.read_bytes()[:size]
    file.unlink() if left is None else file.write_bytes(left)
    with pytest.raises(contest.ArenaError, match=r"arena\.db .*is damaged.* from a backup"):
        contest.bots(cup)
    assert (file.read_bytes() if file.exists() else None) == left


def test_a_workers_home_can_be_given_a_database(home, tmp_path):
    pytest.importorskip("distributed")
    from arena.contest.cluster.file_transfer import BotStore, batches_of

    files, store = Files(tmp_path / "bots"), BotStore(home)
    digest = files.add({"bot.py": written(tmp_path) / "bot.py"})
    home.path.mkdir()
    store.receive(digest, *batches_of(files.folder(digest)))
    store.keep(digest)
    assert contest.bots(home) == []


@pytest.mark.parametrize(
    ("results", "void"),
    [
        ("21,0:startup|21,0:startup", True),
        ("21,0:startup 12,1:memory|21,0:memory 12,1:startup", True),
        ("21,0:startup|12,1:startup", False),
        ("21,0:startup 12|21,0:startup", False),
        ("21,0:crash|21,0:crash", False),
        ("221,0:startup,1:startup|212,0:startup,2:startup|122,1:startup,2:startup", True),
        ("312,0:startup|123,2:startup|132,1:startup", False),
    ],
)
def test_a_meeting_is_void_if_two_bots_failed_to_start_throughout(results, void):
    assert is_void(read_results(results)) is void


@pytest.mark.parametrize("players", [2, 3])
def test_bots_that_both_fail_to_start_get_no_rated_rounds(home, tmp_path, players):
    dead = [written(tmp_path, name, **{"bot.toml": 'run = "exit 1"'}) for name in "ab"]
    rules = contest.Rules(players=players, points_to_win=1)
    settings = contest.Settings(series=players, seed="dead", rules=rules)
    bots = [*dead, "lowest"][:players]
    report = contest.run_tournament(home, bots, name="cup", settings=settings)
    assert [(it.group, it.rounds_won, it.series_won) for it in report.standings] == [
        (None, 0, 0)
    ] * players
    assert all(it.faults for it in report.standings if it.name != "lowest")
    if players == 2:
        assert contest.duel(home, *dead).verdict == "undecided"

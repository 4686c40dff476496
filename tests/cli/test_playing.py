"""The commands that play, with real bots."""

import json
import shlex
from dataclasses import replace

from arena import contest
from tests.in_process import in_process

QUICK = ("--rules", "points_to_win=1", "--move-time", "30s", "--workers", 1)

TALKER = """
def play(view):
    print("[bold]thinking\\x1b[2J of", view.legal_moves[-1])
    return view.legal_moves[-1]
"""


def offered(output):
    """The last command that the output suggests."""
    return shlex.split(output.rpartition(": arena ")[2])


def test_a_match_in_a_new_home_shows_prints_and_offers_a_replay_that_works(cli, tmp_path):
    (tmp_path / "bot.py").write_text(TALKER)
    elsewhere = ("--home", "my home")
    done = cli(
        "match", "bot.py", "lowest", "--prints", "--series", 1, "--seed", 1, *QUICK, *elsewhere
    )
    assert "--series 1 is rounded up to 2" in done.stderr
    assert "not secret" in done.stderr
    assert "bot takes\n       | [bold]thinking\\x1b[2J of take\n" in done.stdout
    assert "\x1b" not in done.stdout

    replayed = cli(*offered(done.stdout)).stdout
    assert replayed.endswith("bot is the durak.\n")
    assert replayed in done.stdout
    for listing in ("bots", "rankings"):
        assert json.loads(cli(listing, "--json", *elsewhere).stdout) == []


def test_a_fault_is_explained_once_and_its_record_verifies(cli, tmp_path):
    (tmp_path / "bot.py").write_text("def play(view):\n    raise ValueError('[/oops]')\n")
    done = cli("match", "bot.py", "bot.py", *QUICK)
    assert done.stderr.count("bot had 2 faults. The first was crash") == 1
    assert "ValueError: [/oops]" in done.stderr

    replayed = cli(*offered(done.stderr)).stdout
    assert "forfeits: crash" in replayed
    assert "ValueError: [/oops]" in replayed

    records = cli("export", "match-1").stdout
    first = json.loads(records.splitlines()[0])
    assert first["fault"] == {"seat": first["loser"], "reason": "crash"}
    (tmp_path / "r").write_text(records)
    assert cli("verify", "r").stdout == "2 rounds verified.\n"


@in_process
def test_a_tournament_takes_the_current_version_of_each_submitted_bot(cli, home, tmp_path):
    for name, move in (("ann", -1), ("bob", -1), ("ann", 0)):
        (tmp_path / "bot.py").write_text(f"def play(view): return view.legal_moves[{move}]")
        cli("submit", "bot.py", "--name", name)
    done = cli("tournament", "run", "--series", 2, *QUICK)
    assert done.stdout.startswith("tournament-1: 2 bots, 2 series")
    assert "not secret" not in done.stderr
    assert {(each.name, each.version) for each in contest.rankings(home)} == {
        ("ann", 2),
        ("bob", 1),
    }


@in_process
def test_the_demo_leaves_a_home_alone_and_says_what_to_try(cup, cli, monkeypatch):
    monkeypatch.setattr("arena.contest.first_run.demonstration.SERIES", 2)
    monkeypatch.setenv("ARENA_DATABASE_URL", f"sqlite:///{cup.path / 'arena.db'}")

    def contents():
        return {path: path.read_bytes() for path in cup.path.rglob("*") if path.is_file()}

    before = contents()
    shown = cli("demo", "--workers", 1).stdout
    assert contents() == before
    assert all(sample in shown for sample in ("random", "lowest", "thrifty", "counter"))
    assert "arena match bot.py lowest" in shown


def test_a_match_of_three_gives_no_share_that_would_leave_out_the_middle_places(
    cup, cli, monkeypatch
):
    played = contest.report(cup, "cup")
    three = replace(played, tournament=replace(played.tournament, rules=contest.Rules(players=3)))
    monkeypatch.setattr("arena.contest.match", lambda *_, **__: three)
    shown = cli("match", "mine", "lowest", "random").stdout
    assert "%" not in shown
    assert "won for the first out" in shown


@in_process
def test_a_match_as_json_is_its_report(cli):
    shown = cli("match", "random", "lowest", "--json", *QUICK).stdout
    assert shown == cli("tournament", "show", "match-1", "--json").stdout
    assert {each["name"] for each in json.loads(shown)["standings"]} == {"random", "lowest"}
    assert "Choose one" in cli("match", "random", "lowest", "--json", "--prints", exits=2).stderr


@in_process
def test_rankings_are_chosen_by_the_size_of_the_table(cli):
    def ranked(*words):
        return len(json.loads(cli("rankings", "--json", *words).stdout))

    cli("tournament", "run", "lowest:a=1..3", "--series", 1, "--players", 3, *QUICK)
    cli("tournament", "run", "lowest:a=1..2", "--series", 1, *QUICK)
    assert [ranked(), ranked("--players", 3), ranked("--players", 2), ranked("--teams")] == [
        2,
        3,
        2,
        0,
    ]
    assert ranked("--players", 3, "--rules", "points_to_win=1") == 3
    assert ranked("--players", 3, "--rules", "podkidnoy") == 0
    assert "Nothing is rated for" in cli("rankings", "--players", 5).stderr
    assert "Choose one" in cli("rankings", "--players", 3, "--tournament", "x", exits=2).stderr
    assert "4 players" in cli("rankings", "--players", 3, "--teams", exits=2).stderr

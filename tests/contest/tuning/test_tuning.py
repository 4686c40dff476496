"""Whole tunings, with series of one round."""

import json
from collections import Counter, defaultdict
from dataclasses import replace

import pytest

from arena import contest
from arena.contest.tuning.reading import names_read, warn_of_slips
from arena.contest.tuning.space import Space
from arena.durak.decks import seed_hash
from tests.in_process import in_process, playing_in_process

SETTINGS = contest.Settings(
    series=240,
    seed="tuning",
    rules=contest.Rules(points_to_win=1),
    limits=contest.Limits(move_time=30),
)
QUICK = replace(SETTINGS, series=48)
BOT = """
from arena.sdk import parameter

SLIPS, STYLE = parameter("slips", 0.9), parameter("style", "meek")
IDLE, DEPTH = parameter("idle", 0), parameter("depth", 0)

def play(view):
    if STYLE == "meek" and view.rng.random() < 0.5:
        return view.legal_moves[-1]
    if view.rng.random() < SLIPS:
        return view.rng.choice(view.legal_moves)
    return view.legal_moves[0]
"""
WITH_A_MEMORY = """
HANDS = set()

class Bot:
    has_moved = False

    def play(self, view):
        if not self.has_moved:
            assert view.hand not in HANDS, "it has seen this deck"
            HANDS.add(view.hand)
            self.has_moved = True
        return view.legal_moves[-1 if view.rng.random() < 0.2 else 0]
"""
RANGES = "slips=0.0..1.0,style=bold|meek,idle=0..24,depth=3"


class StopError(Exception):
    pass


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuning")
    (folder / "mine.py").write_text(BOT)
    (folder / "wary.py").write_text(WITH_A_MEMORY)
    with contest.Home(folder / "home", database_url="") as home:
        with playing_in_process():
            bot = f"{folder / 'mine.py'}:{RANGES}"
            result = contest.tune(home, bot, folder / "wary.py", settings=SETTINGS)
        yield home, result, list(contest.export(home, result.name))


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.py").write_text(BOT)
    return tmp_path / "mine.py"


def test_it_finds_good_values_within_its_budget_and_says_which_mattered(tuned):
    home, result, rounds = tuned
    assert result.best["style"] == "bold"
    assert result.best["slips"] < 0.35
    assert type(result.best["idle"]) is int
    assert result.entrant.endswith(
        "mine.py:depth=3,idle={idle},slips={slips},style=bold".format(**result.best)
    )
    assert result.gain_low > 0
    assert "style" in result.effects
    assert ("idle" in result.effects, result.unread) == (False, [])
    assert (result.ended_by, result.series, len(rounds)) == ("budget", 240, 240)
    assert contest.rankings(home) == []


def test_the_candidates_of_a_stage_share_deals_and_no_process_sees_one_twice(tuned):
    home, result, rounds = tuned
    players = defaultdict(Counter)
    for stored in rounds:
        players[stored.record.deal].update(set(stored.bots) - {"wary"})
    assert {times for each in players.values() for times in each.values()} == {2}
    assert min(map(len, players.values())) == 2
    assert max(map(len, players.values())) == 12
    assert contest.report(home, result.name).faults == []
    twins = [it for it in rounds if it.record.deal == rounds[0].record.deal]
    first, last = (contest.find_round(home, it.id) for it in (twins[0], twins[-1]))
    assert first.seat_seeds == last.seat_seeds


def test_the_strength_is_that_on_deals_which_only_the_winner_and_the_defaults_played(tuned):
    _, result, rounds = tuned
    winner, defaults = f"mine:{result.entrant.rpartition(':')[2]}", "mine:depth=3"
    fresh = {it.record.deal for it in rounds if defaults in it.bots}
    played = [it for it in rounds if it.record.deal in fresh]
    assert played == rounds[-2 * result.rounds :]
    for bot, share in ((winner, result.share), (defaults, result.default_share)):
        won = [it.bots[it.record.outcome.loser] != bot for it in played if bot in it.bots]
        assert (len(won), sum(won) / len(won)) == (result.rounds, share)


def test_show_prints_the_result_and_no_ranking_of_lucky_candidates(tuned, cli):
    home, result, _ = tuned
    shown = cli("tournament", "show", result.name, "--home", home.path).stdout
    assert f"\n{result.entrant}\n" in shown
    assert f"the best won {result.share:.1%}" in shown
    assert "Rating" not in shown
    as_json = json.loads(cli("tournament", "show", "tune-1", "--json", "--home", home.path).stdout)
    assert as_json["tuning"]["best"] == result.best


def test_its_report_begins_with_the_winner_and_an_audit_says_why_it_does_not_apply(tuned, cli):
    home, result, _ = tuned
    where = "tune-1", "--home", home.path
    cli("report", *where, "--rounds", 0, "--out", home.path / "site")
    page = (home.path / "site" / "index.html").read_text(encoding="utf-8")
    assert f"The best values are {result.entrant.rpartition(':')[2]}.</b> On fresh deals" in page
    assert "medal-" not in page
    assert "arena audit" not in page + cli("tournament", "close", *where).stderr
    (export := home.path / "export.jsonl").write_text(cli("export", *where).stdout)
    with pytest.raises(contest.ArenaError, match="right only in a tuning"):
        contest.audit(export, SETTINGS.seed, seed_hash(SETTINGS.seed))


def test_whole_numbers_for_a_real_parameter_get_a_warning(mine):
    with pytest.warns(UserWarning, match=r"write slips=0\.0\.\.1\.0$") as warned:
        warn_of_slips(Space("mine:slips=0..1,idle=0..1"), names_read(mine.parent))
    assert len(warned) == 1


@in_process
def test_a_stopped_tuning_resumes_to_the_same_rounds_on_other_workers(home, mine, cli):
    def stop(progress):
        assert progress.series == 48
        if progress.series_done > 10:
            raise StopError

    def tune(name, **how):
        bot, run = f"{mine}:{RANGES}", contest.Run(**how)
        return contest.tune(home, bot, ["lowest"], name=name, settings=QUICK, run=run)

    whole = tune("whole", workers=1)
    with pytest.raises(StopError):
        tune("broken", workers=3, on_progress=stop)
    stopped = contest.tuning_result(home, "broken")
    assert (stopped.ended_by, stopped.best, stopped.share) == ("unfinished", None, None)
    assert stopped.series == contest.report(home, "broken").tournament.series_done
    assert "without --wrap-up" in cli("tournament", "resume", "broken", "--wrap-up", exits=1).stderr
    assert whole.entrant in cli("tournament", "resume", "broken").stdout
    assert contest.tuning_result(home, "broken") == replace(whole, name="broken")
    one, other = ([it.record for it in contest.export(home, name)] for name in ("whole", "broken"))
    assert one == other


@in_process
@pytest.mark.parametrize(
    ("source", "series", "warning"),
    [
        (BOT, 12, "never reads the parameter stile. Did you mean style?"),
        (BOT.replace('"slips"', '"sl" + "ips"'), 40, "seems never to read the parameter stile"),
    ],
    ids=["by its source", "by a probe"],
)
def test_it_warns_of_a_parameter_that_is_never_read(cli, mine, source, series, warning):
    mine.write_text(f"{source}# parameter('stile', 0)\n")
    words = "--against", "lowest", "--series", series, "--rules", "points_to_win=1", "--json"
    done = cli("tune", "mine.py:slips=0.0..1.0,stile=a|b", *words)
    result = json.loads(done.stdout)
    assert (done.stderr.count(warning), done.stderr.count("the parameter")) == (1, 1)
    assert result["unread"] == ["stile"]


@pytest.mark.parametrize(
    ("source", "is_complete"),
    [
        ("from arena import sdk\nsdk.parameter('a', 1)", True),
        ("from arena.sdk import parameter as p\nparameter('a', 1)", False),
        ("parameter('a', 1)\nfor n in 'bc': parameter(n, 1)", False),
        ("parameter('a', 1)\nread = parameter", False),
        ("parameter('a', 1)\nos.environ['ARENA_PARAMETERS']", False),
    ],
)
def test_the_source_is_trusted_only_if_it_spells_out_every_name(tmp_path, source, is_complete):
    (tmp_path / "bot.py").write_text(source)
    assert names_read(tmp_path) == ({"a": 1}, is_complete)


@in_process
@pytest.mark.parametrize("broken", ["candidates", "opponent"])
def test_faults_that_leave_nothing_to_learn_end_it_early(cli, mine, home, broken):
    (mine.parent / "broken.py").write_text("def play(view):\n    raise KeyError('oops')\n")
    bot, other = ("broken.py", "lowest") if broken == "candidates" else ("mine.py", "broken.py")
    done = cli("tune", f"{bot}:slips=0.0..1.0", "--against", other, "--series", 60, exits=1)
    assert done.stderr.count("The first was crash") == 1
    assert "tune-1 has no winner" in done.stderr
    assert contest.tuning_result(home, "tune-1").series <= 12
    assert "tune-1 has no winner" in cli("tournament", "resume", "tune-1", exits=1).stderr


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        (["lowest:a=3"], 1, "has nothing to tune"),
        (["lowest:a=1..5", "--series", 10], 1, "whole budget, from 12 to"),
        (["lowest:a=1..5", "--series", 20, "--budget", "1m"], 2, "Choose one"),
        (["lowest:a=1..5", "--rules", "players=3"], 1, "tables of two"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(cli, home, words, code, cause):
    assert cause in cli("tune", *words, "--against", "random", exits=code).stderr
    assert contest.tournaments(home) == []

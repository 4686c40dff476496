"""The knockout and the Swiss, with real bots."""

import json
from dataclasses import replace

import pytest

from arena import contest
from arena.contest import Knockout, Limits, Rules, Run, Settings, Swiss
from arena.contest.formats.duel import Duel
from arena.contest.lifecycle.creating import create
from arena.contest.lifecycle.starting import tournament_format
from tests.in_process import in_process

QUICK = Settings(series=2, seed="ties", rules=Rules(points_to_win=1), limits=Limits(move_time=30))
FLAGS = ["--seed", "ties", "--move-time", "30s", "--rules", "points_to_win=1", "--name", "night"]


class StopError(Exception):
    pass


def seeds(home, bots, choice):
    plan = tournament_format((), choice).plan(home, bots, Settings())
    return [each.name for each in plan.entrants]


@in_process
def test_a_knockout_of_twins_goes_to_the_better_seed_and_is_rated_nowhere(cup, cli, tmp_path):
    before = contest.rankings(cup)
    bots = ["mine", "mine:twin=1", "--format", "knockout", "--extra-pairs", 2, "--series", 2]
    said = cli("tournament", "run", *bots, *FLAGS).stdout
    assert "mine (1) beat mine:twin=1 (2) seed" in " ".join(said.split())
    assert "mine wins.\nA bracket is a show" in said
    shown = json.loads(cli("tournament", "show", "night", "--json").stdout)
    (tie,) = shown["ties"]
    assert (shown["winner"], tie["stage"], tie["series"]) == ("mine", "Final", [1, 2, 3, 4, 5, 6])
    assert tie["explanation"].endswith("after 2 extra pairs, so mine won as the better seed.")
    assert contest.rankings(cup) == before

    (tmp_path / "export").write_text(cli("export", "night").stdout)
    (tmp_path / "ranks").write_text(cli("rankings", "--tournament", "night", "--json").stdout)
    seed_hash = shown["tournament"]["seed_hash"]
    cli("audit", "export", "--seed", "ties", "--hash", seed_hash, "--rankings", "ranks")


@in_process
@pytest.mark.parametrize(
    ("choice", "series"), [(Knockout(double=True, extra_pairs=0), 8), (Swiss(), 4)]
)
def test_a_stopped_run_goes_on_to_the_same_end_on_other_workers(home, cli, choice, series):
    def stop(progress):
        if progress.series_done:
            raise StopError

    def run(name, **how):
        bots = ["random", "lowest", "thrifty"]
        contest.run_tournament(home, bots, format=choice, name=name, settings=QUICK, run=Run(**how))

    run("whole", workers=1)
    with pytest.raises(StopError):
        run("parts", on_progress=stop)
    said = cli("tournament", "show", "parts").stdout
    assert f"2 of {series} series" in said and "parts has no winner yet" in said
    assert "until its end" in cli("tournament", "resume", "parts", "--wrap-up", exits=1).stderr
    contest.resume(home, "parts", run=Run(workers=3))

    whole, parts = (contest.tie_report(home, name) for name in ("whole", "parts"))
    assert repr(whole) == repr(parts).replace("parts", "whole")
    for tie in (it for it in whole.ties if it.deciding_round):
        deciding = contest.find_round(home, tie.deciding_round)
        assert deciding.bots[1 - deciding.record.outcome.loser] == tie.winner
    assert bool(contest.rankings(home)) == isinstance(choice, Swiss)
    assert seeds(home, [], Knockout(seeding="whole")) == [it.bot for it in whole.places]


@in_process
def test_benched_bots_play_no_more_ties(home, tmp_path):
    (tmp_path / "broken.py").write_text("def play(view):\n    raise ValueError\n")
    bots = [tmp_path / "broken.py", "lowest"]
    settings = replace(QUICK, rules=Rules(points_to_win=10))
    contest.run_tournament(home, bots, format=Knockout(double=True), settings=settings)
    first, second = contest.tie_report(home, "knockout-1").ties
    assert second.explanation == "lowest won because broken was benched for its faults."
    assert (first.series, second.series) == ((1, 2), ())


def test_seeds_follow_the_order_given_or_a_ranking(cup):
    ranked = [each.name for each in contest.rankings(cup, "cup")]
    given = ["thrifty", *reversed(ranked)]
    assert seeds(cup, given, Knockout(top=3)) == given[:3]
    with pytest.warns(UserWarning, match="no place in the ranking: thrifty."):
        assert seeds(cup, given, Swiss(seeding="overall")) == [*ranked, "thrifty"]
    assert seeds(cup, [], Knockout(seeding="cup", top=2)) == ranked[:2]
    contest.withdraw(cup, "mine")
    assert seeds(cup, [], Knockout(seeding="cup")) == ["lowest", "random"]


def test_a_file_chooses_the_format_and_a_dry_run_counts_every_stage(cup, cli, tmp_path):
    def size(*flags):
        return cli("tournament", "run", "night.toml", "--dry-run", *flags).stdout

    lines = ['format = "knockout"', 'seeding = "cup"', 'move_time = "30s"', "series = 10"]
    (tmp_path / "night.toml").write_text("\n".join(lines))
    assert " 20 series" in size()
    assert " 40 series" in size("--double")
    assert " 30 series" in size("--format", "swiss", "--stages", 3, "--seeding", "cup")


@pytest.mark.parametrize(
    ("words", "exits", "cause"),
    [
        ("lowest --format knockout", 1, "at least 2 bots"),
        ("random:n=1..3 --format swiss --players 3", 1, "for tables of two"),
        ("random:n=1..4 --format swiss --stages 4", 1, "at most 3 stages"),
        ("random:n=1..4 --format knockout --budget 1m", 1, "takes no budget"),
        ("random:n=1..4 --format knockout --series 2000000", 1, "Lower --series"),
        ("random --against lowest --format knockout", 1, "Only a gauntlet"),
        ("--format knockout --seeding cup", 1, "no tournament called cup"),
        ("--format swiss --double", 2, "double needs the format knockout"),
        ("--top 8", 2, "top needs the format knockout or swiss"),
        ("--format knockout --extra-pairs -1", 2, "from 0 to 100"),
    ],
)
def test_what_makes_no_sense_is_refused(home, cli, words, exits, cause):
    assert cause in cli("tournament", "run", *words.split(), exits=exits).stderr
    assert contest.tournaments(home) == []


@pytest.mark.parametrize("format_", [Duel(), tournament_format((), Knockout())])
def test_a_format_that_cannot_be_extended_does_not_ask_to_be_finished_first(home, format_):
    name = create(home, format_.plan(home, ["lowest", "random"], Settings()), None)
    with pytest.raises(contest.ArenaError, match=f"A {format_.name} cannot be extended"):
        contest.extend(home, name, budget=5)
    with pytest.raises(contest.ArenaError, match="cannot give the seeds yet"):
        seeds(home, [], Swiss(seeding=name))

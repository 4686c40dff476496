import json
import os
import shlex
from dataclasses import replace

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from arena import contest, kit
from arena.cli.show.analysis import analysis_json, show_analysis
from arena.contest.analysis import valuing
from arena.contest.analysis.analysing import rounds_of
from arena.contest.analysis.kinds import kind_of
from arena.contest.analysis.workers import Workers
from arena.durak import Move, Reason, Round
from tests.bench.analysis import played
from tests.in_process import in_process

FLAWED = """
from arena.kit.local import player_for
sound = player_for("champion:level=4").play

def play(view):
    plain = [move for move in view.legal_moves if move.card and move.card.suit != view.trump]
    gives_up = view.is_defending and view.stock_size and plain and view.rng.random() < 0.5
    return "take" if gives_up else sound(view)
"""


@in_process
def test_a_planted_flaw_comes_first_with_examples_whose_commands_work(home, cli, tmp_path, capfd):
    (tmp_path / "flawed.py").write_text(FLAWED)
    brief = ("--series", 20, "--rules", "points_to_win=1", "--seed", 1, "--move-time", "30s")
    cli("match", "flawed.py", "lowest", *brief)
    found = contest.analyse(home, "match-1", "flawed.py", workers=1)
    first = found.kinds[0]
    assert first.kind == "took when it could have beaten cheaply"
    assert 0 < first.cost_low < first.cost < first.cost_high
    assert len({move.round for move in first.examples}) == 3
    move, example = first.examples[0], analysis_json(found)["kinds"][0]["examples"][0]
    assert (move.played, move.better.card in move.hand) == ("take", True)
    show_analysis(found)
    assert example["replay"] in capfd.readouterr().out

    replay = cli(*shlex.split(example["replay"])[1:]).stdout
    assert f"?? It {first.kind}. {move.advice}" in replay
    graph = replay.partition("The chance that flawed wins")[2].partition("\n")[2]
    assert graph.count("??") == replay.count("?? It ")
    assert "otherwise in 0 of 1 turn" in cli(*shlex.split(example["debug"])[1:]).stdout


def test_a_few_rounds_give_no_finding_however_bad_the_bot(cup, cli):
    done = cli("analyse", "cup", "--bot", "mine@1", "--rounds", 3, "--json")
    found = json.loads(done.stdout)
    assert "1 of 3 rounds analysed" in done.stderr
    assert (found["bot"], found["rounds"], found["kinds"]) == ("mine", 3, [])
    costs = [kind["cost"] for kind in found["unclear"]]
    assert costs
    assert costs == sorted(costs, reverse=True)


def test_cards_that_the_seat_could_not_see_change_nothing():
    [stored] = played("random", "lowest", 1)
    deal = stored.record.deal
    other = replace(deal, stock=(*deal.stock[:12], *deal.stock[-2:11:-1], deal.stock[-1]))

    def early_losses(deal):
        round_ = Round(deal)
        for _, move in stored.record.moves:
            if len(round_.stock) <= 18:
                break
            round_.play(move)
        round_.forfeit(1, Reason.CRASH)
        decisions = valuing.decisions(replace(stored, record=round_.record()), 0, 0)
        return [(it.chance, valuing.quick_loss(it)) for it in decisions if it.view.stock_size > 18]

    assert any(loss for _, loss in early_losses(deal))
    assert early_losses(deal) == early_losses(other)


def test_endgame_losses_are_the_blunders_that_the_solver_finds():
    blunders = 0
    for stored in played("random", "random", 6):
        review = kit.review(stored.record)
        exact = {
            it.number: valuing.quick_loss(it).cost
            for it in valuing.decisions(stored, 0, 4 * kit.solver.REVIEW_NODES)
            if it.exact_cost and it.number >= review.solved_from
        }
        assert exact == {it.number: 1 for it in review.blunders if it.seat == 0}
        blunders += len(exact)
    assert blunders


@pytest.mark.parametrize("rules", ["perevodnoy,players=3", "basic,players=4,teams=true"])
def test_larger_tables_have_chances_too(rules, monkeypatch):
    monkeypatch.setattr(valuing, "CLOSE_GUESSES", 4)
    seats = contest.Rules.parse(rules).players
    record = kit.play_round(["lowest"] * seats, rules=rules)
    stored = replace(next(played("lowest", "lowest", 1)), record=record)
    loser = record.outcome.losers[0]
    chances = contest.winning_chances(stored, loser)
    assert chances.result == 0
    assert 0 <= min(chances.before.values()) < max(chances.before.values()) <= 1


@pytest.mark.parametrize(
    ("before", "move", "better", "words"),
    [
        ("", "KD", "6C", "led high"),
        ("", "7S", "KD", "led a trump"),
        ("", "6C", "7C", "led low when it had more cards of a higher rank"),
        ("7C", "take", "8C", "took when it could have beaten cheaply"),
        ("7D", "take", "9S", "took rather than spend a trump"),
        ("7D", "9S", "take", "beat with a trump while the stock was deep"),
        ("7C", "AC", "8C", "beat with a higher card than it needed"),
        ("7C 8C", "pass", "7D", "passed with a cheap card to add"),
        ("7C 8C", "7S", "7D", "added a trump that was better kept"),
    ],
)
def test_a_difference_is_put_into_a_players_words(before, move, better, words):
    stock = "6H 7H 8H 9H TH JH QH AS"
    position = kit.position("6C 7C 7D KD 7S | 8C AC 9S 6D", stock=stock)
    for made in before.split():
        position.play(made)
    assert kind_of(position.view(position.seat_to_move), Move(move), Move(better)) == words


def test_a_bot_is_found_by_name_or_path_and_a_mistake_is_explained(cup, cli):
    assert "Did you mean mine?" in cli("analyse", "cup", "--bot", "mime", exits=1).stderr
    assert "Choose from mine, lowest" in cli("analyse", "cup", "--bot", "x", exits=1).stderr
    assert "seats 0 to 1, not 2" in cli("replay", "cup:1:1", "--seat", 2, exits=1).stderr
    label, rounds = rounds_of("bots/mine.py", contest.export(cup, "cup"), "cup", 5)
    assert [label in it.bots for it in rounds] == [True] * 5
    twins = [replace(rounds[0], bots=("mine@1", "mine@2"))]
    with pytest.raises(contest.ArenaError, match="Choose from mine@1, mine@2"):
        rounds_of("mine", twins, "cup", 5)


@pytest.mark.parametrize(
    ("bot", "labels"),
    [
        ("./mine", ("mine (files 1fb02a6)", "mine@1")),
        ("mine.py:b=2,a=1", ("mine:a=1,b=2", "mine:a=2,b=2")),
        ("bots/mine.v2", ("mine.v2", "lowest")),
        (".", ("here", "lowest")),
    ],
)
def test_a_bot_is_found_by_the_words_that_entered_it(bot, labels, tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    stored = replace(next(played("lowest", "lowest", 1)), bots=labels)
    assert rounds_of(bot, [stored], "cup", 1)[0] == labels[0]


@in_process
def test_more_rounds_than_any_tournament_has_mean_all_of_them(home, cli):
    cli("match", "lowest", "random", "--series", 2, "--rules", "points_to_win=1", "--seed", 1)
    assert contest.analyse(home, "match-1", "lowest", rounds=10**30).rounds >= 2


def test_a_rounds_chances_take_one_thread_of_numpy(monkeypatch):
    threads, real = set(), valuing.decisions

    def decisions(*arguments):
        threads.update(library["num_threads"] for library in threadpool_info())
        return real(*arguments)[:1]

    monkeypatch.setattr(valuing, "decisions", decisions)
    with threadpool_limits(2):
        contest.winning_chances(next(played("lowest", "lowest", 1)), 0)
    assert threads <= {1}


def test_a_worker_that_dies_is_reported():
    with Workers(1) as pool, pytest.raises(contest.ArenaError, match="died"):
        list(pool.map(os._exit, [1]))

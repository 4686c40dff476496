"""Rounds and series played in this process."""

import sys
from types import ModuleType

import pytest

from arena import contest
from arena.durak import Rules
from arena.kit import IllegalMove, local, play_round, play_series


def first(view):
    return view.legal_moves[0]


class Bot:
    def __init__(self):
        self.results = []

    def play(self, view):
        assert view.round_number == len(self.results) + 1
        return first(view)

    def round_over(self, result):
        self.results.append(result)


def module(**names):
    made = ModuleType("mine")
    vars(made).update(names)
    return made


def test_a_series_is_the_first_of_a_match_with_the_same_seed(home):
    names, rules = ["random", "lowest"], "perevodnoy"
    limits = contest.Limits(move_time=30)
    settings = contest.Settings(series=1, seed="7", rules=Rules.parse(rules), limits=limits)
    report = contest.match(home, *names, settings=settings, run=contest.Run(workers=1))
    stored = [each.record for each in contest.export(home, report.tournament.name, series=1)]
    local = play_series(names, seed=7, rules=rules)
    assert [record.to_json() for record in local] == [record.to_json() for record in stored]


def test_a_round_is_the_first_of_its_series_and_the_seed_picks_it():
    bots = [first, first]
    assert play_round(bots, seed=1) == play_series(bots, seed=1)[0] != play_round(bots, seed=2)


@pytest.mark.parametrize("bot", [Bot, Bot(), module(play=first), module(Bot=Bot)])
def test_a_class_an_object_or_a_module_plays_as_a_function_does(bot):
    assert play_series([bot, first]) == play_series([first, first])


def test_a_bot_is_told_how_each_round_ended():
    bot = Bot()
    records = play_series([first, bot])
    assert [result.outcome for result in bot.results] == [record.outcome for record in records]
    assert [result.series_over for result in bot.results] == [False] * (len(records) - 1) + [True]
    assert bot.results[-1].score[1] == sum(result.won for result in bot.results)


def test_the_bots_set_the_number_of_players():
    assert len(play_round([first] * 4, rules="basic,teams").deal.hands) == 4
    with pytest.raises(ValueError, match="the rules are for 3 players, not 2"):
        play_round([first, first], rules=Rules(players=3))


@pytest.mark.parametrize("bot", [None, module(), dict])
def test_what_is_no_bot_is_refused_with_what_would_be(bot):
    with pytest.raises(TypeError, match="is not a bot: give a play function"):
        play_round([bot, first])


def test_a_bots_mistake_is_raised_and_not_forfeited():
    with pytest.raises(IllegalMove, match="the attacker must lead"):
        play_round([lambda view: "pass"] * 2)


def test_a_name_that_is_no_samples_is_refused_with_those_that_are():
    with pytest.raises(ValueError, match="'best' is not a sample bot: choose random, lowest"):
        play_round(["best", "lowest"])


def test_the_champion_is_named_beside_the_callers_own_module_called_network(monkeypatch):
    mine, path = module(), sys.path[:]
    monkeypatch.setitem(sys.modules, "network", mine)
    local._load_sample.cache_clear()
    assert play_round(["champion", "random"]).outcome.loser == 1
    assert sys.modules["network"] is mine
    assert sys.path == path

"""Both ends of the stream in memory: a bot learns all that its seat may know, and no more."""

import copy
from dataclasses import replace
from random import Random

import pytest

from arena.durak import DECK, Rules
from arena.durak.decks import Decks, turn_seed
from arena.durak.masks import codes_in, mask_of
from arena.referee.job import Meeting
from arena.referee.tables.table import Table
from arena.sdk.answering import Answerer
from arena.sdk.loading import LoadedBot
from arena.v1 import bot_pb2 as pb
from arena.wire import move_message, rules_message
from tests.referee.jobs import job_of

RULE_SETS = [
    Rules(points_to_win=2),
    Rules(points_to_win=2, max_attacks=6, throw_in_after_take=True, draws=True, transfer=True),
    Rules(points_to_win=1, beat_any_suit=True),
    Rules(points_to_win=1, players=3, throw_in_after_take=True),
    Rules(points_to_win=1, players=4, teams=True),
    Rules(points_to_win=1, players=5, transfer=True),
]
each_rule_set = pytest.mark.parametrize("rules", RULE_SETS, ids=str)


def table_for(rules, meeting):
    return Table(7, job_of([], rules=rules).setup, Meeting(meeting, tuple(range(rules.players))), 0)


def with_hidden_cards_shuffled(state, chance):
    """Deals anew all that the seat to move cannot place."""
    hands, stock, exposed = state["hands"][:], state["stock"], state["exposed"]
    others = [seat for seat in range(len(hands)) if seat != state["to_move"]]
    held = {seat: codes_in(hands[seat] & ~exposed) for seat in others}
    hidden = stock[1:] + [code for codes in held.values() for code in codes]
    chance.shuffle(hidden)
    for seat, codes in held.items():
        hands[seat] = hands[seat] & exposed | mask_of([DECK[hidden.pop()] for _ in codes])
    return state | {"hands": hands, "stock": stock[:1] + hidden}


@each_rule_set
def test_states_that_differ_only_in_hidden_cards_give_a_seat_the_same_bytes(rules):
    chance, differed = Random(1), 0
    for meeting in range(1, 6):
        table = table_for(rules, meeting)
        engine = table.engine
        while not table.round.is_over:
            sent, state = table.turn(), engine.state()
            engine.__setstate__(with_hidden_cards_shuffled(state, chance))
            differed += engine.state()["hands"] != state["hands"]
            assert table.turn() == sent
            engine.__setstate__(state)
            table.answer(pb.Answer(move=move_message(chance.choice(table.round.legal_moves))))
    assert differed > 50


@each_rule_set
def test_the_view_from_the_wire_is_the_engines_at_every_turn_even_after_restarts(rules):
    views, results, chance = [], [], Random(2)

    class Witness:
        def play(self, view):
            views.append(view)
            return view.rng.choice(view.legal_moves)

        def round_over(self, result):
            results.append(result)

    def send(seat, request):
        terms = pb.Request(rules=rules_message(rules)).SerializeToString()
        return pb.BotMessage.FromString(bots[seat].reply(terms + request)).reply

    table, expected = table_for(rules, 3), []
    bots = [Answerer(LoadedBot(Witness, 1)) for _ in range(rules.players)]
    while not table.series.is_over:
        table.deal()
        round_, number = table.round, table.series.round_number
        while not round_.is_over:
            seat = round_.seat_to_move
            if chance.random() < 0.05:
                bots[seat] = Answerer(LoadedBot(Witness, 1))
                table.forget(seat)
            seed = turn_seed(Decks("test", 3).seat_seed(number, seat), len(round_.moves))
            score = tuple(table.series.score)
            expected.append(replace(round_.view(seat), score=score, round_number=number, seed=seed))
            table.answer(send(seat, table.turn()).answers[0])
        for seat, result in enumerate(table.end_round()):
            send(seat, result)
            history, score = round_.view(seat).history, tuple(table.series.score)
            over = table.series.is_over
            assert results.pop() == (seat, number, round_.outcome, (), history, score, over)
    # Compared only now: a view that a bot keeps must not change with later turns.
    assert [copy.copy(view) for view in views] == expected

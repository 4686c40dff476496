"""A table writes the very bytes that protobuf would, and no answer does more than end a round."""

from random import Random

import pytest

from arena.durak import Reason, Rules
from arena.durak.rules import RULE_SETS
from arena.referee.blame import BotFaultError
from arena.referee.job import Meeting
from arena.referee.tables.table import Table
from arena.referee.tables.turns import Writer
from arena.v1 import bot_pb2 as pb
from arena.wire import CARD_NUMBERS, MOVES_BY_FIELDS, event_message, move_message
from tests.referee.jobs import job_of

ALL_RULES = [
    *(rules.seating(players) for rules in RULE_SETS.values() for players in (2, 3, 5)),
    Rules(players=4, teams=True),
    Rules(beat_any_suit=True, max_attacks=1),
]
NUMBERS = (0, 1, 127, 128, 2**14 - 1, 2**14, 2**32 - 1)
"""Protobuf leaves out the first, and the others lie where a number needs one more byte."""


def table_for(rules, table_id):
    meeting = Meeting(table_id + 1, tuple(range(rules.players)))
    return Table(table_id, job_of([], rules=rules).setup, meeting, 0)


def numbers(cards):
    return [CARD_NUMBERS[card.code] for card in cards if card]


def turn_from(view, table_id, told):
    return pb.Turn(
        table_id=table_id,
        hand=numbers(view.hand),
        legal_moves=map(move_message, view.legal_moves),
        attacks=numbers(pair.attack for pair in view.table),
        defences=numbers(pair.defence for pair in view.table),
        trump_card=CARD_NUMBERS[view.trump_card.code],
        seen=[pb.Cards(cards=numbers(cards)) for cards in view.seen],
        discards=numbers(view.discards),
        events=map(event_message, view.history[told:]),
        **{
            field: getattr(view, field)
            for field in ("round_number", "seat", "stock_size", "hand_sizes", "score", "seed")
        },
        attacker=view.attacker,
        defender=view.defender,
        taking=view.taking,
        attack_cap=view.attack_cap,
    )


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_turns_and_results_are_what_protobuf_makes_of_the_view(rules):
    chance = Random(str(rules))
    table = table_for(rules, chance.choice(NUMBERS))
    table.series.round_number, table.series.score[0] = 127, chance.choice((0, 127))
    for _ in range(2):
        table.deal()
        round_, series, told = table.round, table.series, [0] * rules.players
        while not round_.is_over:
            view = series.view(round_)
            if chance.random() < 0.05:
                table.forget(view.seat)
                told[view.seat] = 0
            turn = turn_from(view, table.id, told[view.seat])
            assert table.turn() == pb.Request(turns=[turn]).SerializeToString()
            told[view.seat] = len(view.history)
            table.answer(pb.Answer(move=move_message(chance.choice(view.legal_moves))))
            if not round_.faults and chance.random() < 0.005:
                round_.forfeit(view.seat, Reason.CRASH)
        for seat, data in enumerate(table.end_round()):
            result = pb.RoundResult(
                table_id=table.id,
                round_number=view.round_number,
                seat=seat,
                events=map(event_message, round_.view(seat).history[told[seat] :]),
                places=round_.outcome.places,
                faulted_seats=[fault.seat for fault in round_.faults],
                score=series.score,
                series_over=series.is_over,
            )
            assert data == pb.Request(results=[result]).SerializeToString()


@pytest.mark.parametrize("number", NUMBERS)
def test_a_number_takes_the_bytes_that_protobuf_gives_it(number):
    request = Writer()
    request.number(pb.Request.ID_FIELD_NUMBER, number)
    assert request.written() == pb.Request(id=number).SerializeToString()


@pytest.mark.parametrize("rules", ALL_RULES[::3], ids=str)
def test_any_answer_is_played_if_it_is_legal_and_otherwise_changes_nothing(rules):
    chance, table = Random(3), table_for(rules, 1)
    extremes, round_ = (-(2**31), -1, 0, 60, 65, 145, 256 + 61, 2**31 - 1), table.round
    while not round_.is_over:
        action = chance.choice((1, 1, 1, 2, 3, 4, 5, chance.choice(extremes)))
        card = chance.choice(chance.choice((CARD_NUMBERS, CARD_NUMBERS, extremes)))
        answer = pb.Answer(move={"action": action, "card": card})
        before, moves = table.engine.state(), round_.moves[:]
        if (move := MOVES_BY_FIELDS.get((action, card))) in round_.legal_moves:
            entrant = table.answer(answer)
            assert round_.moves == [*moves, (before["to_move"], move)]
            assert entrant == (None if round_.is_over else round_.seat_to_move)
        else:
            with pytest.raises(BotFaultError, match=r"is illegal: |is not a move") as raised:
                table.answer(answer)
            assert raised.value.reason == Reason.ILLEGAL_MOVE
            assert (table.engine.state(), round_.moves) == (before, moves)

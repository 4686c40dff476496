"""Positions written by hand."""

import pytest

from arena.durak import DECK, Rules
from arena.kit import position, sample


def test_hands_stock_and_table_are_as_written_and_the_rest_is_discarded():
    made = position("6C 9H | 7C 10d", stock="8D AS", table="9C/JC 9D")
    view = made.view(1)
    assert made.hands == (("6C", "9H"), ("7C", "TD"))
    assert (made.stock, view.trump) == (("8D", "AS"), "S")
    assert view.table == (("9C", "JC"), ("9D", None))
    assert (made.seat_to_move, view.legal_moves, view.attack_cap) == (1, ("TD", "take"), 3)
    assert len(view.discards) == len(DECK) - 9
    assert view.unseen == ("6C", "8D", "9H")
    assert sample(view).view(1) == view


def test_with_no_stock_the_trump_is_named_and_no_held_card_is_shown():
    view = position("6S 9H | 7S TH", trump="s").view(0)
    assert (view.trump, view.stock_size, view.seen) == ("S", 0, ((), ()))
    assert view.unseen == ("7S", "TH")


def test_the_attacker_faces_the_next_seat():
    made = position("7C 8C | 9C | TC", trump="S", table="6C", attacker=2)
    assert (made.seat_to_move, made.legal_moves) == (0, ("7C", "8C", "take"))


@pytest.mark.parametrize("rules", ["podkidnoy", "podkidnoy,players=3", Rules.parse("podkidnoy")])
def test_the_hands_set_the_number_of_players(rules):
    made = position("6C | 7C | 8C", trump="S", rules=rules)
    assert made.rules == Rules.parse("podkidnoy,players=3")


def test_teams_need_no_count_of_players():
    assert position("6C | 7C | 8C | 9C", trump="S", rules="basic,teams").rules.teams


def test_a_hand_may_be_empty_while_its_cards_are_on_the_table():
    assert position(" | 7C 8D", stock="AS", table="6C").legal_moves == ("7C", "take")


@pytest.mark.parametrize(
    ("hands", "options", "message"),
    [
        ("6C | 5C", {}, "'5C' is not a card"),
        ("6C | 7C", {"table": "6C"}, "6C is named twice"),
        ("6C 7C", {}, "write 2 to 5 hands with | between them"),
        ("6C | ", {}, "every seat needs a card"),
        ("6C | 7C", {"trump": None}, "with no stock, give the trump suit"),
        ("6C | 7C", {"trump": "spades"}, "give the trump suit as one of C, D, H and S"),
        ("6C | 7C", {"stock": "AH"}, "the stock ends in AH, so trumps are not S"),
        ("6C | 7C", {"attacker": 2}, "attacker must be a seat from 0 to 1, not 2"),
        ("6C | 7C", {"rules": "poker"}, "unknown rule set 'poker'"),
        ("6C | 7C", {"rules": "basic,players=3"}, "the rules are for 3 players, not 2"),
        ("6C | 7C", {"rules": Rules(players=3)}, "the rules are for 3 players, not 2"),
        ("6C | 7C", {"table": "9C/8C"}, "table cannot be played: 8C is illegal: it does not beat"),
        ("6C | 7C", {"table": "9C/TC 8D"}, "8D is illegal: no card of its rank is on the table"),
        ("6C | 7C", {"table": "9C/TC/JC"}, "'9C/TC/JC' is neither a card nor a pair"),
        ("6C | 7C", {"table": "/9C"}, "'/9C' is neither a card nor a pair"),
        ("6C | 7C 8C", {"table": "9C 9D"}, "only the table's last card may be unbeaten"),
        ("6C | ", {"table": "9C/TC", "stock": "AS"}, "the bout would have ended with TC"),
        (" | 7C", {"table": "9C"}, "the bout would have ended with 9C"),
        ("6C | ", {"table": "9C/TC 9D", "stock": "AS"}, "the bout would have ended with TC"),
    ],
)
def test_a_position_that_cannot_be_is_refused_with_the_reason(hands, options, message):
    with pytest.raises(ValueError) as refusal:
        position(hands, **{"trump": "S"} | options)
    assert message in str(refusal.value)

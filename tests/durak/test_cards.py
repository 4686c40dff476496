"""The notation and order of cards and moves."""

import copy
import json
import pickle

import pytest

from arena.durak import DECK, PASS, TAKE, Card, Move, Suit
from arena.durak.cards import MOVES


@pytest.mark.parametrize("text", ["TH", "th", "10h", "10H", " TH "])
def test_a_card_is_read_in_any_case_and_with_10_for_ten(text):
    card = Card(text)
    assert (str(card), repr(card), card.rank, card.suit) == ("TH", "TH", 10, Suit.HEARTS)


def test_ranks_count_from_6_to_14():
    assert [Card(f"{rank}C").rank for rank in "6789TJQKA"] == list(range(6, 15))


@pytest.mark.parametrize(
    ("text", "notation", "card", "is_transfer"),
    [
        ("9c", "9C", "9C", False),
        ("TAKE", "take", None, False),
        ("Pass", "pass", None, False),
        ("Transfer  10d", "transfer TD", "TD", True),
    ],
)
def test_a_move_knows_its_notation_and_card(text, notation, card, is_transfer):
    move = Move(text)
    assert (str(move), move.card, move.is_transfer) == (notation, card, is_transfer)


@pytest.mark.parametrize("text", ["", "5C", "1H", "TX", "HT", "T H", "take", None, 7, b"TH", []])
def test_nonsense_is_not_a_card(text):
    with pytest.raises(ValueError, match="is not a card"):
        Card(text)


@pytest.mark.parametrize("text", ["", "fold", "transfer", "transfer take", "6C 7C", None, 0, {}])
def test_nonsense_is_not_a_move(text):
    with pytest.raises(ValueError, match="is not a move"):
        Move(text)


def test_a_card_its_move_and_their_notation_are_equal_and_find_each_other_in_a_set():
    assert Card("9C") == Move("9C") == "9C"
    assert len({Card("9C"), Move("9C"), "9C"}) == 1
    assert Move(Card("9C")).card is Card("9C")


def test_cards_sort_by_rank_then_suit_and_not_by_spelling():
    assert sorted(map(Card, ["AC", "KS", "TD", "9S", "TC"])) == ["9S", "TC", "TD", "KS", "AC"]
    ten, ace = Card("TS"), Card("AC")
    assert (ten < ace, ten <= ace, ten > ace, ten >= ace) == (True, True, False, False)
    assert (ten < ten, ten <= ten, ten > ten, ten >= ten) == (False, True, False, True)


def test_moves_sort_as_cards_then_transfers_then_take_and_pass():
    moves = [PASS, TAKE, Move("transfer AS"), Move("transfer 6C"), Move("AS"), Move("6C")]
    assert sorted(moves) == ["6C", "AS", "transfer 6C", "transfer AS", "take", "pass"]


def test_pickling_and_copying_give_the_same_object():
    for value in (*DECK, *MOVES):
        assert pickle.loads(pickle.dumps(value)) is value
        assert copy.deepcopy(value) is value


def test_cards_and_moves_are_plain_strings_in_json():
    assert json.dumps([Card("10h"), TAKE]) == '["TH", "take"]'

"""Written positions and seeded random play, shared by the tests of the game."""

import json
from random import Random

from arena.durak import DECK, Card, Deal, Round, Rules
from arena.durak.position import engine_of


def cards(text):
    return tuple(Card(word) for word in text.split())


def position(*hands, stock="", rules="basic", leader=0):
    """A round with these hands. Spades are trumps, unless the stock ends in another suit."""
    dealt = tuple(cards(hand) for hand in hands)
    listed = [card for pile in (*dealt, cards(stock)) for card in pile]
    assert len(set(listed)) == len(listed), "the position holds a card twice"
    face_up = [card for card in DECK if card.suit == "S" and card not in listed][-1]
    deal = Deal(dealt, cards(stock) or (face_up,), leader)
    round_ = Round(deal, Rules.parse(f"{rules},players={len(hands)}"))
    if not stock:
        # A deal names trumps by its last stock card, so it cannot itself have an empty stock.
        alter(round_, stock=[])
    return round_


def state_of(position):
    return engine_of(position).state()


def alter(position, **changes):
    """Changes what no move can, by the keys of the engine's `State`."""
    engine_of(position).__setstate__(state_of(position) | changes)
    return position


def play(round_, moves):
    """Plays moves such as `0:6C, 1:transfer 6D`, checking that each is that seat's to make."""
    for entry in moves.split(","):
        seat, move = entry.split(":")
        assert round_.seat_to_move == int(seat), f"seat {round_.seat_to_move} is asked at {entry}"
        round_.play(move)
    return round_


def hand(round_, seat):
    return " ".join(round_.view(seat).hand)


def legal(round_):
    return ", ".join(round_.legal_moves)


def roles(round_):
    view = round_.view(0)
    return view.attacker, view.defender


def shuffled_round(rules, seed):
    rng = Random(seed)
    deal = Deal.from_deck(rng.sample(DECK, len(DECK)), rules.players, rng.randrange(rules.players))
    return Round(deal, rules)


def play_out(round_, seed=0):
    rng = Random(seed)
    while not round_.is_over:
        round_.play(rng.choice(round_.legal_moves))
    return round_


def as_json(record):
    """The record as a reader of an exported file gets it: plain lists and strings."""
    return json.loads(json.dumps(record.to_json()))

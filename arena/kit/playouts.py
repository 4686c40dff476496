"""Plays a position to its end."""

from collections.abc import Callable

from arena.durak import DECK, Outcome, Position, Suit, View
from arena.durak.masks import mask_of
from arena.durak.position import engine_of

_CARDS = mask_of(DECK)
_PLAIN = {trump: mask_of(card for card in DECK if card.suit != trump) for trump in Suit}


def play_out(position: Position, policy: Callable[[View], str] | None = None) -> Outcome:
    """How the round would end from here. The position itself is not changed.

    Every seat plays by `policy`. With none they play as the sample `lowest` does, many times
    faster, since no views are made.
    """
    position = position.copy()
    if policy is not None:
        while not position.is_over:
            position.play(policy(position.view(position.seat_to_move)))
        return position.outcome
    engine = engine_of(position)
    plain, apply = _PLAIN[engine.trump_card.suit], engine.apply
    while legal := engine.legal:
        choices = legal & plain or legal & _CARDS or 1 << legal.bit_length() - 1
        apply((choices & -choices).bit_length() - 1)
    return position.outcome

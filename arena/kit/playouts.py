"""Plays a position to its end."""

from collections.abc import Callable
from random import Random

from arena.durak import DECK, Outcome, Position, Suit, View
from arena.durak.cards import TRANSFER_CODE
from arena.durak.masks import mask_of
from arena.durak.position import engine_of

_PLAIN = {trump: mask_of(card for card in DECK if card.suit != trump) for trump in Suit}


def play_out(
    position: Position, policy: Callable[[View], str] | None = None, rng: Random | None = None
) -> Outcome:
    """Play a copy of the position to its end, and return the outcome.

    Every seat plays by `policy`, whose views are seeded by `rng`, or else alike in every playout.
    With no policy they play as the sample `lowest` does, many times faster: no views are made.
    """
    position = position.copy()
    if policy is None:
        _play_lowest(position)
    else:
        _play_by(policy, position, rng or Random(0))
    return position.outcome


def _play_by(policy: Callable[[View], str], position: Position, rng: Random) -> None:
    while not position.is_over:
        view = position.view(position.seat_to_move)
        view.seed = rng.getrandbits(32)
        position.play(policy(view))


def _play_lowest(position: Position) -> None:
    engine = engine_of(position)
    plain, apply = _PLAIN[engine.trump_card.suit], engine.apply
    # A plain card that transfers is lower than any that beats. A trump that transfers also beats.
    transfers = plain << TRANSFER_CODE if position.rules.transfer else 0
    while legal := engine.legal:
        choices = legal & transfers or legal & plain or legal
        apply((choices & -choices).bit_length() - 1)

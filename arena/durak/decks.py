"""Derives all the chance in a series from a seed, by a keyed hash."""

import hashlib
import hmac

from arena.durak.cards import DECK, Card


class Decks:
    """Decks gives the cut, decks and random seeds of one meeting, the same in each series.

    Every value is a separate HMAC, so knowing some says nothing of the others or of the seed.
    """

    def __init__(self, seed: str, meeting: int) -> None:
        self._key = seed.encode()
        self._meeting = meeting

    def deck(self, round_number: int) -> list[Card]:
        return self._shuffled(f"deck/{round_number}")

    def cut(self, attempt: int) -> list[Card]:
        return self._shuffled(f"cut/{attempt}")

    def seat_seed(self, round_number: int, seat: int) -> int:
        return self._number(f"seed/{round_number}/{seat}") % 2**32

    def _number(self, purpose: str) -> int:
        return int.from_bytes(
            hmac.digest(self._key, f"{self._meeting}/{purpose}".encode(), "sha256")
        )

    def _shuffled(self, purpose: str) -> list[Card]:
        # 2**256 is so much more than the 36! orders that the remainder's bias is below 2**-117.
        number, left, deck = self._number(purpose), list(DECK), []
        for size in range(len(DECK), 0, -1):
            number, position = divmod(number, size)
            deck.append(left.pop(position))
        return deck


def seed_hash(seed: str) -> str:
    """Return the hash that is published to bind the deals without giving them away."""
    return hashlib.sha256(seed.encode()).hexdigest()


def turn_seed(seat_seed: int, move_number: int) -> int:
    """Return the random seed of one turn.

    It steps by a large odd number, since simple generators give like streams for close seeds.
    """
    return (seat_seed + move_number * 0x9E3779B9) % 2**32

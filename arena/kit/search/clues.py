"""Reads from a round's events which cards each seat probably lacks. clues.pxd gives the C types.

A seat that had the chance to play a card, and did not, probably did not hold it. Such a clue fades
as the seat draws: its *weight* is the share of the seat's hidden cards that it already held then.
"""

from arena.durak import bits
from arena.durak.cards import PASS_CODE, TAKE_CODE, TRANSFER_CODE
from arena.durak.engine import Engine, beaters
from arena.durak.events import DEFENDED, DISCARDED, DREW, PER_SEAT, PICKED_UP
from arena.durak.masks import ALL_CARDS, CLUBS
from arena.durak.rules import HAND_SIZE

KINDS = 4
TOOK, BEAT_DEARER, PASSED, ATTACKED_DEARER = range(KINDS)
"""The seat could have beaten with the card, beaten more cheaply, added it, or attacked cheaply."""
FULL = 252
"""This is the weight of a fresh clue. Weights are bytes, so that both forms give the same."""
_DOUBTS = [0.95, 0.05, 0.9, 0.7, 0.95, 0.0, 0.85, 0.9]
"""A fresh clue of each kind takes so much off the odds of a plain card, and then of a trump.

`make bench FIGURES=inference` fits such shares to rounds of the sample bots.
"""


class Clues:
    """Clues hold a weight for each seat, kind of clue and card, from what everyone has seen."""

    def __init__(self) -> None:
        self.events: list[int] | None = None
        self.weights, self.hidden, self.attacks = [0] * 720, [0] * 5, [0] * 64

    def follow(self, engine: Engine) -> None:
        """Read the engine's new events, or start afresh if it has begun another list of them."""
        if engine.events is not self.events:
            self.events, self.read_count = engine.events, 0
            for at in range(720):
                self.weights[at] = 0
            for seat in range(5):
                self.hidden[seat] = HAND_SIZE
            self.exposed = self.table = self.matching = self.attack_count = self.defence_count = 0
        while self.events is not None and self.read_count < len(self.events):
            event = self.events[self.read_count]
            if 0 <= event < engine.players * PER_SEAT:
                self._read(engine, event // PER_SEAT, event % PER_SEAT)
            self.read_count += 1

    def weight(self, seat: int, kind: int, card: int) -> int:
        return self.weights[(seat * KINDS + kind) * 36 + card]

    def odds(self, seat: int, card: int, trump_card: int) -> float:
        """Return how much less likely the clues make it that a seat holds a card, as a factor."""
        odds, is_trump = 1.0, card & 3 == trump_card & 3
        for kind in range(KINDS):
            odds *= 1 - _DOUBTS[2 * kind + is_trump] * self.weight(seat, kind, card) / FULL
        return odds

    def _read(self, engine: Engine, seat: int, what: int) -> None:
        to_beat = self.attacks[self.defence_count & 63]
        beating = beaters(to_beat, engine.trump_card, engine.beat_any_suit)
        if what < TAKE_CODE:
            if what < TRANSFER_CODE:
                allowed = self.matching if self.table else ALL_CARDS
                self._note(seat, ATTACKED_DEARER, allowed & _cheaper(what, engine.trump_card))
            self.attacks[self.attack_count & 63] = what % 36
            self.attack_count += 1
            self._lay(seat, what % 36)
        elif what == TAKE_CODE:
            may_transfer = engine.transfer and not self.defence_count
            self._note(seat, TOOK, beating | self.matching if may_transfer else beating)
        elif what == PASS_CODE:
            self._note(seat, PASSED, self.matching)
        elif what < PICKED_UP:
            self._note(seat, BEAT_DEARER, beating & _cheaper(what - DEFENDED, engine.trump_card))
            self.defence_count += 1
            self._lay(seat, what - DEFENDED)
        elif what <= DISCARDED:
            self.exposed |= self.table
            self.table = self.matching = self.attack_count = self.defence_count = 0
        elif what > DREW:
            held = self.hidden[seat]
            self.hidden[seat] += what - DREW
            share = 256 * held // self.hidden[seat]
            for at in range(seat * KINDS * 36, (seat + 1) * KINDS * 36):
                self.weights[at] = self.weights[at] * share >> 8

    def _lay(self, seat: int, card: int) -> None:
        if self.hidden[seat] and not self.exposed & bits.only(card):
            self.hidden[seat] -= 1
        self.table |= bits.only(card)
        self.matching |= bits.only(card & ~3) * 0b1111

    def _note(self, seat: int, kind: int, cards: int) -> None:
        while cards:
            self.weights[(seat * KINDS + kind) * 36 + bits.lowest(cards)] = FULL
            cards &= cards - 1


def _cheaper(card: int, trump_card: int) -> int:
    """Return the mask of the cards that are worth less: lower ranks, and below any trump."""
    plain, lower = ALL_CARDS & ~(CLUBS << (trump_card & 3)), bits.only(card & ~3) - 1
    return plain & lower if plain & bits.only(card) else plain | lower

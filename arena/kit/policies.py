"""Chooses the moves of playouts, and throws their dice. policies.pxd gives the C types.

Each policy plays as the sample bot of its name does. A policy is its index in `POLICIES`.
"""

from arena.durak import bits
from arena.durak.cards import PASS_CODE, TRANSFER_CODE
from arena.durak.engine import Engine
from arena.durak.masks import CLUBS

POLICIES = ("random", "lowest", "thrifty")
RANDOM, LOWEST, THRIFTY = range(3)

# These have names, since a literal of more than 32 bits would be a Python object in C.
_WORD = 0xFFFFFFFFFFFFFFFF
_STEP, _FIRST_MIX, _SECOND_MIX = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_CLUBS, _TRANSFER, _PASS = CLUBS, TRANSFER_CODE, PASS_CODE
_KINGS_AND_ACES, _LAST_REFILL = 0xFF0000000, 6


class Dice:
    """Dice give the same numbers for a seed, compiled or interpreted. They are SplitMix64."""

    def __init__(self, seed: int) -> None:
        self.state = seed & _WORD

    def word(self) -> int:
        """Return 64 random bits."""
        mixed = self.state = (self.state + _STEP) & _WORD
        mixed = ((mixed ^ mixed >> 30) * _FIRST_MIX) & _WORD
        mixed = ((mixed ^ mixed >> 27) * _SECOND_MIX) & _WORD
        return mixed ^ mixed >> 31

    def below(self, count: int) -> int:
        """Return a number from 0 to `count - 1`. A product takes the place of a slow division."""
        return (self.word() >> 32) * count >> 32

    def card_of(self, cards: int) -> int:
        """Return any card of a mask, which must not be empty."""
        for _ in range(self.below(bits.count(cards))):
            cards &= cards - 1
        return bits.lowest(cards)

    def __reduce__(self) -> tuple[type["Dice"], tuple[int]]:
        return Dice, (self.state,)


def policy_named(name: str) -> int:
    """Return the policy of this name, or raise ValueError."""
    if name not in POLICIES:
        raise ValueError(f"{name!r:.60} is not a built-in policy: choose {', '.join(POLICIES)}")
    return POLICIES.index(name)


def choose(engine: Engine, policy: int, dice: Dice) -> int:
    """Return the move that a policy makes. The round must not be over."""
    if policy == RANDOM:
        return _any_move(engine, dice)
    trumps = _CLUBS << (engine.trump_card & 3)
    # A plain card that transfers is lower than any that beats. A trump that does also beats.
    if engine.transferable & ~trumps:
        return _TRANSFER + bits.lowest(engine.transferable & ~trumps)
    cards = engine.playable & ~trumps or engine.playable
    if policy == THRIFTY and engine.refusal == _PASS and engine.stock_size > _LAST_REFILL:
        cards &= ~(trumps | _KINGS_AND_ACES)
    return bits.lowest(cards) if cards else engine.refusal


def _any_move(engine: Engine, dice: Dice) -> int:
    cards, transfers = bits.count(engine.playable), bits.count(engine.transferable)
    chosen = dice.below(cards + transfers + (engine.refusal != 0))
    if chosen < cards:
        return dice.card_of(engine.playable)
    if chosen < cards + transfers:
        return _TRANSFER + dice.card_of(engine.transferable)
    return engine.refusal


def finish(engine: Engine, policy: int, dice: Dice) -> None:
    """Play the round to its end, with every seat following the policy."""
    while engine.playable or engine.refusal or engine.transferable:
        engine.apply(choose(engine, policy, dice))


def play_lowest(engine: Engine) -> None:
    """Finish the round as `lowest` would, for interpreted code."""
    if not isinstance(engine, Engine):
        raise TypeError("only an engine can be played out")
    finish(engine, LOWEST, Dice(0))


def share_won(engine: Engine, seat: int) -> float:
    """Return the share of its opponents that a seat beat in a finished round. A tie is a half."""
    if engine.teams:
        ours = max(engine.places[seat], engine.places[seat ^ 2])
        theirs = max(engine.places[seat ^ 1], engine.places[seat ^ 3])
        return 0.5 * ((ours < theirs) + (ours <= theirs))
    halves = -1  # the seat ties with itself
    for other in range(engine.players):
        halves += engine.places[seat] < engine.places[other]
        halves += engine.places[seat] <= engine.places[other]
    return 0.5 * halves / (engine.players - 1)

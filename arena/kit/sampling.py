"""Makes full positions from a view alone, so that they hold no secret, and plays them out."""

from collections.abc import Callable, Iterator
from itertools import groupby
from random import Random

from arena.durak import DECK, Deal, EventKind, Outcome, Position, Suit, View
from arena.durak.cards import TRANSFER_CODE
from arena.durak.engine import Engine
from arena.durak.events import code_of
from arena.durak.masks import SAME_RANK, mask_of
from arena.durak.position import engine_of

_PLAIN = {trump: mask_of(card for card in DECK if card.suit != trump) for trump in Suit}


def sample(view: View, rng: Random | None = None) -> Position:
    """Return one position of `samples`, which is quicker when many are needed."""
    return next(samples(view, rng))


def samples(view: View, rng: Random | None = None) -> Iterator[Position]:
    """Return endless positions, with the unseen cards dealt anew by `rng`, or else `view.rng`.

    Every way is equally likely: nothing is inferred from how the others have played. Raise
    ValueError if it is not the view of the seat to move.
    """
    return _deals(view, known_part(view), rng or view.rng)


def _deals(view: View, known: Engine, rng: Random) -> Iterator[Position]:
    unseen = [card.code for card in view.unseen]
    wanted = [
        size - hand.bit_count() for size, hand in zip(view.hand_sizes, known.hands, strict=True)
    ]
    while True:
        rng.shuffle(unseen)
        engine, dealt = known.copy(), 0
        for seat, count in enumerate(wanted):
            engine.hands[seat] |= sum([1 << card for card in unseen[dealt : dealt + count]])
            dealt += count
        engine.stock += unseen[dealt:]
        yield Position(engine)


def known_part(view: View) -> Engine:
    """Return the state of the round, without the cards that this seat has not seen."""
    if not view.legal_moves:
        raise ValueError("only the view of the seat to move can be sampled")
    hands = tuple(view.hand if seat == view.seat else seen for seat, seen in enumerate(view.seen))
    engine = Engine(Deal(hands, (view.trump_card,), view.attacker), view.rules)
    if not view.stock_size:
        engine.stock.clear()
    engine.discards = mask_of(view.discards)
    engine.exposed |= mask_of(card for seen in view.seen for card in seen)
    engine.attacks = [pair.attack.code for pair in view.table]
    engine.defences = [pair.defence.code for pair in view.table if pair.defence]
    for card in (*engine.attacks, *engine.defences):
        engine.table |= 1 << card
        engine.matching |= SAME_RANK[card]
    engine.defender, engine.cap, engine.taking = view.defender, view.attack_cap, view.taking
    engine.to_move, engine.legal = view.seat, mask_of(view.legal_moves)
    _restore_from_history(engine, view)
    return engine


def _restore_from_history(engine: Engine, view: View) -> None:
    """Restore what only the history tells: who went out when, and how near a stall is."""
    engine.events = list(map(code_of, view.history))
    for kind, events in groupby(view.history, key=lambda event: event.kind):
        if kind is EventKind.OUT:
            together = max(engine.places) + 1
            for later, event in enumerate(events):
                engine.places[event.seat] = together + (0 if view.rules.draws else later)
        elif kind is EventKind.PICK_UP:
            engine.idle_bouts += 1
        elif kind in (EventKind.DISCARD, EventKind.DRAW):
            engine.idle_bouts = 0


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
        rng = rng or Random(0)
        while not position.is_over:
            view = position.view(position.seat_to_move)
            view.seed = rng.getrandbits(32)
            position.play(policy(view))
    return position.outcome


def _play_lowest(position: Position) -> None:
    engine = engine_of(position)
    plain, apply = _PLAIN[engine.trump_card.suit], engine.apply
    # A plain card that transfers is lower than any that beats. A trump that transfers also beats.
    transfers = plain << TRANSFER_CODE if position.rules.transfer else 0
    while legal := engine.legal:
        choices = legal & transfers or legal & plain or legal
        apply((choices & -choices).bit_length() - 1)

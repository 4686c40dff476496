"""Makes full positions from a view alone, so that they hold no secret, and plays them out."""

from collections.abc import Callable, Iterator
from random import Random

from arena.durak import EventKind, Outcome, Position, View
from arena.durak.engine import State, engine_in
from arena.durak.events import code_of
from arena.durak.masks import mask_of
from arena.durak.position import engine_of
from arena.kit.local import player_for
from arena.kit.policies import play_lowest


def sample(view: View, rng: Random | None = None) -> Position:
    """Return one position of `samples`, which is quicker when many are needed."""
    return next(samples(view, rng))


def samples(view: View, rng: Random | None = None) -> Iterator[Position]:
    """Return endless positions, with the unseen cards dealt anew by `rng`, or else `view.rng`.

    Every way is equally likely: nothing is inferred from how the others have played. Raise
    ValueError if it is not the view of the seat to move.
    """
    return _deals(view, known_part(view), rng or view.rng)


def _deals(view: View, known: State, rng: Random) -> Iterator[Position]:
    engine, unseen = engine_in(known), [card.code for card in view.unseen]
    wanted = [
        size - hand.bit_count() for size, hand in zip(view.hand_sizes, known["hands"], strict=True)
    ]
    while True:
        rng.shuffle(unseen)
        hands, dealt = known["hands"][:], 0
        for seat, count in enumerate(wanted):
            hands[seat] |= sum([1 << card for card in unseen[dealt : dealt + count]])
            dealt += count
        yield Position(engine.with_cards(hands, known["stock"] + unseen[dealt:]))


def known_part(view: View) -> State:
    """Return the state of the round, without the cards that this seat has not seen."""
    if not view.legal_moves:
        raise ValueError("only the view of the seat to move can be sampled")
    hands = [view.hand if seat == view.seat else seen for seat, seen in enumerate(view.seen)]
    state = State(
        rules=view.rules,
        trump_card=view.trump_card,
        hands=list(map(mask_of, hands)),
        stock=[view.trump_card.code] if view.stock_size else [],
        discards=mask_of(view.discards),
        exposed=mask_of([view.trump_card, *(card for seen in view.seen for card in seen)]),
        places=[0] * view.rules.players,
        idle_bouts=0,
        events=list(map(code_of, view.history)),
        attacks=[pair.attack.code for pair in view.table],
        defences=[pair.defence.code for pair in view.table if pair.defence],
        taking=view.taking,
        attacker=view.attacker,
        defender=view.defender,
        cap=view.attack_cap,
        to_move=view.seat,
        legal=mask_of(view.legal_moves),
    )
    _restore_from_history(state, view)
    return state


def _restore_from_history(state: State, view: View) -> None:
    """Restore what only the history tells: who went out when, and how near a stall is."""
    places, idle_bouts, previous = state["places"], 0, None
    out, pick_up, progress = EventKind.OUT, EventKind.PICK_UP, (EventKind.DISCARD, EventKind.DRAW)
    for event in view.history:
        kind = event.kind
        if kind is out:
            together = view.rules.draws and previous is out
            places[event.seat] = max(places) + (not together)
        elif kind is pick_up:
            idle_bouts += 1
        elif kind in progress:
            idle_bouts = 0
        previous = kind
    state["idle_bouts"] = idle_bouts


def play_out(
    position: Position, policy: Callable[[View], str] | str | None = None, rng: Random | None = None
) -> Outcome:
    """Play a copy of the position to its end, and return the outcome.

    Every seat plays by `policy`, which is a function or a sample's name. Its views are seeded by
    `rng`, or else alike in every playout. With no policy the seats play as the sample `lowest`
    does, many times faster: no views are made.
    """
    position = position.copy()
    if policy is None:
        play_lowest(engine_of(position))
    else:
        rng, play = rng or Random(0), player_for(policy).play if isinstance(policy, str) else policy
        while not position.is_over:
            view = position.view(position.seat_to_move)
            view.seed = rng.getrandbits(32)
            position.play(play(view))
    return position.outcome

"""Turns a view into the engine's state, without the cards that its seat has not seen."""

from arena.durak import EventKind, View
from arena.durak.engine import State
from arena.durak.events import code_of
from arena.durak.masks import mask_of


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

"""Turns a round into pictures of the table, so that the script that draws them knows no rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from arena.durak import Card, Event, EventKind, Outcome, Pair, Record, Round, View

Hand = tuple[Card | None, ...]
"""None is a card that is face down."""

_SUIT_SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
# In the past tense, which reads the same after a bot's name and after "You".
_WORDS = {
    EventKind.ATTACK: "{name} attacked with {card}.",
    EventKind.DEFEND: "{name} defended with {card}.",
    EventKind.TRANSFER: "{name} transferred with {card}.",
    EventKind.TAKE: "{name} chose to take.",
    EventKind.PASS: "{name} passed.",
    EventKind.PICK_UP: "{name} picked up the table.",
    EventKind.DISCARD: "The table was discarded.",
    EventKind.DRAW: "{name} drew {drawn}.",
    EventKind.OUT: "{name} went out.",
}
_BOUT_ENDS = (EventKind.PICK_UP, EventKind.DISCARD)
ANSWERS = (EventKind.DEFEND, EventKind.TRANSFER, EventKind.TAKE)


@dataclass(frozen=True, kw_only=True)
class Frame:
    """A Frame is one picture of the table. Its fields are what `table.js` is given."""

    hands: tuple[Hand, ...]
    trump: Card
    stock: int
    attacker: int
    defender: int
    taking: bool = False
    table: tuple[Pair, ...] = ()
    discards: int = 0
    seen: tuple[Card, ...] = ()
    """Everyone saw these cards go to a hand."""
    mover: int | None = None
    move: int = 0
    """This many moves have been made."""
    words: str = ""
    results: tuple[str, ...] = ()
    """Once the round is over, this holds each seat's result."""


def replay_frames(record: Record, names: Sequence[str]) -> list[Frame]:
    """Return a frame for the deal, for each move and for each clearing of the table."""
    round_ = Round(record.deal, record.rules)
    view = round_.view(0)
    lead = f"The cards were dealt, and {names[record.deal.leader]} had the lead."
    frames = [replace(_frame_of(view, round_.hands, 0), words=lead)]
    for number, (_, move) in enumerate(record.moves, 1):
        told = len(view.history)
        round_.play(move)
        view = round_.view(0)
        after = _frame_of(view, round_.hands, number)
        frames += frames_between(frames[-1], view.history[told:], after, names)
    for fault in record.faults:
        at = max(at for at, frame in enumerate(frames) if frame.move == fault.move)
        forfeit = f"{names[fault.seat]} forfeited: {fault.reason.replace('_', ' ')}."
        frames[at] = replace(frames[at], words=f"{frames[at].words} {forfeit}")
    return [*frames[:-1], ended(frames[-1], record.outcome, names)]


def seat_frame(view: View) -> Frame:
    """Return the table as a seat sees it. Made of a view alone, it holds no hidden card."""
    hands = [
        view.hand if seat == view.seat else (None,) * size
        for seat, size in enumerate(view.hand_sizes)
    ]
    return replace(_frame_of(view, hands, 0), seen=())


def frames_between(
    before: Frame, events: Sequence[Event], after: Frame | None, names: Sequence[str]
) -> list[Frame]:
    """Return the frames that the events lead through, ending in `after` if that is known."""
    frames, frame, last = [], before, after or before
    for step in _steps(events):
        words = " ".join(_words_for(events[at], names) for at in step)
        if after and step.stop == len(events):
            frame = after
        else:
            for at in step:
                frame = _after_event(frame, events[at], events[at + 1 :], last)
        frames.append(replace(frame, words=words, mover=events[step.start].seat, move=last.move))
    return frames


def ended(frame: Frame, outcome: Outcome, names: Sequence[str]) -> Frame:
    def result(seat: int) -> str:
        if seat in outcome.losers:
            return "durak"
        if seat in outcome.winners:
            return "won"
        return "draw" if outcome.is_draw else f"place {outcome.places[seat]}"

    losers = " and ".join(names[seat] for seat in outcome.losers)
    verdict = "The round was a draw." if outcome.is_draw else f"{losers} lost the round."
    results = tuple(map(result, range(len(names))))
    return replace(frame, words=f"{frame.words} {verdict}".strip(), results=results)


def _frame_of(view: View, hands: Sequence[Hand], move: int) -> Frame:
    return Frame(
        hands=tuple(hands),
        trump=view.trump_card,
        stock=view.stock_size,
        attacker=view.attacker,
        defender=view.defender,
        taking=view.taking,
        table=view.table,
        discards=len(view.discards),
        seen=sum(view.seen, ()),
        move=move,
    )


def _steps(events: Sequence[Event]) -> Iterator[range]:
    """Yield each frame's events. A bout's end is apart, or its last card would never show."""
    start = 0
    for at, event in enumerate(events[1:], 1):
        follows_a_pass = event.kind in _BOUT_ENDS and events[at - 1].kind is EventKind.PASS
        if not (follows_a_pass or event.kind in (EventKind.DRAW, EventKind.OUT)):
            yield range(start, at)
            start = at
    if events:
        yield range(start, len(events))


def _words_for(event: Event, names: Sequence[str]) -> str:
    card = event.card and event.card[0].replace("T", "10") + _SUIT_SIGNS[event.card[1]]
    return _WORDS[event.kind].format(name=names[event.seat], card=card, drawn=event.drawn)


def _after_event(frame: Frame, event: Event, later: Sequence[Event], last: Frame) -> Frame:
    """Return the frame after an event. The next roles and drawn cards are read off later ones."""
    hand, table = list(frame.hands[event.seat]), list(frame.table)
    defender = next((each.seat for each in later if each.kind in ANSWERS), last.defender)
    if event.card:
        hand.remove(event.card if event.card in hand else None)
        if event.kind is EventKind.DEFEND:
            unbeaten = [pair.defence for pair in table].index(None)
            table[unbeaten] = Pair(table[unbeaten].attack, event.card)
        else:
            table.append(Pair(event.card, None))
        if event.kind is EventKind.TRANSFER:
            frame = replace(frame, attacker=event.seat, defender=defender)
    elif event.kind is EventKind.TAKE:
        frame = replace(frame, taking=True)
    elif event.kind is EventKind.DRAW:
        fresh = [card for card in last.hands[event.seat] if card and card not in hand]
        hand += [*fresh, *[None] * event.drawn][: event.drawn]
        frame = replace(frame, stock=frame.stock - event.drawn)
    elif event.kind in _BOUT_ENDS:
        cards, table = [card for pair in table for card in pair if card], []
        if event.kind is EventKind.DISCARD:
            frame = replace(frame, discards=frame.discards + len(cards))
        else:
            hand += [None] * len(cards) if None in hand else cards
        attacker = next((it.seat for it in later if it.kind is EventKind.ATTACK), last.attacker)
        frame = replace(frame, attacker=attacker, defender=defender, taking=False)
    hands = (*frame.hands[: event.seat], tuple(hand), *frame.hands[event.seat + 1 :])
    return replace(frame, hands=hands, table=tuple(table))

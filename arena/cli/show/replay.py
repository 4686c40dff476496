"""Shows cards, positions and whole rounds, which it tells bout by bout."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count

from rich.text import Text

from arena import contest
from arena.cli.show.terminal import say
from arena.durak import Card, Event, EventKind, Outcome, Round, Suit, View
from arena.text import counted, printable, seat_names

_COLOURS = {Suit.CLUBS: "green", Suit.DIAMONDS: "bright_blue", Suit.HEARTS: "red", Suit.SPADES: ""}
_VERBS = {
    EventKind.ATTACK: "attacks",
    EventKind.DEFEND: "beats with",
    EventKind.TRANSFER: "transfers",
    EventKind.TAKE: "takes",
    EventKind.PASS: "passes",
    EventKind.OUT: "is out",
}


def show_round(
    stored: contest.StoredRound, fault_details: Sequence[str], remarks: Mapping[int, str] = {}
) -> None:
    """Print a round bout by bout, with each of `remarks` after the move with its number."""
    say(f"Round {stored.id}", "bold")
    say(Text("\n").join(_story(stored, remarks)))
    for detail in fault_details:
        say(textwrap.indent(detail, "  "))


def show_position(stored: contest.StoredRound, moves: int) -> None:
    """Print what the seat to move saw after so many moves."""
    round_ = Round(stored.record.deal, stored.record.rules)
    for _, move in stored.record.moves[:moves]:
        round_.play(move)
    say(position(round_.view(round_.seat_to_move)))


def told(event: Event, name: str, trump: Suit) -> Text | None:
    """Return an event in words, or None if it is not worth a line."""
    if event.kind not in _VERBS:
        return None
    card = coloured([event.card], trump) if event.card else ""
    return Text.assemble(f"{name} {_VERBS[event.kind]}", " " if card else "", card)


def _story(stored: contest.StoredRound, remarks: Mapping[int, str]) -> Iterator[Text]:
    record, names = stored.record, seat_names(stored.bots)
    round_, trump, bouts = Round(record.deal, record.rules), record.deal.trump_card.suit, count(1)
    trump_card = coloured([record.deal.trump_card], trump)
    yield Text.assemble(f"Trumps are {trump.name.lower()}: ", trump_card)
    for number in range(len(record.moves) + 1):
        before = round_.view(0)
        if not before.table and not round_.is_over:
            yield from _bout_heading(next(bouts), round_, names)
        for fault in record.faults:
            if fault.move == number:
                yield Text(f"     {names[fault.seat]} forfeits: {fault.reason}", "yellow")
        if number < len(record.moves):
            round_.play(record.moves[number][1])
            for at, event in enumerate(round_.view(0).history[len(before.history) :]):
                if words := told(event, names[event.seat], trump):
                    yield Text.assemble((f"{'' if at else number + 1:>4} ", "dim"), words)
        if note := stored.notes.get(number + 1):
            yield Text(f"       # {printable(note)}", "italic")
        if number + 1 in remarks:
            yield Text(f"       ?? {remarks[number + 1]}", "bold yellow")
        for line in stored.prints.get(number, "").splitlines():
            yield Text(f"       | {printable(line)}", "dim")
    yield Text()
    yield Text(_ending(record.outcome, names), "bold")


def _bout_heading(bout: int, round_: Round, names: Sequence[str]) -> Iterator[Text]:
    view, width = round_.view(0), max(map(len, names))
    yield Text()
    yield Text(f"Bout {bout}, {counted(view.stock_size, 'card')} in the stock", "bold")
    for seat, name in enumerate(names):
        if hand := round_.view(seat).hand:
            yield Text.assemble(f"  {name:{width}} holds ", coloured(hand, view.trump))


def _ending(outcome: Outcome, names: Sequence[str]) -> str:
    if outcome.is_draw:
        return "A draw."
    losers = " and ".join(names[seat] for seat in outcome.losers)
    return f"{losers} is the durak." if outcome.loser is not None else f"{losers} are last."


def coloured(cards: Iterable[Card], trump: Suit) -> Text:
    """Return the cards in a colour for each suit, with trumps bold and underlined.

    They keep their notation, so nothing rests on telling colours apart.
    """
    return Text(" ").join(
        Text(str(card), _COLOURS[card.suit] + (" bold underline" if card.suit == trump else ""))
        for card in cards
    )


def position(view: View) -> Text:
    """Return four lines that show the trump, the table, the hand and the legal moves."""
    trump = view.trump
    pairs = [coloured(filter(None, pair), trump) for pair in view.table]
    lines = {
        "Trump": coloured([view.trump_card], trump) + f", {view.stock_size} in the stock",
        "Table": Text(", ").join(pairs) or Text("empty"),
        "Hand": coloured(view.hand, trump),
        "Legal": Text(", ".join(view.legal_moves)),
    }
    return Text("\n").join(Text.assemble(f"  {name:6}", line) for name, line in lines.items())

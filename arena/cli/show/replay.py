"""Tells a round bout by bout."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from arena import contest
from arena.cli.show.cards import coloured, position
from arena.cli.show.terminal import say
from arena.durak import Event, EventKind, Round, Suit
from arena.text import counted, printable, seat_names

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
    say(Text("\n").join(_Story(stored, remarks).lines()))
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


class _Story:
    def __init__(self, stored: contest.StoredRound, remarks: Mapping[int, str]) -> None:
        self._record = record = stored.record
        self._names = seat_names(stored.bots)
        self._prints = stored.prints
        self._remarks = remarks
        self._round = Round(record.deal, record.rules)
        self._trump = record.deal.trump_card.suit
        self._bouts = 0

    def lines(self) -> Iterator[Text]:
        record, round_ = self._record, self._round
        trump_card = coloured([record.deal.trump_card], self._trump)
        yield Text.assemble(f"Trumps are {self._trump.name.lower()}: ", trump_card)
        for number in range(len(record.moves) + 1):
            before = round_.view(0)
            if not before.table and not round_.is_over:
                yield from self._bout_heading()
            for fault in record.faults:
                if fault.move == number:
                    yield Text(f"     {self._names[fault.seat]} forfeits: {fault.reason}", "yellow")
            if number < len(record.moves):
                round_.play(record.moves[number][1])
                yield from self._events(number + 1, round_.view(0).history[len(before.history) :])
            if number + 1 in self._remarks:
                yield Text(f"       ?? {self._remarks[number + 1]}", "bold yellow")
            for line in self._prints.get(number, "").splitlines():
                yield Text(f"       | {printable(line)}", "dim")
        yield Text()
        yield Text(self._ending(), "bold")

    def _bout_heading(self) -> Iterator[Text]:
        self._bouts += 1
        stock = self._round.view(0).stock_size
        yield Text()
        yield Text(f"Bout {self._bouts}, {counted(stock, 'card')} in the stock", "bold")
        width = max(map(len, self._names))
        for seat, name in enumerate(self._names):
            if hand := self._round.view(seat).hand:
                yield Text.assemble(f"  {name:{width}} holds ", coloured(hand, self._trump))

    def _events(self, move: int, events: Sequence[Event]) -> Iterator[Text]:
        for at, event in enumerate(events):
            if words := told(event, self._names[event.seat], self._trump):
                yield Text.assemble((f"{'' if at else move:>4} ", "dim"), words)

    def _ending(self) -> str:
        outcome = self._record.outcome
        if outcome.is_draw:
            return "A draw."
        losers = " and ".join(self._names[seat] for seat in outcome.losers)
        return f"{losers} is the durak." if outcome.loser is not None else f"{losers} are last."

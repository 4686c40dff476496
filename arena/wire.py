"""Converts the game's values to protocol messages and back, with the protobuf library."""

from arena.durak import DECK, TAKE, Card, Event, Move, Rules, Suit
from arena.durak.cards import MOVES
from arena.durak.rules import OPTIONS
from arena.v1 import CHANNEL_OPTIONS as CHANNEL_OPTIONS
from arena.v1 import PROTOCOL_VERSION as PROTOCOL_VERSION
from arena.v1 import SERVICE as SERVICE
from arena.v1 import bot_pb2 as pb

MAX_MESSAGE_BYTES = 2**20

CARD_NUMBERS = [
    pb.Card.ValueType(card.rank * 10 + list(Suit).index(card.suit) + 1) for card in DECK
]
"""The protocol's number for each card, by the card's code."""
CARDS: dict[int, Card] = dict(zip(CARD_NUMBERS, DECK, strict=True))


def move_message(move: Move) -> pb.Move:
    if move.card is None:
        return pb.Move(action=pb.ACTION_TAKE if move is TAKE else pb.ACTION_PASS)
    action = pb.ACTION_TRANSFER if move.is_transfer else pb.ACTION_PLAY
    return pb.Move(action=action, card=CARD_NUMBERS[move.card.code])


MOVES_BY_FIELDS: dict[tuple[int, int], Move] = {
    (message.action, message.card): move
    for move, message in zip(MOVES, map(move_message, MOVES), strict=True)
}
"""Each move, by the `(action, card)` of its message."""


def event_message(event: Event) -> pb.Event:
    return pb.Event(
        kind=pb.EventKind.Value(f"EVENT_KIND_{event.kind.name}"),
        seat=event.seat,
        card=CARD_NUMBERS[event.card.code] if event.card else pb.CARD_UNSPECIFIED,
        drawn=event.drawn,
    )


def rules_message(rules: Rules) -> pb.Rules:
    return pb.Rules(**{option: getattr(rules, option) for option in OPTIONS})


def rules_from(message: pb.Rules) -> Rules:
    options = {option: getattr(message, option) for option in OPTIONS}
    options["max_attacks"] = message.max_attacks or None
    return Rules(**options)

"""Packs a round's record into the few bytes that workers send and the database keeps.

Format 1 is, a byte each: the format, the dealer, the leader, the number of faults; the 36 cards
(hands by seat, then the stock); each seat's place; for each fault its seat, its reason and four
bytes of move number; then a seat and a code for each move. The rules are kept with the tournament.
"""

import struct

from arena.durak.cards import DECK, MOVES
from arena.durak.deal import Deal
from arena.durak.outcome import Fault, Outcome, Reason
from arena.durak.round import Record
from arena.durak.rules import HAND_SIZE, Rules

FORMAT = 1

_REASONS = list(Reason)
_FAULT = struct.Struct(">BBI")


def pack(record: Record, dealer: int) -> bytes:
    deal = record.deal
    data = bytearray([FORMAT, dealer, deal.leader, len(record.faults)])
    data.extend([card.code for cards in (*deal.hands, deal.stock) for card in cards])
    data.extend(record.outcome.places)
    for fault in record.faults:
        data += _FAULT.pack(fault.seat, _REASONS.index(fault.reason), fault.move)
    for seat, move in record.moves:
        data.append(seat)
        data.append(move.code)
    return bytes(data)


def unpack(data: bytes, rules: Rules) -> tuple[Record, int]:
    """Return a packed round's record and dealer, or raise ValueError for an unknown format."""
    version, dealer, leader, fault_count = data[:4]
    if version != FORMAT:
        raise ValueError(f"a round is stored in the unknown format {version}")
    places_at = 4 + len(DECK)
    faults_at = places_at + rules.players
    moves_at = faults_at + fault_count * _FAULT.size

    cards = tuple([DECK[code] for code in data[4:places_at]])
    dealt = rules.players * HAND_SIZE
    hands = tuple(cards[at : at + HAND_SIZE] for at in range(0, dealt, HAND_SIZE))
    faults = tuple(
        Fault(seat, _REASONS[reason], move)
        for seat, reason, move in _FAULT.iter_unpack(data[faults_at:moves_at])
    )
    moves = [MOVES[code] for code in data[moves_at + 1 :: 2]]
    record = Record(
        rules,
        Deal(hands, cards[dealt:], leader),
        tuple(zip(data[moves_at::2], moves, strict=True)),
        Outcome(tuple(data[places_at:faults_at])),
        faults,
    )
    return record, dealer

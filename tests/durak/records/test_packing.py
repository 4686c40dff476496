"""The stored form of a round. Databases hold these bytes, so they never change."""

import pytest

from arena.durak import DECK, Deal, Fault, Move, Outcome, Reason, Record, Rules
from arena.durak.records.packing import pack, unpack
from tests.durak.positions import play_out, shuffled_round

MOVES = ((1, Move("7H")), (0, Move("transfer 7C")), (1, Move("take")), (0, Move("pass")))
RECORD = Record(
    Rules.parse("perevodnoy"),
    Deal.from_deck(DECK, leader=1),
    MOVES,
    Outcome((2, 1)),
    (Fault(0, Reason.CRASH, 4),),
)
PACKED = bytes(
    [
        *(1, 0, 1, 1),  # format, dealer, leader, faults
        *(*range(12), *range(13, 36), 12),
        *(2, 1),
        *(0, 2, 0, 0, 0, 4),
        *(1, 6, 0, 40, 1, 72, 0, 73),
    ]
)


def test_a_round_packs_to_the_pinned_bytes_and_back():
    assert pack(RECORD, dealer=0) == PACKED
    assert unpack(PACKED, RECORD.rules) == (RECORD, 0)


def test_fault_reasons_keep_their_stored_numbers():
    stored = ["timeout", "illegal_move", "crash", "protocol", "memory", "startup"]
    for number, reason in enumerate(stored):
        record, _ = unpack(PACKED[:43] + bytes([number]) + PACKED[44:], RECORD.rules)
        assert record.faults[0].reason == reason


@pytest.mark.parametrize("rules", ["basic", "perevodnoy,players=5", "basic,players=4,teams"])
def test_a_round_with_faults_survives_the_round_trip(rules):
    round_ = shuffled_round(Rules.parse(rules), seed=1)
    for seat in range(round_.rules.players - 1):
        round_.forfeit(seat, Reason.STARTUP)
    record = play_out(round_).record()
    assert unpack(pack(record, dealer=1), round_.rules) == (record, 1)


def test_an_unknown_format_is_refused():
    with pytest.raises(ValueError, match="unknown format 2"):
        unpack(b"\x02" + PACKED[1:], RECORD.rules)

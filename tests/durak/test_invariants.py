"""What must hold at every turn, checked over seeded random play of every kind of table."""

from itertools import product
from random import Random

import pytest

from arena.durak import DECK, PASS, TAKE, Deal, EventKind, Move, Round, Rules
from arena.durak.records.packing import pack, unpack
from arena.durak.records.verify import verify
from tests.durak.positions import as_json, shuffled_round, state_of

TABLES = [(2, False), (3, False), (4, False), (5, False), (4, True)]
FLAGS = ("throw_in_after_take", "draws", "transfer", "beat_any_suit")
MOST_MOVES = 3000


def every_rules(players, teams):
    for cap, *flags in product((None, 2, 6), *[(False, True)] * len(FLAGS)):
        options = dict(zip(FLAGS, flags, strict=True))
        if not (teams and options["transfer"]):
            yield Rules(max_attacks=cap, players=players, teams=teams, **options)


def moves_by_the_book(view):
    """The legal moves worked out from the view, without the engine's masks."""
    if not view.table:
        return view.hand
    if not view.is_defending:
        ranks = {card.rank for pair in view.table for card in pair if card}
        return (*(card for card in view.hand if card.rank in ranks), PASS)

    def strength(card):
        follows = view.rules.beat_any_suit or card.suit == view.to_beat.suit
        return 100 + card.rank if card.suit == view.trump else card.rank if follows else 0

    moves = [card for card in view.hand if strength(card) > strength(view.to_beat)]
    if view.rules.transfer and view.table[0].defence is None:
        out = {event.seat for event in view.history if event.kind == EventKind.OUT}
        after = [*range(view.seat + 1, view.rules.players), *range(view.seat)]
        target = next(seat for seat in after if seat not in out)
        if len(view.table) < min(view.hand_sizes[target], view.rules.max_attacks or len(DECK)):
            rank = view.to_beat.rank
            moves += [Move(f"transfer {card}") for card in view.hand if card.rank == rank]
    return (*moves, TAKE)


def check_turn(round_):
    rules, state = round_.rules, state_of(round_)
    view = round_.view(round_.seat_to_move)
    hands = [[card for card in DECK if hand >> card.code & 1] for hand in state["hands"]]
    stock = [DECK[code] for code in state["stock"]]
    table = [card for pair in view.table for card in pair if card]

    held = [card for hand in hands for card in hand]
    everywhere = [*held, *stock, *table, *view.discards]
    assert len(everywhere) == len(set(everywhere)) == 36

    assert list(view.hand) == hands[view.seat]
    assert (view.hand_sizes, view.stock_size) == (tuple(map(len, hands)), len(stock))
    assert all(set(seen) <= set(hand) for seen, hand in zip(view.seen, hands, strict=True))
    hidden = {*held, *stock}.difference(view.hand, *view.seen, [view.trump_card])
    assert set(view.unseen) == hidden
    assert stock[:1] in ([], [view.trump_card])
    if round_.is_over:
        return

    assert view.hand
    assert view.legal_moves == moves_by_the_book(view)
    assert len(view.table) <= view.attack_cap <= (rules.max_attacks or len(DECK))
    beaten = sum(pair.defence is not None for pair in view.table)
    assert view.attack_cap <= view.hand_sizes[view.defender] + beaten
    assert view.is_defending or rules.side_of(view.seat) != rules.side_of(view.defender)
    assert view.table or not stock or min(view.hand_sizes) >= 6


def check_secrecy(round_, rng):
    """Deals the cards that a seat has not seen anew, and replays the round for the same view."""
    seat = rng.randrange(round_.rules.players)
    view, deal = round_.view(seat), round_.deal
    swap = dict(zip(view.unseen, rng.sample(view.unseen, len(view.unseen)), strict=True))
    *hands, stock = [
        tuple(swap.get(card, card) for card in pile) for pile in (*deal.hands, deal.stock)
    ]
    twin = Round(Deal(tuple(hands), stock, deal.leader), round_.rules)
    for _, move in round_.moves:
        twin.play(move)
    assert twin.view(seat) == view


def check_end(round_):
    rules, record = round_.rules, round_.record()
    assert verify(as_json(record)) == record
    assert unpack(pack(record, dealer=1), rules) == (record, 1)
    view = round_.view(0)
    assert view.stock_size == 0
    assert all(view.hand_sizes[seat] == 0 for seat in record.outcome.winners)
    if not rules.draws:
        assert len(record.outcome.losers) == (2 if rules.teams else 1)


@pytest.mark.parametrize(("players", "teams"), TABLES)
def test_random_play_keeps_every_invariant(players, teams):
    for seed, rules in enumerate(every_rules(players, teams)):
        round_, rng = shuffled_round(rules, seed), Random(seed)
        while not round_.is_over:
            assert len(round_.moves) < MOST_MOVES, rules
            check_turn(round_)
            if len(round_.moves) % 16 == seed % 16:
                check_secrecy(round_, rng)
            round_.play(rng.choice(round_.legal_moves))
        check_turn(round_)
        check_end(round_)

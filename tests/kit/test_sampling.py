"""A sample agrees with all that its seat has seen, and with nothing that it has not."""

from collections import Counter
from itertools import islice
from random import Random

import pytest

from arena.durak import DECK, EventKind, Rules
from arena.durak.position import engine_of
from arena.durak.rules import STALL_BOUTS
from arena.kit import play_out, position, sample, samples
from tests.durak.positions import alter, shuffled_round, state_of
from tests.kit.tables import SEATINGS, every_rules, sample_bot


def turns(round_, rng):
    """The view at each turn of random play, which seldom takes, so that rounds stay short."""
    while not round_.is_over:
        view = round_.view(round_.seat_to_move)
        yield view
        cards = [move for move in view.legal_moves if move.card]
        round_.play(rng.choice(cards if cards and rng.random() < 0.8 else view.legal_moves))


def with_true_cards(guess, real):
    return alter(guess, hands=state_of(real)["hands"], stock=state_of(real)["stock"])


def state(position):
    """All that later play depends on. A card's being exposed matters only while it is hidden."""
    engine = engine_of(position)
    return engine.state() | {"exposed": engine.exposed & ~engine.table & ~engine.discards}


def cards_of(position):
    return position.hands, position.stock


@pytest.mark.parametrize(("players", "teams"), SEATINGS)
def test_a_sample_agrees_with_its_view_and_lacks_only_the_hidden_cards(players, teams):
    for seed, rules in enumerate(every_rules(players, teams)):
        round_, twins = shuffled_round(rules, seed), []
        for number, view in enumerate(turns(round_, Random(seed))):
            guess = sample(view)
            assert guess.view(view.seat) == view
            table = [card for pair in view.table for card in pair if card]
            placed = [*sum(guess.hands, ()), *guess.stock, *table, *view.discards]
            assert sorted(card.code for card in placed) == list(range(len(DECK)))
            assert state(with_true_cards(guess, round_)) == state(round_)
            twins.append((number, guess))
        for number, twin in twins[::-15]:
            for _, move in round_.moves[number:]:
                twin.play(move)
            assert (twin.outcome, twin.view(0)) == (round_.outcome, round_.view(0))


@pytest.mark.parametrize(
    ("hands", "rules", "cycle"),
    [
        ("6C 8H | 9H | 7D TH", "basic", ["6C", "7D", "take"]),
        (
            "6C 6D 8H 9H | 7C 7D TH JH",
            "basic,transfer",
            ["6C", "take", "6D", "transfer 6C", "take", "7C", "take", "7D", "transfer 7C", "take"],
        ),
    ],
)
def test_a_sample_stalls_when_the_real_round_does(hands, rules, cycle):
    real, twins = position(hands, trump="S", rules=rules), []
    while not real.is_over:
        view = real.view(real.seat_to_move)
        if len(view.history) % 50 == 0:
            twins.append(with_true_cards(sample(view), real))
        if real.rules.transfer:
            move = cycle[0]
            cycle = [*cycle[1:], move]
        else:
            move = next((move for move in cycle if move in view.legal_moves), "pass")
        for each in (real, *twins):
            each.play(move)
    assert Counter(event.kind for event in real.view(0).history)[EventKind.PICK_UP] == STALL_BOUTS
    assert len(twins) > 2
    assert all(twin.is_over and twin.outcome == real.outcome for twin in twins)


@pytest.mark.parametrize("rules", ["basic", "perevodnoy,players=3", "podkidnoy,players=4,teams"])
def test_samples_never_depend_on_the_hidden_cards(rules):
    round_, rng, changed = shuffled_round(Rules.parse(rules), 1), Random(1), 0
    for view in turns(round_, rng):
        other = with_hidden_cards_swapped(round_, view, rng)
        changed += cards_of(other) != cards_of(round_)
        drawn = [
            [cards_of(guess) for guess in islice(samples(each.view(view.seat), Random(7)), 3)]
            for each in (round_, other)
        ]
        assert drawn[0] == drawn[1]
    assert changed > 10


def with_hidden_cards_swapped(real, view, rng):
    codes = [card.code for card in view.unseen]
    swap = dict(zip(codes, rng.sample(codes, len(codes)), strict=True))
    hands = [sum(1 << swap.get(card.code, card.code) for card in hand) for hand in real.hands]
    stock = [swap.get(code, code) for code in state_of(real)["stock"]]
    return alter(real.copy(), hands=hands, stock=stock)


def test_every_way_that_the_unseen_cards_can_lie_is_equally_likely():
    view = position("6C | 7C 8C", stock="9C TC AS").view(0)
    ways = Counter(map(cards_of, islice(samples(view), 2400)))
    assert len(ways) == 12
    assert all(150 < times < 250 for times in ways.values())


def test_without_a_generator_the_seed_of_the_view_fixes_the_sample():
    def drawn(seed):
        view = shuffled_round(Rules(), 0).view(1)
        view.seed = seed
        return cards_of(sample(view))

    assert drawn(1) == drawn(1) != drawn(2)


def test_playing_a_sample_or_a_copy_changes_no_other():
    round_ = shuffled_round(Rules(), 0)
    view = next(view for view in turns(round_, Random(0)) if len(view.table) > 1)
    guesses, before = samples(view), repr(state(round_))
    first, second = next(guesses), next(guesses)
    twin, kept = second.copy(), repr(state(second))
    for played in (first, twin, round_.copy()):
        while not played.is_over:
            played.play(played.legal_moves[0])
    play_out(second)
    play_out(second, sample_bot("random"))
    assert (repr(state(round_)), repr(state(second))) == (before, kept)
    assert next(guesses).view(view.seat) == view


def test_the_view_of_a_seat_that_is_not_to_move_is_refused_at_once():
    with pytest.raises(ValueError, match="only the view of the seat to move"):
        samples(position("6C | 7C", trump="S").view(1))

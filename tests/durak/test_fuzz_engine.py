"""Whatever the engine is given, it plays on or raises an ordinary error, and never crashes."""

import copy
import pickle
from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from arena.durak import DECK, Deal, Round, Rules
from arena.durak.engine import Engine, beaters, engine_in
from arena.durak.masks import cards_in
from tests.durak.positions import play_out, shuffled_round, state_of

REFUSALS = (ValueError, IndexError, OverflowError, TypeError, AttributeError)
NUMBERS = [
    -(2**70),
    -(2**31),
    -1,
    0,
    1,
    2,
    4,
    5,
    35,
    36,
    40,
    72,
    73,
    74,
    255,
    2**31,
    2**36 - 1,
    2**74,
]
RULES = [
    "basic",
    "perevodnoy",
    "perevodnoy,players=5",
    "podkidnoy,players=4,teams",
    "basic,players=3",
]


def spoiled(value, rng):
    if isinstance(value, list):
        if value and rng.random() < 0.6:
            return [rng.choice([each, rng.choice(NUMBERS), rng.getrandbits(36)]) for each in value]
        return rng.choices(rng.choice([NUMBERS, range(36)]), k=rng.choice([0, 1, 5, 36, 37, 200]))
    return rng.choice([*NUMBERS, *range(5), rng.getrandbits(74), None, "6C"])


def play_on(engine, rng):
    for _ in range(3000):
        if engine.is_over():
            break
        assert engine.play(rng.choice(engine.legal_moves()).code)
    assert max(engine.attack_count, engine.defence_count) <= 38
    return engine.state()


def midway(rules, rng):
    round_ = shuffled_round(Rules.parse(rules), rng.random())
    for _ in range(rng.randrange(120)):
        if not round_.is_over:
            round_.play(rng.choice(round_.legal_moves))
    return round_


@pytest.mark.parametrize("rules", RULES)
def test_a_spoiled_state_is_refused_or_can_be_played_on(rules):
    rng, played = Random(rules), 0
    for _ in range(20):
        sound = state_of(midway(rules, rng))
        for _ in range(40):
            keys = rng.sample(sorted(sound), rng.randint(1, 3))
            try:
                engine = engine_in(sound | {key: spoiled(sound[key], rng) for key in keys})
            except REFUSALS:
                continue
            played += bool(play_on(engine, rng))
    assert 50 < played < 750


@pytest.mark.parametrize("rules", RULES)
def test_a_spoiled_deal_is_refused_or_can_be_played(rules):
    rng, rules, played = Random(rules), Rules.parse(rules), 0
    for _ in range(100):
        sizes = rng.choices([0, 1, 6, 6, 6, 36, 50], k=rules.players + 1)
        *hands, stock = (tuple(rng.choices(DECK, k=size)) for size in sizes)
        with suppress(IndexError):
            round_ = Round(Deal(tuple(hands), stock, rng.choice([0, 0, 1, 1, -1, 5, 2**40])), rules)
            played += play_out(round_).is_over
    assert 10 < played < 90


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"leader": 2}, "the leader must be from 0 to 1, not 2"),
        ({"stock": ()}, "the stock is empty"),
        ({"stock": DECK * 2}, "the size of the stock must be from 0 to 36, not 72"),
    ],
)
def test_a_bad_deal_is_refused_with_its_cause(changes, words):
    with pytest.raises(IndexError, match=words):
        Round(replace(Deal.from_deck(DECK), **changes))


@pytest.mark.parametrize(("players", "teams"), [(0, False), (1, False), (6, False), (5, True)])
def test_rules_from_a_damaged_pickle_are_refused(players, teams):
    rules = Rules()
    object.__setattr__(rules, "players", players)
    object.__setattr__(rules, "teams", teams)
    with pytest.raises(ValueError, match=f"cannot seat {players} players"):
        Engine(pickle.loads(pickle.dumps(rules)))


def test_a_number_that_is_no_legal_move_changes_nothing():
    rng = Random(0)
    for rules in RULES:
        state = state_of(midway(rules, rng))
        engine = engine_in(state)
        for move in {*NUMBERS, *range(-3, 80)} - {move.code for move in engine.legal_moves()}:
            with suppress(OverflowError):
                assert not engine.play(move)
        assert engine.state() == state


def test_an_engine_that_was_never_dealt_is_over():
    assert Engine(Rules()).is_over()
    with suppress(*REFUSALS):
        assert not Engine.__new__(Engine).play(0)
    for number in NUMBERS:
        with suppress(*REFUSALS):
            assert len(cards_in(beaters(number, number, False))) <= len(DECK)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_round_is_copied_and_pickled_whole(clone):
    for rules in RULES:
        round_ = midway(rules, Random(rules))
        twin = clone(round_)
        assert play_out(twin).record() == play_out(round_).record()
        assert twin.view(0) == round_.view(0)

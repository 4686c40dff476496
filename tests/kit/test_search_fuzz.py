"""Whatever a search is given, it answers or raises an ordinary error, and alike in both forms."""

from contextlib import suppress
from dataclasses import replace
from random import Random
from zlib import crc32

from arena.durak import DECK, Position, Rules
from arena.durak.cards import MOVES
from arena.durak.engine import engine_in
from arena.kit import evaluate, ismcts, position, solve
from arena.kit.policies import POLICIES, Dice
from arena.kit.search.sampler import Sampler
from arena.kit.search.tree import Tree
from tests.durak.positions import state_of
from tests.durak.test_fuzz_engine import NUMBERS, REFUSALS, RULES
from tests.kit.test_search import turn


def some(values, rng):
    return tuple(rng.choices(values, k=rng.choice([0, 1, 2, 3, 5, 6, 40])))


def test_a_seed_gives_these_shares_and_trees_whether_compiled_or_interpreted():
    found = []
    for seed, rules in enumerate(["basic", "perevodnoy,players=3", "podkidnoy,players=4,teams"]):
        view = turn(Rules.parse(rules), seed, moves=9 * seed)
        tree = Tree(Sampler(view, Dice(seed)), seed)
        tree.grow(300)
        found += [tree.visits(), evaluate(view, 20, policy=POLICIES[seed])]
    assert crc32(repr(found).encode()) == 646908123


def test_a_spoilt_view_is_searched_or_refused():
    rng, searched = Random(0), 0
    for seed in range(600):
        view = turn(Rules.parse(rng.choice(RULES)), seed, moves=rng.randrange(8))
        changes = {
            "rules": Rules.parse(rng.choice(RULES)),
            "legal_moves": some(MOVES, rng),
            "hand_sizes": some(NUMBERS, rng),
            "seen": tuple(some(DECK, rng) for _ in some(DECK, rng)),
            "table": view.table * rng.choice([0, 2, 18, 50]),
            "taking": not view.taking,
            **{name: some(DECK, rng) for name in ("hand", "discards")},
            **dict.fromkeys(
                ("seat", "stock_size", "attacker", "defender", "attack_cap"), rng.choice(NUMBERS)
            ),
        }
        with suppress(*REFUSALS):
            view = replace(view, **dict(rng.sample(list(changes.items()), rng.randint(1, 2))))
            policy = rng.choice(POLICIES)
            assert all(0 <= share <= 1 for share in evaluate(view, 1, policy=policy).values())
            assert ismcts(view, iterations=8, policy=policy) in view.legal_moves
            searched += 1
    assert searched > 50


def test_a_sampler_plays_out_only_legal_moves():
    rng, view = Random(0), turn(Rules(), 0)
    sampler, legal = Sampler(view, Dice(0)), [move.code for move in view.legal_moves]
    for _ in range(200):
        moves = some(rng.choice([NUMBERS, legal]), rng) * rng.randint(1, 2)
        with suppress(*REFUSALS):
            assert len(sampler.shares_won(moves, 1, rng.choice(NUMBERS))) == len(moves) <= 74
            assert set(moves) <= set(legal)


def test_a_spoilt_endgame_is_solved_or_refused():
    rng, solved = Random(0), 0
    for _ in range(300):
        rules = rng.choice(["basic", "perevodnoy"])
        state = state_of(position("6C 7D 7H | 6D 8C 9D", trump="S", table="7C", rules=rules))
        changes = {
            "hands": [rng.getrandbits(36) & rng.getrandbits(8) for _ in range(2)],
            "attacks": list(some(range(36), rng)),
            "legal": rng.getrandbits(74),
            **dict.fromkeys(
                ("cap", "idle_bouts", "taking", "to_move", "defender"), rng.choice(NUMBERS)
            ),
        }
        with suppress(*REFUSALS):
            spoilt = engine_in(state | dict(rng.sample(list(changes.items()), 2)))
            solved += solve(Position(spoilt), nodes=rng.choice([-1, 0.5, 300])) is not None
    assert solved > 10

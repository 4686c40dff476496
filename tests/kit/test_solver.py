"""The endgame solver, held against plain minimax over the engine."""

import copy
import math
import pickle
import time
from random import Random

import pytest

from arena.durak import DECK, IllegalMove, Reason, Round, Rules
from arena.durak.position import engine_of
from arena.durak.rules import STALL_BOUTS
from arena.kit import Solver, play_round, position, review, solve, winning_move
from arena.kit.search import endgame
from tests.durak.positions import alter

RULES = [
    "basic",
    "basic,max_attacks=1",
    "basic,max_attacks=2",
    "basic,throw_in_after_take",
    "basic,draws",
    "basic,beat_any_suit",
    "basic,transfer",
    "basic,transfer,throw_in_after_take,max_attacks=2",
    "podkidnoy",
    "podkidnoy,max_attacks=2,beat_any_suit",
    "perevodnoy",
]
LARGE = "6C 7D 8H 9C TD JH QC KD 6S 9S QS AH | 6D 7H 8C 9D TH JC QD KH 7S TS KS AC"


def minimax(at, known):
    """Each move's value, from the engine alone and with no pruning."""
    engine, seat = engine_of(at), at.seat_to_move
    state = engine.state()
    table = (*state["attacks"], None, *state["defences"])
    key = (*state["hands"], table, seat, engine.attacker, engine.taking, engine.idle_bouts)
    key += (at.stock,)
    if key not in known:
        known[key] = {}
        for move in at.legal_moves:
            after = at.copy()
            after.play(move)
            if after.is_over:
                value = (seat in after.outcome.winners) - (seat in after.outcome.losers)
            else:
                value = max(minimax(after, known).values())
                value *= 1 if after.seat_to_move == seat else -1
            known[key][move] = value
    return known[key]


def small_endgame(rules, rng):
    """Of few ranks, so that throw-ins and transfers abound."""
    cards = rng.sample(DECK[:12], rng.randint(4, 6))
    cut = rng.randint(2, len(cards) - 1)
    hands = f"{' '.join(cards[:cut])} | {' '.join(cards[cut:])}"
    made = position(hands, trump=rng.choice("CDHS"), attacker=rng.randrange(2), rules=rules)
    if made.rules.transfer:
        alter(made, idle_bouts=STALL_BOUTS - rng.randint(1, 5))
    return made


def careless(view):
    return view.rng.choice([move for move in view.legal_moves if move.card] or view.legal_moves)


@pytest.mark.parametrize("rules", RULES)
def test_it_equals_minimax_at_every_turn(rules):
    rng, met = Random(rules), set()
    for _ in range(15):
        at, known = small_endgame(rules, rng), {}
        while not at.is_over:
            values = minimax(at, known)
            assert solve(at) == values
            assert winning_move(at) == next((move for move in values if values[move] == 1), None)
            met.update(values.values())
            at.play(rng.choice(at.legal_moves))
    assert met == ({-1, 0, 1} if at.rules.draws or at.rules.transfer else {-1, 1})


@pytest.mark.parametrize("rules", ["basic", "podkidnoy"])
def test_one_solver_equals_minimax_however_the_last_cards_of_the_stock_lie(rules):
    rng, solver, met = Random(rules), Solver(stock=4), set()
    for _ in range(30):
        cards, size = rng.sample(DECK[1:8], 6), rng.randint(2, 4)
        hands = f"{' '.join(cards[:1])} | {' '.join(cards[1:3])}"
        at = position(hands, stock=" ".join([*cards[3 : 2 + size], DECK[0]]), rules=rules)
        values = solver.values(at)
        assert values == minimax(at, {})
        met.update(values.values())
    assert {-1, 1} <= met
    with pytest.raises(ValueError, match="at most 1 in the stock"):
        Solver(stock=1).values(at)
    with pytest.raises(ValueError, match="stock must be from 0 to 4"):
        Solver(stock=5)


def test_a_position_that_can_cycle_is_solved_up_to_the_stall_rule():
    at = position("6C 6D 8H 9H | 7C 7D TH JH", trump="S", rules="basic,transfer")
    alter(at, idle_bouts=STALL_BOUTS - 4)
    for move in ["6C", "take", "6D", "transfer 6C", "take", "7C", "take", "7D", "transfer 7C"]:
        at.play(move)
    assert solve(at)["take"] == 0


def test_forgetting_positions_changes_no_value(monkeypatch):
    at = position("6C 7D 8H 9C 6S | 6D 7H 8C 9D 7S", trump="S")
    values = solve(at)
    monkeypatch.setattr(endgame, "MOST_REMEMBERED", 10)
    assert solve(at) == values is not None


@pytest.mark.parametrize(
    ("rules", "nodes"),
    [
        ("basic", 163),
        ("podkidnoy", 634),
        ("basic,throw_in_after_take,max_attacks=2", 831),
        ("perevodnoy", 1196),
    ],
)
def test_it_needs_just_as_many_nodes_as_the_first_release(rules, nodes):
    at = position("6C 7D 8H 8C 6S | 6D 7H 9C 9D 7S", trump="S", rules=rules)
    assert solve(at, nodes=nodes - 1) is None
    assert solve(at, nodes=nodes) is not None


def test_a_line_that_leads_too_deep_gives_none_and_overflows_no_stack():
    at = position("6H 6S 7D 8C | 6C 6D 7C 7H 7S 8D 8H", trump="S", rules="basic,transfer")
    assert solve(at) is None


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_of_a_solver_keeps_its_findings_and_the_rest_of_its_allowance(clone):
    at, finished = position("6C 7D 9D 9H KS | 7C TD JH QC 8S", trump="S"), set()
    for nodes in (2**power for power in range(12)):
        solver = Solver(nodes=nodes)
        solver.value(at, "6C")
        twin, values = clone(solver), solver.values(at)
        assert twin.values(at) == values
        assert clone(twin).values(at) == solver.values(at)
        finished.add(values is not None)
    assert finished == {False, True}


def test_an_allowance_that_is_not_a_number_sets_no_limit():
    at = position("6C 7D 8H | 6D 7H 9C", trump="S")
    assert solve(at, nodes=math.nan) == solve(at, seconds=math.nan) == solve(at)


def test_it_gives_none_when_the_nodes_run_out():
    assert solve(position(LARGE, trump="S"), nodes=100) is None
    assert winning_move(position(LARGE, trump="S"), nodes=100) is None


def test_it_gives_none_when_the_time_runs_out():
    begun = time.process_time()
    assert solve(position(LARGE, trump="S"), seconds=0.01) is None
    assert time.process_time() - begun < 0.5


@pytest.mark.parametrize("ask", [solve, winning_move])
def test_it_refuses_what_is_not_a_two_player_endgame(ask):
    over = position("6C | 7C", trump="S")
    over.play("6C")
    for at in (position("6C | 7C", stock="AS"), position("6C | 7C | 8C", trump="S"), over):
        with pytest.raises(ValueError, match="two players, with no stock"):
            ask(at)


def test_a_solver_refuses_an_illegal_move_and_another_trump():
    solver = Solver()
    with pytest.raises(IllegalMove):
        solver.value(position("6C | 7C", trump="S"), "take")
    with pytest.raises(ValueError, match="one rule set and trump suit"):
        solver.value(position("6C | 7C", trump="H"), "6C")


@pytest.mark.parametrize("rules", ["basic", "podkidnoy"])
def test_a_review_marks_just_the_moves_that_lower_the_value(rules):
    marked = 0
    for seed in range(8):
        record = play_round([careless, careless], seed=seed, rules=Rules.parse(rules))
        reviewed, round_, expected = (
            review(record, nodes=1000),
            Round(record.deal, record.rules),
            [],
        )
        for number, (seat, move) in enumerate(record.moves, 1):
            if number >= reviewed.solved_from and Solver().value(round_, move) < 1:
                values = solve(round_)
                best = max(values.values())
                better = tuple(other for other in values if values[other] == best)
                if move not in better:
                    expected.append((number, seat, move, better, best, values[move]))
            round_.play(move)
        assert reviewed.blunders == expected
        marked += len(expected)
    assert marked > 0


def test_more_nodes_take_a_review_further_back():
    record = play_round([careless, careless], seed=1)
    assert review(record, nodes=5000).solved_from < review(record, nodes=5).solved_from


def test_a_review_judges_nothing_without_a_two_player_endgame():
    record = play_round([careless] * 3)
    assert review(record) == ([], None)
    forfeited = Round(play_round([careless] * 2).deal)
    forfeited.forfeit(0, Reason.TIMEOUT)
    assert review(forfeited.record()) == ([], None)

"""The vector environments, move by move against the engine's views, and given bad input."""

import copy
import pickle
from collections import Counter

import numpy as np
import pytest

from arena.durak import DECK, Deal, IllegalMove, Rules
from arena.durak.engine import Engine
from arena.durak.position import engine_of
from arena.durak.series import first_leader
from arena.kit.encoding import ACTIONS, FEATURES, action_mask, action_of, encode, move_of
from arena.kit.environment import DurakVectorEnv
from arena.kit.learning import STATE_FEATURES, SelfPlay
from arena.kit.learning.features import write_states, write_view
from arena.kit.learning.stepping import Tables, rewards_of
from arena.kit.policies import Dice
from tests.kit.rewards import rewards_for
from tests.kit.tables import SEATINGS, every_rules, sample_bot

MIXED = ["basic", "perevodnoy,players=3", "podkidnoy,players=4,teams", "players=5,max_attacks=1"]


def any_legal(masks, rng):
    """Cards are preferred to `take` and `pass`, so that rounds are short."""
    return (rng.random(masks.shape) ** np.repeat([1, 4], [72, 2]) * masks + masks).argmax(axis=1)


def cards_of(position):
    return position.hands, position.stock, position.view(0).table, position.seat_to_move


@pytest.mark.parametrize(("players", "teams"), SEATINGS)
def test_self_play_shows_what_each_view_encodes_to_and_rewards_each_seat(players, teams):
    rules, rng = list(every_rules(players, teams)), np.random.default_rng(players)
    env = SelfPlay(len(rules), rules)
    turns, playing = env.reset(seed=players), set(range(len(rules)))
    positions = [env.position(table) for table in playing]
    assert [position.rules for position in positions] == rules
    while playing:
        before, actions = turns, any_legal(turns.masks, rng)
        turns = env.step(actions)
        for table in sorted(playing):
            position = positions[table]
            view = position.view(position.seat_to_move)
            assert before.seats[table] == view.seat
            assert before.observations[table].tobytes() == encode(view).tobytes()
            assert before.masks[table].tobytes() == action_mask(view).tobytes()
            position.play(move_of(view, actions[table]))
            assert turns.ended[table] == position.is_over
            if position.is_over:
                playing.remove(table)
                assert turns.rewards[table] == pytest.approx(rewards_for(position), abs=1e-6)
                assert len(env.position(table).stock) == 36 - 6 * players
        assert not turns.rewards[~turns.ended].any()


@pytest.mark.parametrize(("opponent", "skip_forced"), [("lowest", False), ("thrifty", True)])
def test_the_vector_environment_plays_as_the_sample_and_deals_a_step_later(opponent, skip_forced):
    env, bot = DurakVectorEnv(4, opponent, MIXED, skip_forced=skip_forced), sample_bot(opponent)
    rng, (_, info), ends = np.random.default_rng(0), env.reset(seed=0), 0
    for _ in range(80):
        positions = [env.position(table) for table in range(4)]
        actions = any_legal(info["action_mask"], rng)
        observations, rewards, ended, truncated, info = env.step(actions)
        for table, position in enumerate(positions):
            if position.is_over:
                assert (actions[table], rewards[table], ended[table]) == (73, 0, False)
                assert not env.position(table).is_over
                continue
            position.play(move_of(position.view(0), actions[table]))
            while not position.is_over and (
                position.seat_to_move or (skip_forced and len(position.legal_moves) == 1)
            ):
                position.play(bot(position.view(position.seat_to_move)))
            assert observations[table].tolist() == encode(position.view(0)).tolist()
            assert (ended[table], truncated[table]) == (position.is_over, False)
            expected = rewards_for(position)[0] if position.is_over else 0
            assert rewards[table] == pytest.approx(expected)
        ends += ended.sum()
    assert ends >= 4


def test_deals_are_even_and_the_lowest_trump_leads():
    env, size = SelfPlay(1800), 1800
    env.reset(seed=0)
    positions = [env.position(table) for table in range(size)]
    deals = [Deal(it.hands, it.stock, it.seat_to_move) for it in positions]
    assert all(deal.leader == first_leader(deal) for deal in deals)
    assert all({*deal.stock, *deal.hands[0], *deal.hands[1]} == set(DECK) for deal in deals)
    assert np.mean([deal.leader for deal in deals]) == pytest.approx(0.5, abs=0.04)
    for at in (0, 12, -1):
        counts = Counter(deal.stock[at] for deal in deals)
        # Chance puts this above 67 once in a thousand times.
        assert sum((counts[card] - size / 36) ** 2 / (size / 36) for card in DECK) < 67


def test_a_state_adds_every_hand_and_the_order_of_the_stock():
    env, rng = SelfPlay(8, MIXED), np.random.default_rng(0)
    turns = env.reset(seed=0)
    for _ in range(9):
        turns = env.step(any_legal(turns.masks, rng))
    for table, state in enumerate(env.states()):
        position, seat = env.position(table), turns.seats[table]
        view, expected = position.view(seat), np.zeros((6, 36))
        for step, hand in enumerate(position.hands[seat:] + position.hands[:seat]):
            expected[step, [action_of(view, card) for card in hand]] = 1
        for height, card in enumerate(reversed(position.stock), 1):
            expected[5, action_of(view, card)] = height / 36
        assert state == pytest.approx([*encode(view), *expected.flat, *np.eye(5)[seat]])


def played(env, masks, steps=30):
    for _ in range(steps):
        masks = env.step(masks.argmax(axis=1)).masks
    return [cards_of(env.position(table)) for table in range(len(masks))]


def test_a_seed_fixes_the_rounds_and_a_copy_goes_on_alike():
    env = SelfPlay(4, MIXED, skip_forced=True)
    masks = env.reset(seed=1).masks
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    first = played(env, masks, 90)
    assert [played(twin, masks, 90) for twin in twins] == [first, first]
    assert played(env, env.reset(seed=1).masks, 90) == first
    assert played(env, env.reset().masks, 90) != first


def test_without_copies_a_step_writes_the_same_observations_over_the_last():
    fresh, reusing = SelfPlay(4, MIXED), SelfPlay(4, MIXED, copy=False)
    turns, first = fresh.reset(seed=0), reusing.reset(seed=0).observations
    for _ in range(100):
        actions = turns.masks.argmax(axis=1)
        turns = fresh.step(actions)
        assert reusing.step(actions).observations is first
        assert (first == turns.observations).all()


def test_a_seed_gives_these_cards_compiled_or_interpreted():
    env = SelfPlay(1)
    env.reset(seed=0)
    assert " ".join(env.position(0).hands[0]) == "6D 7D TS JC AC AH"


@pytest.mark.parametrize(
    ("last", "error", "message"),
    [
        (73, IllegalMove, "action 73 at table 2: pass is illegal: the attacker must lead"),
        (74, ValueError, "at table 2, 74 is not an action"),
        (-1, ValueError, "at table 2, -1 is not an action"),
        (2**32, ValueError, "at table 2, 4294967296 is not an action"),
        (0.5, TypeError, "actions must be whole numbers, not float64"),
        (None, TypeError, "actions must be whole numbers, not object"),
    ],
)
def test_one_bad_action_is_named_and_changes_no_table(last, error, message):
    env = SelfPlay(3)
    legal = env.reset(seed=0).masks.argmax(axis=1)
    before = env.states()
    with pytest.raises(error, match=message):
        env.step([*legal[:2], last])
    assert (env.states() == before).all()


def test_actions_of_any_type_and_layout_are_played_or_refused_as_the_masks_say():
    env, rng = SelfPlay(2, ["perevodnoy", "players=3"]), np.random.default_rng(0)
    turns = env.reset(seed=0)
    for _ in range(600):
        actions = any_legal(turns.masks, rng)
        actions[rng.integers(2)] = rng.choice(
            [actions[0], rng.integers(-3, 80), rng.integers(2**63)]
        )
        actions = actions.repeat(2).astype(rng.choice(["i1", "u1", ">i4", "i8", "u8"]))[::2]
        if all(0 <= it < ACTIONS and turns.masks[at, it] for at, it in enumerate(actions)):
            turns = env.step(actions)
        else:
            with pytest.raises(ValueError, match=r"at table [01]"):
                env.step(actions)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda _: SelfPlay(0), ValueError, "from 1 to 1,048,576 tables, not 0"),
        (lambda _: SelfPlay("basic"), ValueError, "tables, not 'basic'"),
        (lambda _: SelfPlay(2, []), TypeError, "rules must be a Rules or text"),
        (lambda _: SelfPlay(2, "whist"), ValueError, "unknown rule set"),
        (lambda _: SelfPlay(2).step([0, 0]), RuntimeError, r"call reset\(\) first"),
        (lambda _: DurakVectorEnv(2, "champion"), ValueError, "choose random, lowest, thrifty"),
        (lambda _: DurakVectorEnv(2).reset(options={"deal": 1}), ValueError, "takes no options"),
        (lambda env: env.step([0]), ValueError, r"the shape \(2,\), not \(1,\)"),
        (lambda env: env.step([[0], [0]]), ValueError, r"the shape \(2,\), not \(2, 1\)"),
        (lambda env: env.position(2), IndexError, "there is no table 2"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(call, error, message):
    env = SelfPlay(2)
    env.reset()
    with pytest.raises(error, match=message):
        call(env)


def test_the_compiled_entry_points_refuse_arrays_that_do_not_fit():
    env = SelfPlay(1, "players=3")
    env.reset(seed=0)
    engine = engine_of(env.position(0))
    tables = Tables([engine], Dice(0), None, False)
    seen, mask, one = np.zeros(FEATURES, "f"), np.zeros(ACTIONS, "b"), np.zeros(1, "q")
    state, rewards, ended = np.zeros(STATE_FEATURES, "f"), np.zeros((1, 3), "f"), np.zeros(1, "B")
    calls = [
        (tables.observe, seen, mask, one),
        (tables.play, one.data, rewards, ended),
        (write_view, engine, 0, seen, mask),
        (write_states, (engine,), state),
        (rewards_of, engine),
        (lambda *given: Tables(*given, None, False), [Engine(Rules())], Dice(0)),
    ]
    for function, *fitting in calls:
        function(*fitting)
        for at, good in enumerate(fitting):
            bad = [None]
            if isinstance(good, np.ndarray):
                bad += [good[..., 1:].copy(), np.concatenate([good, good])]
            elif isinstance(good, int | tuple | list):
                bad += [-1, 3] if isinstance(good, int) else [(None,)]
            for each in bad:
                with pytest.raises((TypeError, ValueError)):
                    function(*fitting[:at], each, *fitting[at + 1 :])

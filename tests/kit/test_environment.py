"""The environments for PettingZoo and Gymnasium."""

import copy
import pickle
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from pettingzoo.test import api_test, seed_test

from arena.durak import DECK, Deal, IllegalMove, Reason, Rules
from arena.durak.engine import Engine, engine_in
from arena.kit import play_round, position
from arena.kit.encoding import action_mask, action_of, encode
from arena.kit.environment import DurakEnv, DurakGymEnv
from arena.kit.learning.stepping import rewards_of
from tests.kit.rewards import rewards_for
from tests.kit.tables import sample_bot

RULES = ["basic", "perevodnoy,players=3", "podkidnoy,players=4,teams", "players=5,beat_any_suit"]


def dealt(seed=0, **options):
    env = DurakEnv(**options)
    env.reset(seed=seed)
    return env


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros", "error::UserWarning")
def test_it_passes_the_api_and_seed_tests_of_pettingzoo(rules, capsys):
    api_test(DurakEnv(rules))
    seed_test(partial(DurakEnv, rules))
    assert "Passed API test" in capsys.readouterr().out


@pytest.mark.parametrize("rules", RULES)
def test_an_episode_is_the_round_that_bots_play_with_the_same_seed(rules):
    env, bot, rewards = dealt(5, rules=rules), sample_bot("random"), {}
    for agent in env.agent_iter():
        observation, rewards[agent], ended, _, _ = env.last()
        view = env.view(agent)
        assert observation["observation"].tolist() == encode(view).tolist()
        assert observation["action_mask"].sum() == len(view.legal_moves)
        assert env.state() in env.state_space
        assert ended or rewards[agent] == 0
        env.step(None if ended else action_of(view, bot(view)))
    record = play_round([bot] * env.rules.players, seed=5, rules=rules)
    assert env.record() == record
    assert [rewards[agent] for agent in env.possible_agents] == rewards_for(record)


@pytest.mark.parametrize(
    ("rules", "places", "rewards"),
    [
        ("basic", (2, 1), [-1, 1]),
        ("podkidnoy", (1, 1), [0, 0]),
        ("players=3", (3, 1, 2), [-1, 1, 0]),
        ("players=3", (2, 1, 2), [-0.5, 1, -0.5]),
        ("players=4", (1, 2, 3, 4), [1, 1 / 3, -1 / 3, -1]),
        ("players=4,teams", (1, 2, 1, 2), [1, -1, 1, -1]),
    ],
)
def test_a_reward_is_the_share_of_opponents_beaten_less_the_share_lost_to(rules, places, rewards):
    state = Engine(Rules.parse(rules)).state() | {"places": places}
    assert rewards_of(engine_in(state)) == rewards


def test_one_seed_fixes_a_run_of_different_deals():
    def hands(seed):
        env, found = dealt(seed), []
        for _ in range(3):
            found.append(env.view("seat_0").hand)
            env.reset()
        return found

    assert hands(1) == hands(1) != hands(2)
    assert len(set(hands(1))) == 3
    assert hands(None) != hands(None)


def test_an_agent_that_is_not_to_move_sees_its_own_hand_and_has_no_actions():
    env = dealt()
    (waiting,) = set(env.agents) - {env.agent_selection}
    assert not set(env.view(waiting).hand) & set(env.view(env.agent_selection).hand)
    assert not env.observe(waiting)["action_mask"].any()
    assert env.observe(waiting)["observation"].tolist() == encode(env.view(waiting)).tolist()


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (73, IllegalMove, "the attacker must lead"),
        (74, ValueError, "is not an action"),
        (None, ValueError, "is to move"),
    ],
)
def test_a_bad_action_is_refused_and_changes_nothing(action, error, message):
    env = dealt(render_mode="ansi")
    before = env.render()
    with pytest.raises(error, match=message):
        env.step(action)
    assert env.render() == before


def test_a_step_before_the_first_reset_says_to_reset():
    with pytest.raises(RuntimeError, match=r"call reset\(\) first"):
        DurakEnv().step(0)


def test_the_picture_is_returned_or_printed_by_the_mode(capsys):
    picture = dealt(render_mode="ansi").render()
    assert f"seat_1: {' '.join(dealt().view('seat_1').hand)}\n" in picture
    dealt(render_mode="human")
    assert capsys.readouterr().out == f"{picture}\n\n"
    with pytest.raises(ValueError, match="render_mode must be ansi, human or None"):
        DurakEnv(render_mode="rgb_array")


def test_the_state_tells_apart_what_no_observation_does():
    def started(rival, stock):
        env = DurakEnv()
        env.reset(options={"position": position(f"6C 7C | {rival}", stock=stock)})
        return tuple(env.observe("seat_0")["observation"]), tuple(env.state())

    starts = [started("8C", "9C TC AS"), started("9C", "8C TC AS"), started("8C", "TC 9C AS")]
    assert [len(set(each)) for each in zip(*starts, strict=True)] == [1, 3]


def test_options_give_one_episode_its_rules_deal_or_position():
    env, deal, made = DurakEnv(), Deal.from_deck(DECK, leader=1), position("6C | 7C 8C", trump="S")
    env.reset(options={"deal": deal, "rules": "perevodnoy"})
    view = env.view(env.agent_selection)
    assert (view.seat, view.hand, str(view.rules)) == (1, deal.hands[1], "perevodnoy")
    env.reset(options={"position": made})
    env.step(action_of(made.view(0), "6C"))
    assert (env.rewards, made.is_over) == ({"seat_0": 1, "seat_1": -1}, False)
    with pytest.raises(ValueError, match="starts from a position has no record"):
        env.record()
    env.reset()
    assert (env.view("seat_0").rules, env.view("seat_0").stock_size) == (Rules(), 24)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rules": "players=3"}, "this environment has 2 seats, not 3"),
        ({"deal": "6C"}, "must be a Deal"),
        ({"deal": Deal.from_deck(DECK[:1] * 36)}, "must have each card once"),
        ({"deal": Deal.from_deck(DECK, 3)}, "3 hands are dealt for 2 players"),
        ({"position": "6C | 7C"}, "must be a Position"),
        ({"position": position("6C | 7C", trump="S"), "rules": "basic"}, "give that option alone"),
    ],
)
def test_a_bad_option_is_refused_and_changes_nothing(options, message):
    env = dealt(render_mode="ansi")
    before = env.render()
    with pytest.raises((TypeError, ValueError), match=message):
        env.reset(options=options)
    assert env.render() == before


def test_a_copy_goes_on_as_the_original_does():
    for env in (DurakEnv(render_mode="ansi"), DurakGymEnv("champion", render_mode="ansi")):
        env.reset(seed=0)
        twin = pickle.loads(pickle.dumps(copy.deepcopy(env)))
        assert twin.render() == env.render()
        for each in (env, twin):
            each.reset()
        assert twin.render() == env.render()


def test_an_opponents_error_ends_the_episode():
    env = DurakGymEnv(lambda view: 1 / 0)
    env.reset(options={"position": position("6C 8D | 7C 9D", trump="S")})
    with pytest.raises(ZeroDivisionError):
        env.step(action_of(env.view(), "6C"))
    with pytest.raises(RuntimeError, match="call reset"):
        env.step(action_of(env.view(), "7C"))


def test_an_unknown_option_is_warned_of(caplog):
    DurakEnv().reset(options={"deck": DECK})
    assert "ignores the option 'deck': it knows rules, deal, position" in caplog.text


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.filterwarnings("error::UserWarning")
def test_the_single_agent_environment_passes_the_checks_of_gymnasium(rules):
    env = gymnasium.make("arena.kit.environment:Durak-v0", opponent="random", rules=rules)
    check_env(env.unwrapped)
    assert env.reset(seed=0)[0] in env.observation_space


@pytest.mark.parametrize("rules", RULES)
def test_a_single_agent_plays_the_round_that_a_bot_in_seat_0_would(rules):
    env, bot, ended = DurakGymEnv("random", rules), sample_bot("thrifty"), False
    observation, info = env.reset(seed=5)
    while not ended:
        view = env.view()
        assert observation.tolist() == encode(view).tolist()
        assert list(info["action_mask"]) == list(env.action_masks()) == list(action_mask(view))
        observation, reward, ended, _, info = env.step(action_of(view, bot(view)))
        assert ended or reward == 0
    record = play_round([bot, *["random"] * (view.rules.players - 1)], seed=5, rules=rules)
    assert (env.record(), reward) == (record, rewards_for(record)[0])


def test_a_given_opponent_is_made_for_each_episode_and_told_its_end():
    results = []

    class Bot:
        def play(self, view):
            return view.legal_moves[0]

        def round_over(self, result):
            results.append((self, result.seat, result.won))

    env, made = DurakGymEnv(Bot), position("6C | 7C 8C", trump="S")
    for _ in range(2):
        env.reset(options={"position": made})
        assert env.step(action_of(env.view(), "6C"))[1:3] == (1, True)
    assert [result[1:] for result in results] == [(1, False)] * 2
    assert results[0][0] is not results[1][0]


def test_a_single_agent_forfeits_by_an_illegal_action_as_a_bot_does():
    env = DurakGymEnv()
    env.reset(seed=0)
    with pytest.raises(ValueError, match="is not an action"):
        env.step(74)
    _, reward, ended, _, info = env.step(36)
    assert (reward, ended, env.record().faults[0].reason) == (-1, True, Reason.ILLEGAL_MOVE)
    assert "is illegal" in info["fault"]
    with pytest.raises(RuntimeError, match=r"the round is over: call reset\(\)"):
        env.step(0)
    with pytest.raises(ValueError, match="is not a sample bot"):
        DurakGymEnv("nobody")


@pytest.mark.filterwarnings("error::UserWarning")
def test_the_vector_environment_keeps_to_its_spaces_and_works_under_a_wrapper():
    made = gymnasium.make_vec("arena.kit.environment:Durak-v0", 8, opponent="random")
    env, total = RecordEpisodeStatistics(made), 0
    _, info = env.reset(seed=0)
    for _ in range(100):
        actions = env.action_space.sample(mask=tuple(info["action_mask"]))
        observations, rewards, _, _, info = env.step(actions)
        assert observations in env.observation_space
        total += rewards.sum()
    assert env.episode_count >= 8
    assert np.sum(env.return_queue) == total

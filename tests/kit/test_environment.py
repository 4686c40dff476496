"""The PettingZoo environment."""

from functools import partial

import pytest
from pettingzoo.test import api_test, seed_test

from arena.durak import IllegalMove, Outcome, Rules
from arena.kit import play_round
from arena.kit.encoding import action_of, encode
from arena.kit.environment import DurakEnv, _rewards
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
        assert ended or rewards[agent] == 0
        env.step(None if ended else action_of(view, bot(view)))
    record = play_round([bot] * env.rules.players, seed=5, rules=rules)
    assert env.record() == record
    assert [rewards[agent] for agent in env.possible_agents] == _rewards(record.outcome, env.rules)


@pytest.mark.parametrize(
    ("rules", "places", "rewards"),
    [
        ("basic", (2, 1), [-1, 1]),
        ("podkidnoy", (1, 1), [0, 0]),
        ("players=3", (3, 1, 2), [-1, 1, 0]),
        ("players=3", (2, 1, 2), [-0.5, 1, -0.5]),
        ("players=4,teams", (1, 2, 1, 2), [1, -1, 1, -1]),
    ],
)
def test_a_reward_is_the_share_of_opponents_beaten_less_the_share_lost_to(rules, places, rewards):
    assert _rewards(Outcome(places), Rules.parse(rules)) == rewards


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

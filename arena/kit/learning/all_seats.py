"""Offers Durak as a PettingZoo environment, in which every seat is an agent."""

from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from arena.durak import Record, Rules, View
from arena.durak.position import engine_of
from arena.durak.rules import BASIC
from arena.kit.encoding import ACTIONS, FEATURES
from arena.kit.learning.episodes import MODES, Episodes, checked_mode
from arena.kit.learning.features import STATE_FEATURES, write_states


class DurakEnv(AECEnv):  # type: ignore[misc]  # PettingZoo ships no types
    """A DurakEnv plays one round in each episode, and rewards `seat_0`, `seat_1`... at its end."""

    def __init__(self, rules: Rules | str = BASIC, render_mode: str | None = None) -> None:
        super().__init__()
        self.metadata = {"name": "durak_v0", "render_modes": MODES, "is_parallelizable": False}
        self.render_mode = checked_mode(render_mode)
        self._episodes = Episodes(rules)
        self.rules = self._episodes.rules
        self.possible_agents = [f"seat_{seat}" for seat in range(self.rules.players)]
        self.observation_spaces = {agent: _observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self.possible_agents}
        self.state_space = _state_space()

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Load a pickle. One from 0.1.0 has the parts of its episodes as fields of its own."""
        self.__dict__.update(state)
        if "_episodes" not in state:
            self.state_space = _state_space()
            self._episodes = Episodes(self.rules)
            self._episodes.resume(state["_seed"], state["_episode"], state["_dealt"])

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a round. A seed fixes this deal and those of the resets without one that follow.

        For this episode alone, `options` may give other `rules`, and a `deal` or a `position`.
        """
        self._episodes.rules = self.rules
        self._episodes.begin(seed, options)
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._begin_turn()

    def step(self, action: SupportsIndex | None) -> None:
        """Play an action. If the mask forbids it, raise `IllegalMove` and change nothing."""
        round_ = self._episodes.position
        if round_.is_over:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} is to move, so its action cannot be None")
        self._episodes.act(action)
        if round_.is_over:
            self.rewards = dict(zip(self.agents, self._episodes.rewards(), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        self._begin_turn()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """Return the agent's encoded view and its mask of legal actions."""
        observation, mask = self._episodes.observe(self.possible_agents.index(agent))
        return {"observation": observation, "action_mask": mask}

    def state(self) -> NDArray[np.float32]:
        """Return `STATE_FEATURES` numbers that hold every card, hidden ones included."""
        state = np.zeros(STATE_FEATURES, np.float32)
        write_states((engine_of(self._episodes.position),), state)
        return state

    def view(self, agent: str) -> View:
        """Return the view behind the agent's observation, for an ordinary bot in its seat."""
        return self._episodes.view(self.possible_agents.index(agent))

    def record(self) -> Record:
        """Return the record of the round, or raise ValueError if it is not over."""
        return self._episodes.record()

    def render(self) -> str | None:
        """Print (`human`) or return (`ansi`) the table and all hands, hidden ones included."""
        return self._episodes.render(self.render_mode)

    def close(self) -> None:
        """Do nothing, since the environment holds nothing open."""

    def _begin_turn(self) -> None:
        self.agent_selection = self.possible_agents[self._episodes.position.seat_to_move]
        if self.render_mode == "human":
            self.render()


def _state_space() -> spaces.Box:
    return spaces.Box(0, 1, (STATE_FEATURES,), np.float32)


def _observation_space() -> spaces.Dict:
    return spaces.Dict(
        observation=spaces.Box(0, 1, (FEATURES,), np.float32),
        action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
    )

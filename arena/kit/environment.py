"""Offers Durak as a PettingZoo environment. It needs the `learning` extra."""

import secrets
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from arena.durak import Outcome, Record, Round, Rules, View
from arena.durak.decks import Decks
from arena.durak.rules import BASIC
from arena.durak.series import Series
from arena.kit.encoding import ACTIONS, FEATURES, action_mask, encode, move_of

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"the learning environment needs {error.name}: install the extra called learning, with"
        " pip install '.[learning]' in the source folder of durak-arena",
        name=error.name,
    ) from error

__all__ = ["DurakEnv"]


class DurakEnv(AECEnv):  # type: ignore[misc]  # PettingZoo ships no types
    """A DurakEnv plays one round in each episode, and rewards `seat_0`, `seat_1`... at its end."""

    def __init__(self, rules: Rules | str = BASIC, render_mode: str | None = None) -> None:
        super().__init__()
        modes = ["ansi", "human"]
        if render_mode not in (None, *modes):
            raise ValueError(f"render_mode must be ansi, human or None, not {render_mode!r}")
        self.metadata = {"name": "durak_v0", "render_modes": modes, "is_parallelizable": False}
        self.render_mode = render_mode
        self.rules = Rules.parse(rules) if isinstance(rules, str) else rules
        self.possible_agents = [f"seat_{seat}" for seat in range(self.rules.players)]
        self.observation_spaces = {agent: _observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self.possible_agents}
        self._seed, self._episode = secrets.token_hex(16), 0
        self._dealt: Round | None = None

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a round. A seed fixes this deal and those of the resets without one that follow."""
        if seed is not None:
            self._seed, self._episode = str(seed), 0
        self._episode += 1
        self._series = Series(self.rules, Decks(self._seed, self._episode))
        self._dealt = self._series.deal()
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._begin_turn()

    def step(self, action: SupportsIndex | None) -> None:
        """Play an action. If the mask forbids it, raise `IllegalMove` and change nothing."""
        round_ = self._round
        if round_.is_over:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} is to move, so its action cannot be None")
        round_.play(move_of(self._turn, action))
        if round_.is_over:
            self.rewards = dict(zip(self.agents, _rewards(round_.outcome, self.rules), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        self._begin_turn()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """Return the agent's encoded view and its mask of legal actions."""
        view = self.view(agent)
        return {"observation": encode(view), "action_mask": action_mask(view)}

    def view(self, agent: str) -> View:
        """Return the view behind the agent's observation, for an ordinary bot in its seat."""
        round_, seat = self._round, self.possible_agents.index(agent)
        return self._turn if seat == round_.seat_to_move else round_.view(seat)

    def record(self) -> Record:
        """Return the record of the round, or raise ValueError if it is not over."""
        return self._round.record()

    def render(self) -> str | None:
        """Print (`human`) or return (`ansi`) the table and all hands, hidden ones included."""
        if self.render_mode is None:
            return None
        round_, view = self._round, self._turn
        table = " ".join("/".join(filter(None, pair)) for pair in view.table)
        lines = [
            *(f"seat_{seat}: {' '.join(hand)}" for seat, hand in enumerate(round_.hands)),
            f"table: {table}",
            f"stock: {view.stock_size}, trump card: {view.trump_card}",
            str(round_.outcome) if round_.is_over else f"{self.agent_selection} to move",
        ]
        if self.render_mode == "ansi":
            return "\n".join(lines)
        print(*lines, "", sep="\n")
        return None

    def close(self) -> None:
        """Do nothing, since the environment holds nothing open."""

    @property
    def _round(self) -> Round:
        if self._dealt is None:
            raise RuntimeError("no round has been dealt: call reset() first")
        return self._dealt

    def _begin_turn(self) -> None:
        self._turn = self._series.view(self._round)
        self.agent_selection = self.possible_agents[self._turn.seat]
        if self.render_mode == "human":
            self.render()


def _observation_space() -> spaces.Dict:
    return spaces.Dict(
        observation=spaces.Box(0, 1, (FEATURES,), np.float32),
        action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
    )


def _rewards(outcome: Outcome, rules: Rules) -> list[float]:
    """Return for each seat the share of its opponents that it beat, less those that beat it."""
    opponents = 2 if rules.teams else rules.players - 1
    return [
        sum((other > place) - (other < place) for other in outcome.places) / opponents
        for place in outcome.places
    ]

"""Offers Durak as Gymnasium environments, in which the learner has seat 0 and bots the rest."""

from typing import Any, SupportsIndex

import numpy as np
from gymnasium import Env, spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from arena.durak import IllegalMove, Position, Reason, Record, Round, Rules, View
from arena.durak.rules import BASIC
from arena.durak.view import RoundResult
from arena.kit.encoding import ACTIONS, FEATURES
from arena.kit.learning.batch import Batch, RulesByTable, Turns
from arena.kit.learning.episodes import MODES, Episodes, checked_mode
from arena.kit.local import player_for
from arena.kit.policies import policy_named

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Info = dict[str, Any]


class DurakGymEnv(Env[Floats, SupportsIndex]):
    """A DurakGymEnv plays one round in each episode, against any bot that `play_round` takes."""

    metadata = {"render_modes": MODES, "render_fps": 1}  # noqa: RUF012 - as Gymnasium declares it

    def __init__(
        self, opponent: Any = "lowest", rules: Rules | str = BASIC, render_mode: str | None = None
    ) -> None:
        player_for(opponent)  # so that a bad one is refused here
        self._opponent, self._episodes = opponent, Episodes(rules)
        self._is_over = False
        self.render_mode = checked_mode(render_mode)
        self.observation_space = spaces.Box(0, 1, (FEATURES,), np.float32)
        self.action_space = spaces.Discrete(ACTIONS)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        """Deal a round as `DurakEnv.reset` does, and play it up to the learner's first turn."""
        super().reset(seed=seed)
        self._episodes.begin(seed, options)
        seats = range(1, self._episodes.rules.players)
        self._players = {seat: player_for(self._opponent) for seat in seats}
        self._play_on()
        if self._is_over:
            raise ValueError("the round ended before seat 0 had a turn: give another position")
        observation, mask = self._episodes.observe(0)
        return observation, {"action_mask": mask}

    def step(self, action: SupportsIndex) -> tuple[Floats, float, bool, bool, Info]:
        """Play an action, and then the bots' moves. An illegal one forfeits, as in the arena."""
        position = self._episodes.position
        if self._is_over:
            raise RuntimeError("the round is over: call reset()")
        try:
            self._episodes.act(action)
        except IllegalMove as error:
            if isinstance(position, Round):
                position.forfeit(0, Reason.ILLEGAL_MOVE)
            self._is_over, reward, fault = True, -1.0, {"fault": str(error)}
        else:
            self._play_on()
            reward, fault = self._episodes.rewards()[0] if self._is_over else 0.0, {}
        observation, mask = self._episodes.observe(0)
        return observation, reward, self._is_over, False, {"action_mask": mask, **fault}

    def action_masks(self) -> Flags:
        """Return which actions are legal, under the name that sb3-contrib looks for."""
        return self._episodes.observe(0)[1].astype(np.bool_)

    def view(self) -> View:
        """Return the view behind the observation."""
        return self._episodes.view(0)

    def record(self) -> Record:
        """Return the record of the round, or raise ValueError if it is not over."""
        return self._episodes.record()

    def render(self) -> Any:
        """Print (`human`) or return (`ansi`) the table and all hands, hidden ones included."""
        return self._episodes.render(self.render_mode)

    def _play_on(self) -> None:
        episodes, position = self._episodes, self._episodes.position
        self._is_over = True  # if a bot raises, the learner must not go on in its seat
        while (seat := position.seat_to_move) and not position.is_over:
            episodes.play(self._players[seat].play(episodes.view(seat)))
        self._is_over = position.is_over
        for seat, player in self._players.items():
            if self._is_over and hasattr(player, "round_over"):
                player.round_over(_result(position, seat))
        if self.render_mode == "human":
            self.render()


def _result(position: Position, seat: int) -> RoundResult:
    outcome = position.outcome
    score = tuple(int(each in outcome.winners) for each in range(position.rules.players))
    return RoundResult(seat, 1, outcome, (), position.view(seat).history, score, series_over=True)


class DurakVectorEnv(VectorEnv[Floats, ArrayLike, NDArray[Any]]):
    """A DurakVectorEnv plays many tables in one call, against a built-in policy.

    `rules`, `skip_forced` and `copy` are as for `SelfPlay`.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int,
        opponent: str = "lowest",
        rules: RulesByTable = BASIC,
        *,
        skip_forced: bool = False,
        copy: bool = True,
    ) -> None:
        self._batch = Batch(num_envs, rules, policy_named(opponent), skip_forced, copy)
        self.num_envs = int(num_envs)
        self.single_observation_space = spaces.Box(0, 1, (FEATURES,), np.float32)
        self.single_action_space = spaces.Discrete(ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        """Deal a round at every table. One seed and the same actions give the same rounds."""
        if options:
            raise ValueError(f"the vector environment takes no options, not {list(options)}")
        super().reset(seed=seed)
        turns = self._batch.reset(seed)
        return turns.observations, _infos(turns)

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags, Info]:
        """Play an action at each table. One whose round has ended ignores it, and is dealt anew.

        If any action is illegal, raise `IllegalMove` and change no table.
        """
        turns = self._batch.step(actions, deal_at_once=False)
        truncated = np.zeros_like(turns.ended)
        return turns.observations, turns.rewards[:, 0].copy(), turns.ended, truncated, _infos(turns)

    def position(self, table: int) -> Position:
        """Return a copy of one table's position. Its views have no history."""
        return self._batch.position(table)


def _infos(turns: Turns) -> Info:
    return {"action_mask": turns.masks, "_action_mask": np.ones_like(turns.ended)}

"""Plays Python bots against each other in this process, with no arena and no clock."""

import json
import os
import runpy
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from arena.durak import Record, Rules, View
from arena.durak.decks import Decks
from arena.durak.rules import BASIC, rules_for
from arena.durak.series import Series
from arena.durak.view import RoundResult
from arena.samples import SAMPLES


def play_round(bots: Sequence[Any], *, seed: str | int = 0, rules: Rules | str = BASIC) -> Record:
    """Play only the first round of `play_series`, and return its record."""
    return next(_rounds(bots, seed, rules))


def play_series(
    bots: Sequence[Any], *, seed: str | int = 0, rules: Rules | str = BASIC
) -> list[Record]:
    """Play a series between `bots`, given by seat, and return the record of each round.

    A bot is a sample's name, a `play` function, or a class, object or module that has one. Another
    name raises ValueError, and anything else TypeError. A bot's error is raised, not forfeited. The
    series is the one that `arena match --seed` plays first.
    """
    return list(_rounds(bots, seed, rules))


def _rounds(bots: Sequence[Any], seed: str | int, rules: Rules | str) -> Iterator[Record]:
    players = [player_for(bot) for bot in bots]
    series = Series(rules_for(len(bots), rules), Decks(str(seed), meeting=1))
    while not series.is_over:
        round_, number = series.deal(), series.round_number
        while not round_.is_over:
            round_.play(players[round_.seat_to_move].play(series.view(round_)))
        series.add(round_.outcome)
        for seat, player in enumerate(players):
            if hasattr(player, "round_over"):
                history, score = round_.view(seat).history, tuple(series.score)
                result = RoundResult(
                    seat, number, round_.outcome, (), history, score, series.is_over
                )
                player.round_over(result)
        yield round_.record()


def player_for(bot: Any) -> Any:
    """Return an object with a `play` method for one table, from any bot of `play_series`."""
    if isinstance(bot, str):
        return _Sample(bot)
    if isinstance(bot, ModuleType) and not hasattr(bot, "play"):
        bot = getattr(bot, "Bot", bot)
    if hasattr(bot, "play"):
        return bot() if isinstance(bot, type) else bot
    if callable(bot) and not isinstance(bot, type):
        return SimpleNamespace(play=bot)
    raise TypeError(
        f"{bot!r:.80} is not a bot: give a play function, a class, object or module that has one,"
        " or a sample's name"
    )


class _Sample:
    """A _Sample plays as the sample bot of a name, and is pickled as that name."""

    def __init__(self, name: str) -> None:
        self._name, self.play = name, _load_sample(name)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Sample, (self._name,)


@cache
def _load_sample(entrant: str) -> Callable[[View], str]:
    """Load a sample such as `champion:level=2`, apart from the caller's modules and parameters."""
    name, _, settings = entrant.partition(":")
    if name not in SAMPLES:
        raise ValueError(f"{name!r:.80} is not a sample bot: choose {', '.join(SAMPLES)}")
    given = dict(each.partition("=")[::2] for each in settings.split(",") if each)
    callers_parameters = os.environ.get("ARENA_PARAMETERS", "{}")
    os.environ["ARENA_PARAMETERS"] = json.dumps(given)
    try:
        with importing_from(SAMPLES[name]):
            play: Callable[[View], str] = runpy.run_path(str(SAMPLES[name] / "bot.py"))["play"]
        return play
    finally:
        os.environ["ARENA_PARAMETERS"] = callers_parameters


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """Let a folder's modules be imported by their bare names, apart from any of the caller's."""
    own = [file.stem for file in folder.glob("*.py")]
    callers = {module: sys.modules.pop(module) for module in own if module in sys.modules}
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        for module in own:
            sys.modules.pop(module, None)
        sys.modules.update(callers)

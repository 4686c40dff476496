"""Plays Python bots against each other in this process, with no arena and no clock."""

from collections.abc import Iterator, Sequence
from types import ModuleType, SimpleNamespace
from typing import Any

from arena.durak import Record, Rules
from arena.durak.decks import Decks
from arena.durak.rules import BASIC, rules_for
from arena.durak.series import Series
from arena.durak.view import RoundResult


def play_round(bots: Sequence[Any], *, seed: str | int = 0, rules: Rules | str = BASIC) -> Record:
    """Play only the first round of `play_series`, and return its record."""
    return next(_rounds(bots, seed, rules))


def play_series(
    bots: Sequence[Any], *, seed: str | int = 0, rules: Rules | str = BASIC
) -> list[Record]:
    """Play a series between `bots`, given by seat, and return the record of each round.

    A bot is a `play` function, or a class, object or module that has one; anything else raises
    TypeError. A bot's error is raised, not forfeited. The series is the one that `arena match
    --seed` plays first.
    """
    return list(_rounds(bots, seed, rules))


def _rounds(bots: Sequence[Any], seed: str | int, rules: Rules | str) -> Iterator[Record]:
    players = [_player(bot) for bot in bots]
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


def _player(bot: Any) -> Any:
    if isinstance(bot, ModuleType) and not hasattr(bot, "play"):
        bot = getattr(bot, "Bot", bot)
    if hasattr(bot, "play"):
        return bot() if isinstance(bot, type) else bot
    if callable(bot) and not isinstance(bot, type):
        return SimpleNamespace(play=bot)
    raise TypeError(
        f"{bot!r:.80} is not a bot: give a play function, or a class, object or module that has one"
    )

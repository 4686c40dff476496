"""`arena debug`: a local bot thinks through a recorded round again, in the foreground."""

from __future__ import annotations

from typing import Annotated, Any

import typer

from arena.cli import options
from arena.cli.lazy import contest
from arena.cli.rounds import round_named
from arena.cli.show.cards import position
from arena.cli.show.terminal import note, say
from arena.durak import Move
from arena.errors import ArenaError
from arena.text import counted

app = typer.Typer()


@app.command()
def debug(
    round_: options.RoundName,
    bot: options.Bot,
    seat: Annotated[
        int | None, typer.Option(help="Default: the bot's own by name, or else the loser's.")
    ] = None,
    move: Annotated[int | None, typer.Option(min=1, help="Only this move of the round.")] = None,
    line: options.Line = 1,
    home: options.HomeOption = None,
) -> None:
    """Feed a recorded seat's views to a Python bot, with no clock, and show where it differs."""
    state = contest.Home(home)
    stored, _ = round_named(state, round_, line)
    file, parameters = contest.python_file(state, bot)
    if seat is None:
        seat = _likely_seat(stored, {bot, file.stem, file.resolve().parent.name})
    turns = [it for it in contest.recorded_turns(stored, seat) if move in (None, it.number)]
    if not turns:
        raise ArenaError(f"Seat {seat} has no such move in that round.")
    note(f"{bot} takes seat {seat}, which {stored.bots[seat]} played. It runs unconfined.")

    from arena.cli.foreground import in_foreground

    with in_foreground(file, parameters) as loaded:
        player = loaded.make()
        differences = sum(_differs(turn, player.play(turn.view)) for turn in turns)
    say(f"It chooses otherwise in {differences} of {counted(len(turns), 'turn')}.")


def _likely_seat(stored: contest.StoredRound, names: set[str]) -> int:
    own = [seat for seat, name in enumerate(stored.bots) if name in names]
    if len(stored.seat_seeds) < len(stored.bots):  # a server gives those of one's own seats
        own = list(stored.seat_seeds) or own
    losers = stored.record.outcome.losers
    return next((seat for seat in own if seat in losers), (*own, *losers, 0)[0])


def _differs(turn: contest.RecordedTurn, choice: Any) -> bool:
    try:
        now = Move(choice)
    except ValueError:
        now = choice
    if now == turn.move and now is not None:
        return False
    legality = (
        "" if isinstance(now, Move) and now in turn.view.legal_moves else ", which is illegal"
    )
    then = f"played {turn.move}" if turn.move else "faulted"
    say(f"Move {turn.number}: it {then}, and now chooses {now!r:.80}{legality}", "bold")
    say(position(turn.view))
    return True

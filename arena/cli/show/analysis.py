"""Prints what an analysis has found, and a seat's chances in one round."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Any

from rich.text import Text

from arena import contest
from arena.cli.show.hints import command
from arena.cli.show.replay import coloured
from arena.cli.show.terminal import say, table
from arena.text import counted

_KINDS_WITH_EXAMPLES = 5
_GRAPH_STEPS, _GRAPH_POINTS = 10, 36


def analysis_json(analysis: contest.Analysis) -> dict[str, Any]:
    """Return the whole analysis, in which each example also has its commands."""
    data = asdict(analysis)
    for habit, its_data in zip(analysis.kinds, data["kinds"], strict=True):
        for move, example in zip(habit.examples, its_data["examples"], strict=True):
            example |= {"replay": _replay(move), "debug": _debug(move, analysis.bot)}
    return data


def show_analysis(it: contest.Analysis) -> None:
    """Print the findings as a table, and then the examples of the costliest."""
    rounds, decisions = counted(it.rounds, "round"), counted(it.decisions, "decision")
    say(f"{it.bot} in {it.tournament}: {rounds}, {it.rounds_lost:,} lost, {decisions}", "bold")
    if it.forfeits:
        logs = command("logs", it.bot)
        say(f"It forfeited {counted(it.forfeits, 'round')} by faults. See why: {logs}", "yellow")
    if not it.kinds:
        say("No kind of decision is clearly costly. More rounds can show smaller costs.")
        return
    listing = table(["It"], ["Times", "Cost", "95% interval"])
    for habit in it.kinds:
        interval = f"{habit.cost_low:.1f} to {habit.cost_high:.1f}"
        listing.add_row(habit.kind, f"{habit.count:,}", f"{habit.cost:.1f}", interval)
    say()
    say(listing)
    say("\nA cost is in rounds per hundred, beside the champion's move from the same view.")
    shown = [habit for habit in it.kinds[:_KINDS_WITH_EXAMPLES] if habit.examples]
    for habit in shown:
        say(f"\nIt {habit.kind}", "bold")
        for move in habit.examples:
            say(_example(move))
    if shown:
        say(f"\nTo put a position to your bot again: {_debug(shown[0].examples[0], it.bot)}")
    if len(it.kinds) > _KINDS_WITH_EXAMPLES:
        say("--json has examples of the other kinds too.")


def _example(move: contest.CostlyMove) -> Text:
    trump = move.trump_card.suit
    pairs = Text(", ").join(coloured(filter(None, pair), trump) for pair in move.table)
    return Text.assemble(
        f"  Move {move.number}: it played {move.played}. {move.advice}\n    Hand ",
        coloured(move.hand, trump),
        "; table ",
        pairs or "empty",
        f"; {trump.name.lower()} are trumps; {move.stock_size} in the stock\n    ",
        (_replay(move), "dim"),
    )


def _replay(move: contest.CostlyMove) -> str:
    return command("replay", move.round, "--chances", "--seat", str(move.seat))


def _debug(move: contest.CostlyMove, bot: str) -> str:
    """Return the command for a move, with the bot's file or folder if that lies here."""
    from arena.contest.roster.entrants import read_label

    files, colon, parameters = bot.partition(":")
    if "@" not in files:
        name = read_label(files)[0]
        files = next((it for it in (f"./{name}", f"{name}.py") if Path(it).exists()), name)
    where = ("--seat", str(move.seat), "--move", str(move.number))
    return command("debug", move.round, files + colon + parameters, *where)


def show_chances(chances: contest.Chances, name: str) -> None:
    """Draw a seat's chance of winning before each of its choices, and at the end."""
    costly = {move.number for move in chances.costly}
    points = [(str(number), it, number in costly) for number, it in chances.before.items()]
    points.append(("end", chances.result, False))
    say(f"\nThe chance that {name} wins, by what it knew. ?? marks a costly move.", "bold")
    for start in range(0, len(points), _GRAPH_POINTS):
        part = points[start : start + _GRAPH_POINTS]
        for step in range(_GRAPH_STEPS, -1, -1):
            is_ruled = 2 * step % _GRAPH_STEPS == 0
            row = Text(f"{step / _GRAPH_STEPS:4.0%} |" if is_ruled else "     |")
            for _, chance, is_costly in part:
                if round(chance * _GRAPH_STEPS) != step:
                    row.append(" ." if is_ruled else "  ", "dim")
                else:
                    row.append(*(("??", "bold yellow") if is_costly else (" o",)))
            row.rstrip()
            say(row)
        labels = [f"{label:>4}" for label, _, _ in part[::-2]]  # there is room for every other one
        say("move" + "".join(labels[::-1]).rjust(2 + 2 * len(part)))

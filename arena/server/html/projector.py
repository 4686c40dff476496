"""Works out what `projector.js` is given: a bracket's ties, and their deciding rounds."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from arena.contest import StoredRound, winning_chances
from arena.contest.reports.tie_reports import Tie
from arena.hosting.public.brackets import Bracket
from arena.server.html.frames import replay_frames


def show(bracket: Bracket, round_of: Callable[[Tie], object]) -> dict[str, Any]:
    """Return the whole show. `round_of` gives a tie's `played_round`, or its address."""
    ties = [
        asdict(replace(tie, series=(), deciding_round=None))  # these would tell of other ties
        | {"round": round_of(tie) if tie.deciding_round else None}
        for tie in bracket.report.ties
    ]
    return asdict(bracket.report) | {"ties": ties, "revealed": bracket.revealed}


def played_round(stored: StoredRound) -> dict[str, Any]:
    """Return a round's frames, and each seat's chance of winning as pairs of move and chance."""
    frames = replay_frames(stored.record, stored.bots)
    judged = (winning_chances(stored, seat) for seat in range(len(stored.bots)))
    return {
        "names": stored.bots,
        "frames": [vars(frame) for frame in frames],
        "chances": [[(0, 0.5), *it.before.items(), (frames[-1].move, it.result)] for it in judged],
    }

"""Puts the solver's review of a round's endgame into words."""

from dataclasses import dataclass

from arena import kit
from arena.durak import Record
from arena.text import counted

_OUTCOMES = {1: "a win", 0: "a draw", -1: "a loss"}


@dataclass(frozen=True, kw_only=True)
class EndgameReview:
    """The review says which moves of an endgame threw away a win or a draw."""

    remarks: dict[int, str]
    """Each such move has a remark, by its number from 1."""
    summary: str


def review_endgame(record: Record) -> EndgameReview:
    """Return the review of a round. It takes two seconds at most, and is alike on any machine."""
    if record.rules.players != 2:
        return EndgameReview(remarks={}, summary="Only two-player endgames can be solved.")
    blunders, solved_from = kit.review(record)
    remarks = {
        each.number: f"{each.played} turns {_OUTCOMES[each.before]} into {_OUTCOMES[each.after]}."
        f" Better: {' or '.join(each.better)}."
        for each in blunders
    }
    if solved_from is None:
        return EndgameReview(remarks={}, summary="The round has no endgame that could be solved.")
    found = counted(len(blunders), "move") if blunders else "no move"
    summary = f"From move {solved_from} on the endgame is solved: {found} threw away a win or draw."
    return EndgameReview(remarks=remarks, summary=summary)

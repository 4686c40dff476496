"""Draws a knockout's bracket, of single or double elimination, and has it played stage by stage."""

from collections.abc import Iterable, Sequence

from arena.contest.ties.course import Bracket, Course, Line, Slot
from arena.contest.ties.umpire import Umpire

_Field = list[Slot | None]
"""A field has the slots of a stage. Their number is a power of two, and an empty one is None."""
_STAGES = {4: "Semi-finals", 8: "Quarter-finals"}


def play_knockout(umpire: Umpire) -> Course:
    """Return the bracket, as far as the umpire can decide it."""
    draw, course = _Draw(umpire), umpire.course
    field: _Field = [
        Slot(bot) if bot < umpire.terms.bots else None for bot in _seeds(umpire.terms.bots)
    ]
    if umpire.terms.double:
        draw.play_double(field)
    else:
        draw.play_single(field)
    if course.is_over:
        for group in reversed(draw.places):
            place = len(course.lines) + 1
            bots = sorted(slot.bot for slot in group if slot and slot.bot is not None)
            course.lines += [Line(place, bot) for bot in bots]
    return course


def _seeds(bots: int) -> list[int]:
    """Return the seeds from top to bottom, so that the best meet as late as they can."""
    order = [0]
    while len(order) < bots:
        order = [each for seed in order for each in (seed, 2 * len(order) - 1 - seed)]
    return order


def _neighbours(field: _Field) -> list[tuple[Slot | None, Slot | None]]:
    return list(zip(field[::2], field[1::2], strict=True))


class _Draw:
    """A draw adds a bracket's stages to the course, and has the umpire decide each in turn."""

    def __init__(self, umpire: Umpire) -> None:
        self._umpire, self._course = umpire, umpire.course
        self.places: list[_Field] = []
        """Each field has the bots that share a place. They go from the last place to the first."""

    def play_single(self, field: _Field) -> None:
        while len(field) > 2:
            name = _STAGES.get(len(field), f"Last {len(field)}")
            field, beaten = self._stage(name, "winners", _neighbours(field))
            if len(field) == 2:
                third, beaten = self._stage("Third place", "third place", _neighbours(beaten))
                self.places += [beaten, third]
            else:
                self.places.append(beaten)
        self.places += reversed(self._stage("Final", "final", _neighbours(field)))

    def play_double(self, field: _Field) -> None:
        field, beaten_once = self._winners_stage(field)
        is_reversed = True
        while len(field) > 1:
            beaten_once = self._losers_stage(_neighbours(beaten_once))
            field, dropped = self._winners_stage(field)
            # Those who drop are placed far from the bots that they beat, to put off a rematch.
            half = len(dropped) // 2
            dropped = dropped[::-1] if is_reversed else dropped[half:] + dropped[:half]
            is_reversed = not is_reversed
            pairings = list(zip(dropped, beaten_once, strict=True))
            beaten_once = self._losers_stage(pairings, is_final=len(field) == 1)
        first, second = self._stage("Grand final", "final", [(field[0], beaten_once[0])])
        final = self._course.fixtures[-1]
        if final.winner is not None and final.winner == final.slots[1].bot:  # each has lost once
            first, second = self._stage("Grand final, reset", "final", [(second[0], first[0])])
        self.places += [second, first]

    def _winners_stage(self, field: _Field) -> tuple[_Field, _Field]:
        name = self._name("winners", is_final=len(field) == 2)
        return self._stage(name, "winners", _neighbours(field))

    def _losers_stage(
        self, pairings: Iterable[Sequence[Slot | None]], is_final: bool = False
    ) -> _Field:
        through, out = self._stage(self._name("losers", is_final), "losers", pairings)
        self.places.append(out)
        return through

    def _name(self, bracket: Bracket, is_final: bool) -> str:
        number = len({it.stage for it in self._course.fixtures if it.bracket == bracket}) + 1
        return f"{bracket.capitalize()}' {'final' if is_final else f'stage {number}'}"

    def _stage(
        self, name: str, bracket: Bracket, pairings: Iterable[Sequence[Slot | None]]
    ) -> tuple[_Field, _Field]:
        """Play a stage, and return its winners and its losers. Only the first stage lists byes."""
        least = 2 if self._course.fixtures else 1
        sides = [[slot for slot in pairing if slot] for pairing in pairings]
        ties = [self._course.add(name, bracket, *it) if len(it) >= least else None for it in sides]
        self._umpire.play([tie for tie in ties if tie])
        winners: _Field = [
            Slot(tie.winner, winner_of=tie.number) if tie else next(iter(slots), None)
            for tie, slots in zip(ties, sides, strict=True)
        ]
        losers: _Field = [
            Slot(tie.loser, loser_of=tie.number) if tie and len(tie.slots) == 2 else None
            for tie in ties
        ]
        return winners, losers

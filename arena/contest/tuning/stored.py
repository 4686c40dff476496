"""Reads a stored tuning: its course, and how its candidates have done."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from sqlmodel import Session, col, select

from arena.contest.tournament.catalog import entrants_of, meetings_of
from arena.contest.tournament.stored_settings import stored_settings
from arena.contest.tuning.course import Course, Scores, Stage
from arena.durak import Rules
from arena.store.results import Results, score_of_first
from arena.store.tables import RoundRow, TournamentRow


def course_of(row: TournamentRow) -> Course:
    stored = stored_settings(row).model_dump()["tuning"]
    return Course(**stored | {"stages": [Stage(**stage) for stage in stored["stages"]]})


class StoredTuning:
    def __init__(self, session: Session, row: TournamentRow) -> None:
        self._session, self._row = session, row
        self.course = course_of(row)
        self.entrants = entrants_of(session, row)
        self.results: list[list[list[Results]]] = []
        """Each stage that has ended has its results here, by candidate and then by deal."""
        scheduled = [results for _, results in meetings_of(session, row)]
        self.series = sum(len(results or ()) for results in scheduled)
        meetings = iter(scheduled)
        for stage in self.course.stages:
            played = [
                [it for it in islice(meetings, stage.depth) if it is not None]
                for _ in stage.candidates
            ]
            if sum(map(len, played)) == stage.meetings:
                self.results.append(played)

    @cached_property
    def scores(self) -> list[Scores]:
        """Return the scores of the stages that have ended. A benched candidate loses the rest."""
        lost = 0, 0, 2 * Rules.parse(self._row.rules).points_to_win
        return [
            [[score_of_first(it) if len(it) == 2 else lost for it in deals] for deals in stage]
            for stage in self.results
        ]

    def scored(self, kind: str) -> list[tuple[Stage, Scores]]:
        """Return the stages of this kind that have ended, each with its scores."""
        stages = zip(self.course.stages, self.scores, strict=False)
        return [(stage, scores) for stage, scores in stages if stage.kind == kind]

    def has_failed(self) -> bool:
        """Return whether an opponent is benched, or a generation has forfeited every round."""
        opponents = self.entrants[: self.course.opponents]
        return any(each.benched_after is not None for each in opponents) or any(
            stage.kind == "generation" and all(all(_forfeits(deals)) for deals in candidates)
            for stage, candidates in zip(self.course.stages, self.results, strict=False)
        )

    def without_effect(self) -> list[str]:
        """Return the parameters whose extremes made the very same moves in the probe."""
        if not self.scored("probe"):
            return []
        size = 2 * self.course.stages[0].depth
        moves: dict[str, set[tuple[bytes, ...]]] = {name: set() for name in self.course.doubtful}
        faulty = set()
        for at, (name, _) in enumerate(self.course.probed()):
            query = select(RoundRow.packed).where(RoundRow.tournament_id == self._row.id)
            query = query.where(col(RoundRow.series).between(at * size + 1, at * size + size))
            query = query.order_by(col(RoundRow.series), col(RoundRow.number))
            moves[name].add(tuple(self._session.exec(query)))
            if any(_forfeits(self.results[0][at])):
                faulty.add(name)
        return [name for name, ways in moves.items() if len(ways) == 1 and name not in faulty]


def _forfeits(deals: list[Results]) -> Iterator[bool]:
    """Yield, for each of a candidate's rounds, whether it made a fault there."""
    for results in deals:
        for its_seat, rounds in enumerate(results):
            for round_ in rounds:
                yield any(seat == its_seat for seat, _ in round_.faults)

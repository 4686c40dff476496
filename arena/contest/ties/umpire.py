"""Decides ties from the meetings on the schedule, and asks for those that are missing."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from arena.contest.ties.course import Course, Decider, Fixture, Terms
from arena.contest.tournament.benching import is_void
from arena.durak import Outcome
from arena.referee.job import Meeting
from arena.store.results import Lineup, Results


class Umpire:
    """An umpire reads the schedule once, from its start, as a format hands it stage after stage.

    A stage's ties are played together. Then those that are level play one further pair each, and
    so on. Each of these batches is judged only when it is whole, so the order in which its
    meetings end does not matter.
    """

    def __init__(
        self,
        terms: Terms,
        meetings: Iterable[tuple[Meeting, Results | None]] = (),
        benched: Mapping[int, int] = {},
    ) -> None:
        """`benched` has the number of each benched bot's last series."""
        self.terms = terms
        self.course = Course()
        self._meetings = list(meetings)
        self._benched = benched
        self._read = 0

    def is_benched(self, bot: int) -> bool:
        """Return whether the bot was benched in the meetings that have been judged."""
        return bot in self._benched and self._benched[bot] <= 2 * self._read

    def scheduled_pairings(self, count: int) -> list[Lineup]:
        """Return who meets in the next `count` ties, or none if they are not on the schedule."""
        batch = self._meetings[self._read : self._read + count * self.terms.pairs]
        return [meeting.lineup for meeting, _ in batch[:: self.terms.pairs]]

    def play(self, stage: Sequence[Fixture]) -> None:
        """Decide a stage's ties, as far as the results go."""
        pairs, is_extra = self.terms.pairs, False
        while self.course.is_over and (stage := [it for it in stage if not self._decide(it)]):
            for fixture in stage:
                fixture.extra_pairs += is_extra
            self._play_batch([fixture for fixture in stage for _ in range(pairs)])
            pairs, is_extra = 1, True

    def _play_batch(self, batch: Sequence[Fixture]) -> None:
        """Give each of these ties the next meeting on the schedule."""
        scheduled = self._meetings[self._read : self._read + len(batch)]
        for fixture, (meeting, results) in zip(batch, scheduled, strict=False):
            if results:
                _score(fixture, meeting, results)
        if not scheduled:
            self.course.wanted = [fixture.bots for fixture in batch]
        if scheduled and all(results is not None for _, results in scheduled):
            self._read += len(batch)
        else:
            self.course.is_over = False

    def _decide(self, fixture: Fixture) -> bool:
        """Give the tie its verdict if it has one by now, and return whether it has."""
        fixture.is_void |= all(map(self.is_benched, fixture.bots))
        if verdict := self._verdict(fixture):
            fixture.winner, fixture.decided_by = verdict
        return verdict is not None

    def _verdict(self, fixture: Fixture) -> tuple[int | None, Decider] | None:
        fit = [bot for bot in fixture.bots if not self.is_benched(bot)]
        if len(fixture.slots) == 1:
            return fixture.bots[0], "bye"
        if len(fit) == 1:
            return fit[0], "benching"
        if not fixture.is_void:
            if not fixture.series:
                return None
            measures: dict[Decider, Callable[[int], int]]
            measures = {"series": fixture.series_won, "rounds": fixture.rounds_won}
            for by, won in measures.items():
                if won(fit[0]) != won(fit[1]):
                    return max(fit, key=won), "extra pairs" if fixture.extra_pairs else by
            if fixture.extra_pairs < self.terms.extra_pairs:
                return None
        return (None, "draw") if self.terms.swiss_stages else (min(fixture.bots), "seed")


def _score(fixture: Fixture, meeting: Meeting, results: Results) -> None:
    void = is_void(results)
    fixture.is_void = void and (fixture.is_void or not fixture.series)
    for rotation, rounds in enumerate(results):
        seats = meeting.seats(rotation)
        losers = [None if void else Outcome(it.places).loser for it in rounds]
        winners = [None if seat is None else seats[1 - seat] for seat in losers]
        fixture.series[meeting.series_number(rotation)] = winners


class Forecaster(Umpire):
    """A forecaster needs no results. It lists the batches of the shortest or longest course."""

    def __init__(self, terms: Terms, is_longest: bool) -> None:
        super().__init__(terms)
        self.batches: list[list[Lineup]] = []
        self._is_longest = is_longest

    def play(self, stage: Sequence[Fixture]) -> None:
        if pairings := [it.bots for it in stage if len(it.slots) == 2]:
            self.batches.append([each for each in pairings for _ in range(self.terms.pairs)])
            self.batches += [pairings] * (self.terms.extra_pairs if self._is_longest else 0)
        for fixture in stage:  # a grand final is reset if its second side wins
            fixture.winner = fixture.bots[-1] if self._is_longest else min(fixture.bots)

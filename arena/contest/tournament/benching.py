"""Decides when a bot that keeps faulting stops playing.

It goes strictly by schedule order, whatever order the results came in, so that the verdict does
not depend on workers or on being resumed.
"""

from collections import Counter, defaultdict, deque

from arena.referee.job import Meeting
from arena.store.results import Results

FAULTS, OF_LAST = 20, 40


class Bench:
    """The bench takes any entrant that has `FAULTS` faults within `OF_LAST` rounds."""

    def __init__(self) -> None:
        self.benched: dict[int, int] = {}
        """Each benched entrant has the number of its last series here."""
        self._next = 1
        self._ahead: dict[int, tuple[Meeting, Results]] = {}
        self._rounds: Counter[int] = Counter()
        self._faulted_at: dict[int, deque[int]] = defaultdict(lambda: deque(maxlen=FAULTS))

    def add(self, meeting: Meeting, results: Results) -> list[tuple[Meeting, Results]]:
        """Take a meeting's results, and return the meetings whose turn to be judged has come."""
        self._ahead[meeting.number] = meeting, results
        judged = []
        while self._next in self._ahead:
            judged.append(self._ahead.pop(self._next))
            self._judge(*judged[-1])
            self._next += 1
        return judged

    def skip_to(self, meeting: int) -> None:
        """Judge this meeting next, because those before it were dropped."""
        self._next = meeting

    def series_kept(self, meeting: Meeting) -> int:
        """Return how many of the meeting's series come before any of its bots was benched."""
        whole = len(meeting.lineup)
        lasts = [self.benched[entrant] for entrant in meeting.lineup if entrant in self.benched]
        return max(0, min([whole, *(last - meeting.series_number(0) + 1 for last in lasts)]))

    def _judge(self, meeting: Meeting, results: Results) -> None:
        for rotation, rounds in enumerate(results):
            if rotation >= self.series_kept(meeting):
                return
            seats = meeting.seats(rotation)
            for number, round_ in enumerate(rounds):
                for seat, _ in round_.faults:
                    entrant = seats[seat]
                    faulted_at = self._faulted_at[entrant]
                    faulted_at.append(self._rounds[entrant] + number)
                    if len(faulted_at) == FAULTS and faulted_at[-1] - faulted_at[0] < OF_LAST:
                        self.benched[entrant] = meeting.series_number(rotation)
            for entrant in seats:
                self._rounds[entrant] += len(rounds)

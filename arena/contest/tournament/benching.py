"""Decides when a bot that keeps faulting stops playing, and which meetings are void.

It goes strictly by schedule order, whatever order the results came in, so that the verdict does
not depend on workers or on being resumed.
"""

from collections import Counter, defaultdict, deque

from arena.durak import Reason
from arena.referee.job import Meeting
from arena.store.results import Results

FAULTS, OF_LAST = 20, 40
_FAILED_STARTS = (Reason.STARTUP, Reason.MEMORY)
"""A bot that goes over the memory limit as it starts is stored with the second."""


def is_void(results: Results) -> bool:
    """Return whether two or more bots failed to start, and forfeited all of a meeting's rounds.

    Such rounds show only whose turn came first, so they are not rated.
    """
    failed: set[int] = set()
    for rotation, rounds in enumerate(results):
        for places, faults in rounds:
            seats = faults and [seat for seat, reason in faults if reason in _FAILED_STARTS]
            if not seats:
                return False
            failed.update((seat + rotation) % len(places) for seat in seats)
    return len(failed) > 1


def without_winners(results: Results) -> Results:
    """Return a void meeting's results with its faults, and with every round drawn."""
    return tuple(
        tuple(it._replace(places=(1,) * len(it.places)) for it in rounds) for rounds in results
    )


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

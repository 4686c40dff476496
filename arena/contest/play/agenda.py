"""Follows, in memory, what a tournament has still to play."""

from collections import Counter
from collections.abc import Iterable

from arena.contest.tournament.benching import Bench
from arena.contest.tournament.stop_rules import StopRule
from arena.referee.job import Meeting
from arena.store.results import Results


class Agenda:
    """The agenda holds the unplayed meetings, and tells the bench and the stop rule of the rest."""

    def __init__(self, meetings: Iterable[tuple[Meeting, Results | None]], rule: StopRule) -> None:
        self.rule = rule
        self.bench = Bench()
        self.unplayed: dict[int, Meeting] = {}
        """They are kept by number, in order."""
        self.meetings_by_entrant: Counter[int] = Counter()
        """Only the unplayed meetings are counted."""
        self.scheduled = 0
        self.dropped = 0
        """The number of meetings that will not be played, because a bot was benched."""
        self.last_played = 0
        """No later meeting has been played, but some before it may be unplayed."""
        for meeting, results in meetings:
            self.add(meeting)
            if results is not None:
                self.settle(meeting, results)

    def add(self, meeting: Meeting) -> None:
        """Put a meeting at the end of the schedule."""
        self.unplayed[meeting.number] = meeting
        self.scheduled += 1
        for entrant in meeting.lineup:
            self.meetings_by_entrant[entrant] += 1

    def settle(self, meeting: Meeting, results: Results) -> None:
        """Take a meeting off the agenda with these results, unless it is off already."""
        if self.unplayed.pop(meeting.number, None) is None:
            return
        for entrant in meeting.lineup:
            self.meetings_by_entrant[entrant] -= 1
        if results:
            self.last_played = max(self.last_played, meeting.number)
        for judged, its_results in self.bench.add(meeting, results):
            kept = its_results[: self.bench.series_kept(judged)]
            self.dropped += not kept
            self.rule.settle(judged, kept)

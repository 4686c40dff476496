"""Learns how long each bot takes, and from that how long any meetings will."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from statistics import median

from arena.durak import Rules
from arena.referee.job import Effort
from arena.referee.results import JobResult

_QUICKEST_MEETING = 0.0075
"""The seconds that the quickest bots take in a meeting. It stands for all until one is measured."""
_HALF_LIFE_SECONDS = 60.0


class Speeds:
    """The speeds hold what a run has measured of its bots."""

    def __init__(self, rules: Rules) -> None:
        self.efforts: dict[int, Effort] = defaultdict(Effort)
        self.peak_memory: Counter[int] = Counter()
        self.measured: dict[int, float] = {}
        """The seconds that each bot takes in a meeting, once it has finished a round."""
        self._rules = rules
        self._typical = _QUICKEST_MEETING
        self._play_seconds = self._start_seconds = 0.0

    def learn(self, result: JobResult) -> None:
        """Take note of the time and the memory that a result's bots took."""
        for entrant, conduct in result.conduct.items():
            self.peak_memory[entrant] = max(self.peak_memory[entrant], conduct.peak_memory)
        for entrant, effort in result.efforts.items():
            self.efforts[entrant] += effort
            if (seconds := self.efforts[entrant].seconds_per_series(self._rules)) is not None:
                self.measured[entrant] = seconds * self._rules.players
        played = sum(effort.seconds for effort in result.efforts.values())
        fading = 0.5 ** (played / _HALF_LIFE_SECONDS)
        self._play_seconds = self._play_seconds * fading + played
        self._start_seconds = self._start_seconds * fading + result.start_seconds
        if self.measured:
            self._typical = median(self.measured.values())

    def seconds_of(self, lineup: tuple[int, ...]) -> float:
        """Return the seconds of play in a meeting. A bot not yet measured counts as the median."""
        return sum(self.measured.get(entrant, self._typical) for entrant in lineup)

    def seconds_of_all(self, meetings_by_entrant: Mapping[int, int]) -> float:
        """Return the seconds of play in some meetings, given how many each entrant is in."""
        return sum(self.seconds_of((at,)) * count for at, count in meetings_by_entrant.items())

    def seconds_with_starts(self, play_seconds: float) -> float:
        """Return a worker's time for this play, with bots started as often as of late."""
        return play_seconds * (1 + self._start_seconds / (self._play_seconds or 1))

"""Plays a job's meetings, each once from each seat, and sends them back as they become whole."""

import contextlib
from collections import defaultdict
from functools import partial
from itertools import islice
from time import perf_counter, thread_time

from arena.referee.blame import BotFaultError
from arena.referee.bot.process import BotProcess
from arena.referee.building.bots import build
from arena.referee.building.damage import FileGuard
from arena.referee.job import Effort, Meeting, MeetingsJob, Setup, StartupJob, memory_to_allow
from arena.referee.results import JobResult, Listener, PlayedRound
from arena.referee.system import processes
from arena.referee.tables.allowance import FirstRotation, LastRotation
from arena.referee.tables.player import Player
from arena.referee.tables.rotation import Rotation

_OPENING_SECONDS = 8.0
"""The last rotation begins with tables for this much play, so that meetings end one by one."""
_MANY_TABLES = 10
_RESULT_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 10.0
_CHECKING_SHARE = 0.01
"""Results are sent less often if checking the bots' files would take more of the time."""


async def play_meetings(job: MeetingsJob, listener: Listener) -> JobResult:
    """Play the job, tell the listener about twice a second what is new, and return the rest.

    The first rotation takes the meetings that fit in its part of the job's time, and the others
    complete them.
    """
    rules, players, meetings = job.setup.rules, players_of(job.setup), job.meetings
    for entrant, player in players.items():
        player.effort += job.efforts.get(entrant, Effort())
    efforts = {entrant: player.effort for entrant, player in players.items()}
    longest = job.longest / rules.players
    first = FirstRotation(job.seconds / rules.players, longest, rules, efforts)
    news, memory = _News(players, rules.players, listener), _Memory(job, players)
    for number in range(rules.players):
        if number == 0:
            rotation = Rotation(job.setup, number, meetings, players, first, memory.has_room_for)
        elif number < rules.players - 1:
            rotation = Rotation(job.setup, number, meetings, players)
        else:
            last = LastRotation(
                _opening_seconds(first, len(meetings), len(players)), rules, efforts
            )
            rotation = Rotation(job.setup, number, meetings, players, last)
        news.follow(rotation)
        try:
            await rotation.play(news.send_if_due)
        finally:
            await rotation.stop()
            processes.kill_descendants()
        news.handed_back += [each for each in meetings if each not in rotation.finished]
        meetings = [each for each in meetings if each in rotation.finished]
    return news.take(is_last=True)


def _opening_seconds(first: FirstRotation, meetings: int, bots: int) -> float:
    """Return for how much play the last rotation opens tables at once.

    Where bots have many tables each, fewer at a time would mean many more requests.
    """
    has_many_tables = meetings >= _MANY_TABLES * bots
    return max(_OPENING_SECONDS, first.seconds if has_many_tables else 0.0)


class _Memory:
    """This lets a bot that has never played start only while the job has memory to spare."""

    def __init__(self, job: MeetingsJob, players: dict[int, Player]) -> None:
        self._job = job
        self._strangers = {player for player in players.values() if not player.effort.rounds}

    def has_room_for(self, player: Player) -> bool:
        if player.effort.rounds or player.tables:
            return True
        limits, seats = self._job.setup.limits, self._job.setup.rules.players
        peaks = [each.peak_memory for each in self._strangers if each.is_running]
        needed = sum(memory_to_allow(limits, peak) for peak in peaks + [0] * seats)
        return not peaks or needed <= self._job.spare_memory


class _News:
    """The news gathers what has happened in a job since it was last sent."""

    def __init__(self, players: dict[int, Player], rotations: int, listener: Listener) -> None:
        self.handed_back: list[Meeting] = []
        self._players = players
        self._rotations = rotations
        self._listener = listener
        self._rotation: Rotation | None = None
        self._gathered = 0
        self._begun: dict[Meeting, list[list[PlayedRound]]] = defaultdict(list)
        self._efforts = {entrant: it.effort + Effort() for entrant, it in players.items()}
        self._sent_at = perf_counter()
        self._pause = _RESULT_SECONDS

    def follow(self, rotation: Rotation) -> None:
        self._gather()
        self._rotation, self._gathered = rotation, 0

    def send_if_due(self) -> None:
        if perf_counter() > self._sent_at + self._pause:
            self._listener(self.take())

    def take(self, is_last: bool = False) -> JobResult:
        self._gather()
        whole = [met for met, series in self._begun.items() if len(series) == self._rotations]
        result = JobResult({met: self._begun.pop(met) for met in whole})
        result.handed_back, self.handed_back = self.handed_back, []
        if whole or is_last:  # conduct is only stored along with rounds
            self._check_files()
            series = {met.series_number(at) for met in whole for at in range(self._rotations)}
            result.conduct = {at: it.hand_over_conduct(series) for at, it in self._players.items()}
        for entrant, player in self._players.items():
            result.efforts[entrant] = player.effort - self._efforts[entrant]
            self._efforts[entrant] += result.efforts[entrant]
        before, self._sent_at = self._sent_at, perf_counter()
        playing = sum(effort.seconds for effort in result.efforts.values())
        result.start_seconds = self._sent_at - before - playing
        assert self._rotation is not None
        result.series_in_play = sum(map(len, self._begun.values())) + self._rotation.series_open()
        return result

    def _check_files(self) -> None:
        begun = thread_time()
        for player in self._players.values():
            player.check_files()
        pause = (thread_time() - begun) / _CHECKING_SHARE
        self._pause = min(max(pause, _RESULT_SECONDS), _LONGEST_PAUSE_SECONDS)

    def _gather(self) -> None:
        if self._rotation:
            for meeting, rounds in islice(self._rotation.finished.items(), self._gathered, None):
                self._begun[meeting].append(rounds)
            self._gathered = len(self._rotation.finished)


async def start_bots(job: StartupJob) -> JobResult:
    """Start and stop each bot, and return how that went."""
    players = players_of(job.setup)
    for player in players.values():
        with contextlib.suppress(BotFaultError):
            await player.start()
        await player.stop()
    processes.kill_descendants()
    return JobResult({}, {entrant: it.conduct for entrant, it in players.items()})


def players_of(setup: Setup) -> dict[int, Player]:
    """Build each bot if need be, and return its player, by entrant number."""
    players = {}
    for entrant, program in setup.programs.items():
        runnable, entries = build(program, setup.host, setup.limits)
        new_process = partial(BotProcess, runnable, setup.host, setup.limits)
        players[entrant] = Player(entrant, new_process, setup, FileGuard(program, entries))
    return players

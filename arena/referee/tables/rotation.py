"""Plays one series of each meeting on one set of processes, so that none sees a deck twice."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from time import perf_counter

from arena.referee.blame import BotFaultError, ChangedFilesError, HostFaultError
from arena.referee.job import Meeting, Setup
from arena.referee.results import PlayedRound
from arena.referee.tables.allowance import Allowance, play_in
from arena.referee.tables.player import Player
from arena.referee.tables.table import Table

_STARTS_AT_ONCE = 4


class Rotation:
    """Only one bot thinks at a time, so the bots of a job never compete for its core."""

    def __init__(
        self,
        setup: Setup,
        number: int,
        meetings: Sequence[Meeting],
        players: Mapping[int, Player],
        allowance: Allowance | None = None,
        may_sit: Callable[[Player], bool] = lambda _: True,
    ) -> None:
        """With no allowance, a table opens whenever its bots have room for it."""
        self.finished: dict[Meeting, list[PlayedRound]] = {}
        self._setup = setup
        self._number = number
        self._allowance, self._may_sit = allowance, may_sit
        self._players = {entrant: players[entrant] for met in meetings for entrant in met.lineup}
        self._unstarted = dict(self._players)
        self._unopened: dict[tuple[int, ...], deque[Meeting]] = defaultdict(deque)
        self._opened = 0
        self._may_open = True
        """Only the end of a round or a bot's greater pace can make room for another table."""
        for meeting in meetings:
            self._unopened[meeting.lineup].append(meeting)

    async def start(self, players: Iterable[Player]) -> None:
        """Start these bots, a few at a time."""
        gate = asyncio.Semaphore(_STARTS_AT_ONCE)

        async def start_one(player: Player) -> None:
            del self._unstarted[player.entrant]
            async with gate:
                try:
                    await player.start()
                except BotFaultError as fault:
                    await self._blame(player, fault, [])
                except HostFaultError:
                    await player.stop()  # its first turn tries again

        await asyncio.gather(*map(start_one, players))

    async def play(self, between_turns: Callable[[], None] = lambda: None) -> None:
        """Play out every table that opens. A bot is started when it first has one."""
        while True:
            if self._may_open:
                self.open_tables()
                if newcomers := [player for player in self._unstarted.values() if player.tables]:
                    await self.start(newcomers)
            if self._opened == len(self.finished):
                break
            between_turns()
            await self.serve_all()
        for player in self._players.values():
            if player.results and player.is_running:
                await self.serve(player, [])

    async def serve_all(self) -> bool:
        """Ask each bot that has turns, once, and return whether any had.

        No table opens while a bot plays its first round, so only the bots at its table are asked.
        """
        busy = [player for player in self._players.values() if player.waiting]
        if self._allowance and len(busy) > 2:
            untried = [it for it in self._players.values() if it.tables and not it.effort.rounds]
            if urgent := {at for it in untried for table in it.tables for at in table.entrants}:
                busy = [player for player in busy if player.entrant in urgent]
        for player in busy:
            begun, pace, tables = perf_counter(), player.pace, player.next_tables()
            await self.serve(player, tables)
            player.effort.seconds += play_in(perf_counter() - begun, len(tables), player.max_tables)
            self._may_open |= player.pace > pace
        return bool(busy)

    def series_open(self) -> float:
        """Return how much is played at the open tables, each by how near its leader is to a win."""
        tables = {table for player in self._players.values() for table in player.tables}
        points = sum(max(table.series.score) for table in tables)
        return min(points / self._setup.rules.points_to_win, float(len(tables)))

    async def stop(self) -> None:
        for player in self._players.values():
            player.tables.clear()
            player.waiting.clear()
            await player.stop()

    def open_tables(self) -> None:
        """Open the next tables for which the bots have room and the allowance has time."""
        allowance, is_reviewed, self._may_open = self._allowance, False, False
        ready = set(filter(self._is_ready, self._players)) if self._unopened else set()
        for lineup in list(filter(ready.issuperset, self._unopened)) if ready else ():
            while lineup in self._unopened and ready.issuperset(lineup):
                if allowance and not is_reviewed:
                    allowance.review()
                    is_reviewed = True
                if allowance and not allowance.take(lineup):
                    return
                self.open_table(self._unopened[lineup].popleft())
                ready -= {entrant for entrant in lineup if not self._is_ready(entrant)}
                if not self._unopened[lineup]:
                    del self._unopened[lineup]

    def open_table(self, meeting: Meeting) -> Table:
        self._opened += 1
        table = Table(self._opened, self._setup, meeting, self._number)
        for entrant in meeting.lineup:
            self._players[entrant].tables.add(table)
        self._advance(table)
        return table

    async def serve(self, player: Player, tables: list[Table]) -> None:
        """Ask a bot once. The tables are the first of those that wait for it."""
        if len(tables) == 1 and len(player.results) > (0 if player.bank else 1):
            tables = []  # a turn that can be charged shares its time with one result at most
        try:
            answers = await player.ask(tables)
        except BotFaultError as fault:
            await self._blame(player, fault, tables)
            return
        except ChangedFilesError:
            raise
        except HostFaultError as fault:
            await player.stop_after_host_fault(fault)
            return
        if self._setup.keep_prints and tables and (printed := await player.prints()):
            tables[0].prints[len(tables[0].round.moves)] = printed
        del player.waiting[: len(answers)]
        for table, answer in zip(tables, answers, strict=False):
            try:
                entrant = table.answer(answer)
            except BotFaultError as fault:
                self._charge(player, fault, table)
                entrant = None
            if entrant is None:
                self._advance(table)
            else:
                self._players[entrant].waiting.append(table)

    def _is_ready(self, entrant: int) -> bool:
        """Return whether a bot may sit at one more table."""
        allowance, player = self._allowance, self._players[entrant]
        has_earned = allowance is None or allowance.has_earned_a_table(entrant)
        return has_earned and player.has_room and self._may_sit(player)

    async def _blame(self, player: Player, fault: BotFaultError, tables: list[Table]) -> None:
        """Stop a process that has failed, and charge a round only if it alone was asked."""
        await player.stop_after_fault()
        if len(tables) == 1:
            player.waiting.remove(tables[0])
            self._charge(player, fault, tables[0])
            self._advance(tables[0])
        else:
            player.log(fault, charged=None)

    def _charge(self, player: Player, fault: BotFaultError, table: Table) -> None:
        player.log(fault, charged=table)
        table.round.forfeit(table.round.seat_to_move, fault.reason)

    def _advance(self, table: Table) -> None:
        """Bring a table to its next turn, or to the end of its series."""
        if table.round.faults:
            table.play_for_faulted_seats()
        if table.engine.is_over():
            self._may_open = True
            players = [self._players[entrant] for entrant in table.entrants]
            for player, result in zip(players, table.end_round(), strict=True):
                player.results.append(result)
                player.conduct.rounds += 1
                player.effort.rounds += 1
            if table.series.is_over:
                self.finished[table.meeting] = table.played
                for player in players:
                    player.tables.remove(table)
                    player.effort.series += 1
                    player.effort.rounds_of_series += len(table.played)
                if self._allowance:
                    self._allowance.finish(table.meeting.lineup)
                return
            table.deal()
        self._players[table.entrants[table.engine.to_move]].waiting.append(table)

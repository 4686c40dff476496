"""Plays one series of each meeting on one set of processes, so that none sees a deck twice."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from time import perf_counter

from arena.referee.blame import BotFaultError, HostFaultError
from arena.referee.job import Meeting, PlayedRound, Setup
from arena.referee.tables.player import Player
from arena.referee.tables.table import Table

_STARTS_AT_ONCE = 4


class Rotation:
    """Only one bot thinks at a time, so the bots of a job never compete for its core."""

    def __init__(
        self, setup: Setup, number: int, meetings: Sequence[Meeting], players: Mapping[int, Player]
    ) -> None:
        self.finished: dict[Meeting, list[PlayedRound]] = {}
        self._setup = setup
        self._number = number
        self._players = {entrant: players[entrant] for met in meetings for entrant in met.lineup}
        self._unopened: dict[tuple[int, ...], deque[Meeting]] = defaultdict(deque)
        self._opened = 0
        for meeting in meetings:
            self._unopened[meeting.lineup].append(meeting)

    async def start(self) -> None:
        gate = asyncio.Semaphore(_STARTS_AT_ONCE)

        async def start_one(player: Player) -> None:
            async with gate:
                try:
                    await player.start()
                except BotFaultError as fault:
                    await self._blame(player, fault, [])
                except HostFaultError:
                    await player.stop()  # its first turn tries again

        await asyncio.gather(*map(start_one, self._players.values()))

    async def play(self, open_for: float, give_up_after: float) -> None:
        """Open tables for so many seconds. Once one has finished, the others may be given up."""
        begun = perf_counter()
        self.open_tables()
        while await self.serve_all():
            elapsed = perf_counter() - begun
            if elapsed > give_up_after and self.finished:
                return
            if elapsed < open_for or self._is_nearly_all_open():
                self.open_tables()
        for player in self._players.values():
            if player.results and player.is_running:
                await self.serve(player, [])

    async def serve_all(self) -> bool:
        """Ask each bot that has turns, once, and return whether any had."""
        busy = [player for player in self._players.values() if player.waiting]
        for player in busy:
            await self.serve(player, player.next_tables())
        return bool(busy)

    def series_played(self) -> float:
        """Return the series played. An open one counts by how near its leader is to winning."""
        tables = {table for player in self._players.values() for table in player.tables}
        points = sum(max(table.series.score) for table in tables)
        return len(self.finished) + min(
            points / self._setup.rules.points_to_win, float(len(tables))
        )

    async def stop(self) -> None:
        for player in self._players.values():
            player.tables.clear()
            player.waiting.clear()
            await player.stop()

    def open_tables(self) -> None:
        for lineup, meetings in list(self._unopened.items()):
            players = [self._players[entrant] for entrant in lineup]
            while meetings and all(player.has_room for player in players):
                self.open_table(meetings.popleft())
            if not meetings:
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
        if len(tables) == 1 and len(player.results) > 1:
            tables = []  # a turn that can be charged must not share its time with many results
        try:
            answers = await player.ask(tables)
        except BotFaultError as fault:
            await self._blame(player, fault, tables)
            return
        except HostFaultError as fault:
            await player.stop_after_host_fault(fault)
            return
        if self._setup.keep_prints and tables and (printed := await player.prints()):
            tables[0].prints[len(tables[0].round.moves)] = printed
        del player.waiting[: len(answers)]
        for table, answer in zip(tables, answers, strict=False):
            try:
                table.answer(answer)
            except BotFaultError as fault:
                self._charge(player, fault, table)
            self._advance(table)

    def _is_nearly_all_open(self) -> bool:
        """Then the rest would be slow in a job of their own, with few tables in a message."""
        return 3 * sum(map(len, self._unopened.values())) <= self._opened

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
        if not table.engine.legal:
            players = [self._players[entrant] for entrant in table.entrants]
            for player, result in zip(players, table.end_round(), strict=True):
                player.results.append(result)
                player.conduct.rounds += 1
            if table.series.is_over:
                self.finished[table.meeting] = table.played
                for player in players:
                    player.tables.remove(table)
                return
            table.deal()
        self._players[table.entrants[table.engine.to_move]].waiting.append(table)

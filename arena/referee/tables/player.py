"""Follows one bot through a job: its process of the moment, its pace, and how it has behaved."""

import asyncio
from collections.abc import Callable, Container, Sequence
from operator import attrgetter
from time import perf_counter
from typing import Protocol

from arena.referee.blame import HOST_FAULT_TRIES, BotFaultError, HostFaultError
from arena.referee.bot.connection import Request
from arena.referee.building.damage import FileGuard
from arena.referee.confine.output import Output
from arena.referee.job import Effort, Setup
from arena.referee.results import Conduct, Incident, time_bucket
from arena.referee.tables.bank import Bank
from arena.referee.tables.table import Table
from arena.referee.tables.turns import Writer
from arena.v1 import bot_pb2 as pb
from arena.wire import rules_message

START_TRIES = 3
"""After this many failed starts in a row a bot forfeits the job's other rounds without a wait."""
MAX_INCIDENTS = 50


class Process(Protocol):
    """A player's process is a `BotProcess`, or a guest in its place."""

    output: Output

    @property
    def peak_memory(self) -> int: ...

    async def start(self) -> pb.Hello: ...

    async def ask(self, request: Request) -> pb.Reply: ...

    async def stop(self) -> None: ...


class Player:
    def __init__(
        self,
        entrant: int,
        new_process: Callable[[], Process],
        setup: Setup,
        files: FileGuard | None = None,
    ) -> None:
        self.entrant = entrant
        self.conduct = Conduct()
        self.effort = Effort()
        self.tables: set[Table] = set()
        self.waiting: list[Table] = []
        """At these tables it is this bot's turn."""
        self.results: list[bytes] = []
        """These ends of rounds are still to be told."""
        self.max_tables = 1
        self.pace = 1
        """How many turns are sent at once: twice as many as were last answered."""
        self.bank = Bank(setup.limits) if setup.limits.has_time_bank else None
        self._new_process = new_process
        self._setup = setup
        self._files = files
        self._terms = pb.Request(
            time_limit_ms=round(setup.limits.move_time * 1000), rules=rules_message(setup.rules)
        ).SerializeToString()
        self._process: Process | None = None
        self._failed_starts: list[BotFaultError] = []
        self._requests = 0
        self._faults = self._host_faults = 0
        self._single_turns = setup.keep_prints or self.bank is not None

    @property
    def is_running(self) -> bool:
        return self._process is not None

    @property
    def peak_memory(self) -> int:
        return self._process.peak_memory if self._process else 0

    @property
    def has_room(self) -> bool:
        return len(self.tables) < min(self.pace, self.max_tables)

    def next_tables(self) -> list[Table]:
        """Return the tables to ask about, the earliest first, so that they finish in order."""
        if len(self.waiting) > self.pace:
            self.waiting.sort(key=attrgetter("id"))
        return self.waiting[: self.pace]

    async def start(self) -> None:
        if len(self._failed_starts) == START_TRIES:
            raise self._failed_starts[-1].with_traceback(None)
        begun = perf_counter()
        self._process = self._new_process()
        try:
            hello = await self._process.start()
        except BotFaultError as fault:
            self._failed_starts.append(fault)
            raise
        self._failed_starts.clear()
        self._requests = 0
        self.max_tables = 1 if self.bank else min(hello.max_tables or 1, self._setup.limits.tables)
        self.conduct.slowest_start = max(self.conduct.slowest_start, perf_counter() - begun)

    async def ask(self, tables: Sequence[Table]) -> Sequence[pb.Answer]:
        """Return the bot's answers for the first of these tables. Any results go along."""
        if self._process is None:
            begun = perf_counter()
            try:
                await self.start()
            except BotFaultError:
                self.effort.seconds -= perf_counter() - begun  # a job pays this only a few times
                raise
        assert self._process is not None
        request = self._request(tables)
        if self.bank and tables:
            request = self.bank.offered(request, tables[0].round)
        begun = perf_counter()
        answers = (await self._process.ask(request)).answers
        if answers:
            self._note_reply(perf_counter() - begun, len(answers))
            if self.bank and request.stopwatch:
                self.bank.settle(request.stopwatch.seconds)
        return answers

    async def prints(self) -> str:
        await asyncio.sleep(0.001)  # they were written before the reply, and need only be read
        return self._process.output.news() if self._process else ""

    async def stop(self) -> None:
        """End the process. The next one is told each open round from its start."""
        if self._process is not None:
            process, self._process = self._process, None
            await process.stop()
            self._note_process(process)
        self.results.clear()
        for table in self.tables:
            table.forget(self.entrant)

    async def stop_after_fault(self) -> None:
        """End the process, and then ask one turn at a time, so that a round can be blamed."""
        self._single_turns, self.pace, self._host_faults = True, 1, 0
        await self.stop()

    async def stop_after_host_fault(self, fault: HostFaultError) -> None:
        self.check_files()
        self._host_faults += 1
        if self._host_faults == HOST_FAULT_TRIES:
            raise HostFaultError(f"{fault} ({HOST_FAULT_TRIES} tries)")
        await self.stop()

    def log(self, fault: BotFaultError, charged: Table | None) -> None:
        self._faults += 1
        if self._faults <= MAX_INCIDENTS:
            output = self._process.output.tail() if self._process else self.conduct.output
            where = charged.whereabouts() if charged else ()
            incident = Incident(self.entrant, fault.reason, fault.detail, output, *where)
            self.conduct.incidents.append(incident)

    def check_files(self) -> None:
        """Raise ChangedFilesError if what it has played may be the work of damaged files."""
        if self._files:
            self._files.check(before_blame=bool(self.conduct.incidents))

    def hand_over_conduct(self, series: Container[int]) -> Conduct:
        """Return the conduct since the last call. Incidents in other series than these stay."""
        if self._process:
            self._note_process(self._process)
        conduct, incidents = self.conduct, self.conduct.incidents
        conduct.incidents = [it for it in incidents if not it.series or it.series in series]
        later = [it for it in incidents if it.series and it.series not in series]
        self.conduct = Conduct(later, conduct.output)
        return conduct

    def _note_process(self, process: Process) -> None:
        self.conduct.output = process.output.tail() or self.conduct.output
        self.conduct.peak_memory = max(self.conduct.peak_memory, process.peak_memory)

    def _request(self, tables: Sequence[Table]) -> Request:
        self._requests += 1
        request = Writer()
        request.number(pb.Request.ID_FIELD_NUMBER, self._requests)
        request.extend(self._terms)
        if self.results:
            request.extend(b"".join(self.results))
            self.results.clear()
        for table in tables:
            table.write_turn(request)
        return Request(self._requests, len(tables), request.written())

    def _note_reply(self, seconds: float, answers: int) -> None:
        self._host_faults = 0
        self.conduct.most_tables = max(self.conduct.most_tables, len(self.tables))
        self.pace = 1 if self._single_turns else 2 * answers
        self.conduct.answer_times[time_bucket(seconds / answers)] += answers
        self.conduct.slowest_reply = max(self.conduct.slowest_reply, seconds)

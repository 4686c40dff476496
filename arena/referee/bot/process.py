"""Owns one process of a bot, from its start to its end."""

import asyncio
import contextlib
import signal
import subprocess
from collections.abc import Coroutine
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from arena.durak import Reason
from arena.referee.blame import BotFaultError, HostFaultError
from arena.referee.bot.bridge import Bridge
from arena.referee.bot.clock import FineStopwatch, in_time, on_the_clock
from arena.referee.bot.connection import FIRST_STEP, Connection, Request, StreamEndedError
from arena.referee.bot.head_start import with_head_start
from arena.referee.confine import toolchains
from arena.referee.confine.cgroup import Cgroup, parents
from arena.referee.confine.launch import Launch, Runnable, for_play
from arena.referee.confine.output import Output
from arena.referee.confine.watch import Watch
from arena.referee.host import Host
from arena.referee.job import MAX_TABLES, Limits
from arena.referee.system import processes
from arena.referee.system.usage import Usage, usage_of
from arena.v1 import bot_pb2 as pb

T = TypeVar("T")

_EXIT_SECONDS = 1.0
"""How long a bot whose stream has ended gets to exit, so that its exit code can be named."""
_CANNOT_RUN = 126
"""A shell exits with this or more if it cannot run a command, or the command is killed."""


class BotProcess:
    def __init__(self, runnable: Runnable, host: Host, limits: Limits) -> None:
        self.output = Output(announced=host.sandbox)
        self._runnable = runnable
        self._host = host
        self._limits = limits
        manifest = runnable.manifest
        tables = min(manifest.tables or 1, limits.tables, MAX_TABLES)
        self._connection = Bridge(tables) if manifest.reads_lines else Connection()
        self._child: asyncio.SubprocessTransport | None = None
        self._leftovers = contextlib.ExitStack()
        self._watch = Watch(limits)

    @property
    def peak_memory(self) -> int:
        return self._watch.peak_memory

    async def start(self) -> pb.Hello:
        try:
            await self._spawn()
        except OSError as error:
            raise HostFaultError(f"cannot start a bot: {error}") from None
        limit = self._limits.startup_time
        hello = await self._await(self._connection.hello(), limit)
        if hello is not None:
            return hello
        step = self._connection.next_step
        if not self.output.exited.done():
            raise self._failed_start(f"it did not {step} within {limit:g} s")
        if isinstance(self._connection, Bridge) and not self._connection.pipes.has_unread_input:
            return self._connection.greeting  # it read and then exited, before we had looked
        await asyncio.wait([self.output.drained], timeout=_EXIT_SECONDS)
        if not self.output.has_begun and not self._watch.breach():
            said = self.output.tail().strip() or self._ending()
            raise HostFaultError(f"cannot start a bot's sandbox: {said}")
        raise self._failed_start(f"{self._ending()} and did not {step}")

    async def ask(self, request: Request) -> pb.Reply:
        limit = self._limits.move_time + request.bank
        try:
            reply = await self._await(self._connection.exchange(request), limit, request.stopwatch)
        except StreamEndedError:
            if not await in_time([self.output.exited], _EXIT_SECONDS, self._usage):
                raise self._fault(Reason.PROTOCOL, self._connection.ended_stream) from None
            reply = None
        if reply is not None:
            return reply
        if self.output.exited.done():
            raise self._fault(Reason.CRASH, self._ending() + self._cure())
        detail = f"it did not reply within {self._limits.move_time * 1000:g} ms"
        if request.stopwatch:
            detail += f" and the {request.bank * 1000:.0f} ms left in its time bank"
        raise self._fault(Reason.TIMEOUT, detail + self._cure())

    async def stop(self) -> None:
        if self._child is not None:
            self._watch.end()
            processes.kill_tree(self._child.get_pid())
            await self.output.exited
            await asyncio.wait([self.output.drained], timeout=0.1)
            self._child.close()
        await self._connection.close()
        self._leftovers.close()

    async def _spawn(self) -> None:
        connection = self._connection
        # Unlike rmtree, its cleanup copes with folders made read-only.
        own_folder = TemporaryDirectory(prefix="", ignore_cleanup_errors=True)
        room = Path(self._leftovers.enter_context(own_folder))
        host, limits = self._host, self._limits
        address = token = ""
        if isinstance(connection, Connection):
            await connection.listen(room / "socket", may_use_tcp=not host.sandbox)
            address, token = connection.address, connection.token
        launch = for_play(self._runnable, host, limits, room, address, token)
        group = Cgroup(parents() if host.sandbox else (), limits.memory, limits.processes)
        self._leftovers.callback(group.remove)
        command = group.joined(launch.command)
        if isinstance(connection, Connection):
            pid = await self._run(
                launch, processes.with_lifeline(command), stderr=subprocess.STDOUT
            )
        else:
            pipes = connection.pipes
            pipes.open()
            pid = await self._run(launch, command, stdin=pipes.stdin, stdout=pipes.stdout)
            pipes.hand_over()
            self._leftovers.enter_context(processes.lifeline_beside(pid))
        self._watch.begin(pid, group)

    async def _run(self, launch: Launch, command: list[str], **streams: Any) -> int:
        self._child, _ = await asyncio.get_running_loop().subprocess_exec(
            lambda: self.output,
            *command,
            cwd=launch.folder,
            env=launch.environment,
            **streams | processes.detached(),
        )
        return self._child.get_pid()

    async def _await(
        self, message: Coroutine[Any, Any, T], limit: float, stopwatch: FineStopwatch | None = None
    ) -> T | None:
        """Return the bot's message, or None if it exits or runs out of time first."""
        self._watch.turn_begins()
        arrived = await with_head_start(
            message,
            lambda rest: on_the_clock(rest, self.output.exited, limit, self._usage, stopwatch),
        )
        if arrived is not None:
            self._watch.turn_ends()
        return arrived

    def _usage(self) -> Usage:
        assert self._child is not None
        return usage_of(self._child.get_pid())

    def _fault(self, reason: Reason, detail: str) -> BotFaultError | HostFaultError:
        """Return the fault for a broken limit if there is one, or else the fault described."""
        return self._watch.breach() or BotFaultError(reason, detail)

    def _failed_start(self, detail: str) -> BotFaultError | HostFaultError:
        assert self._child is not None
        code = self._child.get_returncode() or 0
        may_read_lines = self._runnable.manifest.run or "EOFError" in self.output.tail()
        is_unconnected = self._connection.next_step == FIRST_STEP
        if code and (hint := toolchains.hint(self.output.tail(), self._host.runtimes)):
            detail += f". {hint}"
        elif may_read_lines and is_unconnected and 0 <= code < _CANNOT_RUN:
            detail += '. If it reads standard input, add protocol = "lines" to its bot.toml'
        return self._fault(Reason.STARTUP, detail)

    def _cure(self) -> str:
        """Return a sentence to add, if a bot that reads lines has made one of the usual slips."""
        assert self._child is not None
        if not isinstance(self._connection, Bridge) or self._child.get_returncode():
            return ""
        if self.output.exited.done():
            return ". One process plays many turns, so it must read on until its input ends"
        return f". {self._connection.why_silent()}"

    def _ending(self) -> str:
        assert self._child is not None
        code = self._child.get_returncode() or 0
        with contextlib.suppress(ValueError):  # a shell or the sandbox adds 128 to a signal
            return f"it was killed by {signal.Signals(-code if code < 0 else code - 128).name}"
        return f"it exited with code {code}"

"""Owns one process of a bot, from its start to its end."""

import asyncio
import contextlib
import signal
import subprocess
from collections.abc import Awaitable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from arena.durak import Reason
from arena.referee.blame import BotFaultError, HostFaultError
from arena.referee.bot.clock import in_time, on_the_clock
from arena.referee.bot.connection import Connection, Request, StreamEndedError
from arena.referee.confine.cgroup import Cgroup, parents
from arena.referee.confine.launch import Runnable, for_play
from arena.referee.confine.output import Output
from arena.referee.confine.watch import Watch
from arena.referee.host import Host
from arena.referee.job import Limits
from arena.referee.system import processes
from arena.referee.system.usage import Usage, usage_of
from arena.v1 import bot_pb2 as pb

T = TypeVar("T")

_EXIT_SECONDS = 1.0
"""How long a bot whose stream has ended gets to exit, so that its exit code can be named."""


class BotProcess:
    def __init__(self, runnable: Runnable, host: Host, limits: Limits) -> None:
        self.output = Output(announced=host.sandbox)
        self._runnable = runnable
        self._host = host
        self._limits = limits
        self._connection = Connection()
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
            raise self._fault(Reason.STARTUP, f"it did not {step} within {limit:g} s")
        await asyncio.wait([self.output.drained], timeout=_EXIT_SECONDS)
        if not self.output.has_begun and not self._watch.breach():
            said = self.output.tail().strip() or self._ending()
            raise HostFaultError(f"cannot start a bot's sandbox: {said}")
        raise self._fault(Reason.STARTUP, f"{self._ending()} and did not {step}")

    async def ask(self, request: Request) -> pb.Reply:
        limit = self._limits.move_time
        try:
            reply = await self._await(self._connection.exchange(request), limit)
        except StreamEndedError:
            if not await in_time([self.output.exited], _EXIT_SECONDS, self._usage):
                detail = "it ended its stream, or sent a message of over 1 MiB"
                raise self._fault(Reason.PROTOCOL, detail) from None
            reply = None
        if reply is not None:
            return reply
        if self.output.exited.done():
            raise self._fault(Reason.CRASH, self._ending())
        raise self._fault(Reason.TIMEOUT, f"it did not reply within {limit * 1000:g} ms")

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
        await connection.listen(room / "socket", may_use_tcp=not host.sandbox)
        launch = for_play(self._runnable, host, limits, room, connection.address, connection.token)
        group = Cgroup(parents() if host.sandbox else (), limits.memory, limits.processes)
        self._leftovers.callback(group.remove)
        self._child, _ = await asyncio.get_running_loop().subprocess_exec(
            lambda: self.output,
            *processes.with_lifeline(group.joined(launch.command)),
            cwd=launch.folder,
            env=launch.environment,
            stderr=subprocess.STDOUT,
            **processes.detached(),
        )
        self._watch.begin(self._child.get_pid(), group)

    async def _await(self, message: Awaitable[T], limit: float) -> T | None:
        """Return the bot's message, or None if it exits or runs out of time first."""
        self._watch.turn_begins()
        arrived = await on_the_clock(message, self.output.exited, limit, self._usage)
        if arrived is not None:
            self._watch.turn_ends()
        return arrived

    def _usage(self) -> Usage:
        assert self._child is not None
        return usage_of(self._child.get_pid())

    def _fault(self, reason: Reason, detail: str) -> BotFaultError:
        """Return the fault for a broken limit if there is one, or else the fault described."""
        return self._watch.breach() or BotFaultError(reason, detail)

    def _ending(self) -> str:
        assert self._child is not None
        code = self._child.get_returncode() or 0
        with contextlib.suppress(ValueError):  # a shell or the sandbox adds 128 to a signal
            return f"it was killed by {signal.Signals(-code if code < 0 else code - 128).name}"
        return f"it exited with code {code}"

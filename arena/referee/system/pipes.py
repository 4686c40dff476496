"""Carries bytes to a child's standard input and back from its output, without blocking for long."""

import asyncio
import contextlib
import os
import select
import sys
from collections.abc import Callable

_CHUNK_BYTES = 4096
_PATIENCE_MS = 1
"""Output that comes so soon is awaited in place, at a fraction of the event loop's cost."""
_POLL_SECONDS = 0.001


class _Ends:
    def __init__(self) -> None:
        self._open = contextlib.ExitStack()
        self._lent = self._open.enter_context(contextlib.ExitStack())

    def open(self) -> None:
        """Make the pipes. `stdin` and `stdout` are the child's ends."""
        self.stdin, self._input = os.pipe()
        self._open.callback(os.close, self._input)
        (self._lent if sys.platform == "win32" else self._open).callback(os.close, self.stdin)
        self._output, self.stdout = os.pipe()
        self._open.callback(os.close, self._output)
        self._lent.callback(os.close, self.stdout)

    def hand_over(self) -> None:
        """Take note that the child has its ends, so that its exit ends its output."""
        self._lent.close()

    def close(self) -> None:
        self._open.close()


if sys.platform == "win32":

    class Pipes(_Ends):
        """Windows cannot poll a pipe, so threads wait. The child's death frees them."""

        has_unread_input = False
        """This is known only once `until_read` has begun."""

        async def send(self, data: bytes) -> None:
            with contextlib.suppress(OSError):  # it has exited, which `receive` will tell
                await asyncio.to_thread(os.write, self._input, data)

        async def until_read(self) -> None:
            self.has_unread_input = True
            try:  # on a pipe, `fsync` waits for the reader
                await asyncio.to_thread(os.fsync, self._input)
            except OSError:
                await asyncio.Event().wait()  # it has exited, and so never will
            self.has_unread_input = False

        async def receive(self) -> bytes:
            return await asyncio.to_thread(os.read, self._output, _CHUNK_BYTES)

else:

    class Pipes(_Ends):
        """We keep the child's end of its input open too, to see whether it has read."""

        def open(self) -> None:
            super().open()
            os.set_blocking(self._input, False)
            os.set_blocking(self._output, False)
            self._unread, self._printed = select.poll(), select.poll()
            self._unread.register(self.stdin, select.POLLIN)
            self._printed.register(self._output, select.POLLIN)

        @property
        def has_unread_input(self) -> bool:
            return bool(self._unread.poll(0))

        async def send(self, data: bytes) -> None:
            while data:
                try:
                    data = data[os.write(self._input, data) :]
                except BlockingIOError:
                    loop = asyncio.get_running_loop()
                    await _until_ready(self._input, loop.add_writer, loop.remove_writer)

        async def until_read(self) -> None:
            while self.has_unread_input:
                await asyncio.sleep(_POLL_SECONDS)

        async def receive(self) -> bytes:
            """Return the child's next output, or nothing if that has ended."""
            self._printed.poll(_PATIENCE_MS)
            while True:
                try:
                    return os.read(self._output, _CHUNK_BYTES)
                except BlockingIOError:
                    loop = asyncio.get_running_loop()
                    await _until_ready(self._output, loop.add_reader, loop.remove_reader)

    async def _until_ready(
        end: int, watch: Callable[[int, Callable[[], None]], None], forget: Callable[[int], bool]
    ) -> None:
        ready = asyncio.Event()
        watch(end, ready.set)
        try:
            await ready.wait()
        finally:
            forget(end)

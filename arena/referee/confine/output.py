"""Watches a child process: the tail of what it prints, and its exit."""

import asyncio

TAIL_BYTES = 4096


class Output(asyncio.SubprocessProtocol):
    def __init__(self, announced: bool = False) -> None:
        """With `announced`, expect a NUL first, which says that the sandbox is ready."""
        self.has_begun = not announced
        self.exited: asyncio.Future[None] = asyncio.Future()
        self.drained: asyncio.Future[None] = asyncio.Future()
        self._tail = b""
        self._unread = 0

    def pipe_data_received(self, fd: int, data: bytes | str) -> None:
        assert isinstance(data, bytes)
        if not self.has_begun and b"\0" in data:
            self.has_begun, data = True, data.replace(b"\0", b"", 1)
        self._tail = (self._tail + data[-TAIL_BYTES:])[-TAIL_BYTES:]
        self._unread += len(data)

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd != 0:  # the log is one pipe, which may be either of the others
            self.drained.set_result(None)

    def process_exited(self) -> None:
        self.exited.set_result(None)

    def tail(self) -> str:
        return as_text(self._tail)

    def news(self) -> str:
        """Return what was printed since this was last called."""
        unread, self._unread = self._unread, 0
        return as_text(self._tail[-unread:]) if unread else ""


def as_text(data: bytes) -> str:
    return data.decode(errors="replace").replace("\r\n", "\n").replace("\0", "\ufffd")

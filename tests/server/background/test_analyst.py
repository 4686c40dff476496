import asyncio
import os
from types import SimpleNamespace

import pytest

from arena.hosting.access import OverLimitError
from arena.server.background import analyst


def test_analysis_keeps_to_its_share_and_no_entry_gets_all_of_it(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(analyst, "time", SimpleNamespace(monotonic=lambda: clock.now))
    worker = analyst.Analyst()

    async def sixteen_seconds(_task):
        return None, 16.0

    async def ask(*entries):
        for who in entries:
            await worker.run(os.getpid, who, percent=10)

    monkeypatch.setattr(worker._process, "run", sixteen_seconds)
    with pytest.raises(OverLimitError, match=r"Your entry .* in 600 s"):
        asyncio.run(ask("a", "a"))
    clock.now = 100
    with pytest.raises(OverLimitError, match=r"The server .* in 500 s"):
        asyncio.run(ask("b", "c", "d", "e"))
    clock.now = 600
    asyncio.run(ask("a"))
    worker.close()

"""The coordinator's watch on one worker."""

import asyncio
from types import SimpleNamespace

from arena.contest.cluster import machine


def test_the_watch_ends_if_it_is_cancelled_just_as_the_worker_answers(monkeypatch):
    monkeypatch.setattr(machine, "_PULSE_SECONDS", 0)

    async def pulses_until_the_end():
        pulses = []

        async def answer(task, workers):
            pulses.append(watching.cancel())
            assert len(pulses) == 1
            return dict.fromkeys(workers)

        worker = machine.Machine(SimpleNamespace(run=answer), "worker", 1)
        watching = asyncio.create_task(worker.watch())
        await asyncio.wait([watching])
        return len(pulses)

    assert asyncio.run(pulses_until_the_end()) == 1

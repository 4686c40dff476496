"""How long a bot that computes out of turn is frozen."""

from arena.referee.confine import watch
from arena.referee.job import Limits
from arena.referee.system import processes
from arena.referee.system.usage import Usage


def test_a_burst_is_soon_forgiven_and_each_relapse_costs_four_times_as_much(monkeypatch):
    usage, watching = Usage(frozenset(), 0.0, 0, 1), watch.Watch(Limits())
    frozen = []
    monkeypatch.setattr(watch, "usage_of", lambda _: usage)
    monkeypatch.setattr(processes, "freeze", lambda *_: frozen.append(True) or set())

    def is_frozen_after_a_turn():
        watching._check_usage()
        frozen.clear()
        watching.turn_begins()
        watching.turn_ends()
        return bool(frozen)

    for intervals in (2, 8, 32):
        usage = usage._replace(cpu_seconds=usage.cpu_seconds + 10)
        assert [is_frozen_after_a_turn() for _ in range(40)].count(True) == intervals

"""Keeps the events of a table's round. Few bots ask for them, so they are decoded only then."""

from collections.abc import Sequence
from functools import cached_property

from arena.durak import Event
from arena.v1 import bot_pb2 as pb
from arena.wire import event_from


class Received:
    """A Received keeps a request as bytes. Keeping it parsed would slow all play by a tenth."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    @cached_property
    def messages(self) -> Sequence[pb.RoundResult | pb.Turn]:
        request = pb.Request.FromString(self._data)
        return [*request.results, *request.turns]


class History:
    def __init__(self) -> None:
        self.messages: list[tuple[Received, int]] = []
        """Each is a request, and a place among its messages."""
        self._events: list[Event] = []
        self._ends = [0]  # how many events there are after each decoded message

    def events(self, messages: int) -> tuple[Event, ...]:
        """Return the events of the round's first `messages` messages."""
        for request, place in self.messages[len(self._ends) - 1 : messages]:
            self._events.extend(map(event_from, request.messages[place].events[:]))
            self._ends.append(len(self._events))
        return tuple(self._events[: self._ends[messages]])

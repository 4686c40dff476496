"""Says in which order the waiting uploads are judged, so that no entry holds up the others.

Uploads that need a build wait in a line of their own. In both lines the entries take turns: an
entry has one upload judged at a time, and its next then goes to the back.
"""

from collections import Counter
from collections.abc import Container, Sequence

from arena.store.hosting_tables import UploadRow

BUILDS_AT_ONCE = 2
"""With two, one slow build holds up no other. One upload with no build is judged beside them."""


def in_turn(waiting: Sequence[UploadRow]) -> list[UploadRow]:
    """Return the waiting uploads in the order of their turns. Staff bots count as one entry.

    Each entry's first upload comes before any entry's second. Among those, the ones that have been
    begun come first, and then those that have waited longest.
    """
    seen: Counter[int | None] = Counter()
    turns = {}
    for row in sorted(waiting, key=lambda row: row.id):
        turns[row.id] = seen[row.entry_id], not row.tries, row.queued_at, row.id
        seen[row.entry_id] += 1
    return sorted(waiting, key=lambda row: turns[row.id])


def ahead_of(row: UploadRow, queue: Sequence[UploadRow]) -> int:
    """Return how many uploads are before this one: in its line, or from its own entry."""
    earlier = queue[: [each.id for each in queue].index(row.id)]
    return sum(it.needs_build == row.needs_build or it.entry_id == row.entry_id for it in earlier)


def next_up(queue: Sequence[UploadRow], in_hand: Container[int]) -> UploadRow | None:
    """Return the first upload that may be judged beside those with the ids `in_hand`."""
    busy = Counter(row.needs_build for row in queue if row.id in in_hand)
    passed = set()
    for row in queue:
        has_room = busy[row.needs_build] < (BUILDS_AT_ONCE if row.needs_build else 1)
        if has_room and row.id not in in_hand and row.entry_id not in passed:
            return row
        passed.add(row.entry_id)
    return None

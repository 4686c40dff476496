"""Decides which of an entry's hand-ins or uploads counts for a milestone, and says why."""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from sqlmodel import Session

from arena.hosting.course.attempts import Attempt, of_hand_ins, of_uploads
from arena.hosting.course.doubts import doubts_of
from arena.hosting.milestone import Milestone
from arena.hosting.organiser.settling import Owned
from arena.store.hosting_tables import EntryRow, PersonRow


class Status(StrEnum):
    """A Status says what became of an entry's work for a milestone."""

    ON_TIME = "on time"
    EXTENDED = "on time by extension"
    LATE = "late"
    TOO_LATE = "late, not counted"
    REFUSED = "refused"
    MISSING = "nothing handed in"
    DISQUALIFIED = "disqualified"
    REVOKED = "revoked"
    NOT_DUE = "not due yet"
    QUEUED = "in the queue"
    UNSETTLED = "hand-in not settled"
    STALE = "awaits a later download"
    UNPLAYED = "not assessed yet"


UNGRADED = (Status.NOT_DUE, Status.QUEUED, Status.UNSETTLED, Status.STALE, Status.UNPLAYED)
"""These have no points, which is not the same as 0."""


@dataclass(frozen=True)
class Counted:
    """This says which attempt is played for an entry, if any."""

    status: Status
    deadline: float
    """It includes any extension."""
    opens_at: float = 0.0
    """Only uploads after this, which is the deadline before, are for the milestone."""
    attempt: Attempt | None = None
    is_earlier: bool = False
    """The attempt was for an earlier milestone, and stands in."""
    refused: Attempt | None = None
    """This is the last attempt, if it was refused."""
    doubts: Sequence[str] = ()
    """The teacher should look at these. They may name other students."""

    @property
    def is_due(self) -> bool:
        return self.deadline <= time.time()

    @property
    def digest(self) -> str | None:
        return self.attempt.digest if self.attempt else None


class Attempts:
    """This holds the attempts of some entries, each's in the order in which they came."""

    def __init__(
        self,
        session: Session,
        milestones: Sequence[Milestone],
        people: Sequence[PersonRow],
        hand_ins: Iterable[Owned] = (),
    ) -> None:
        self._milestones, self._people = milestones, people
        self._uploads = of_uploads(session, {it.entry_id for it in people})
        self._hand_ins = of_hand_ins(hand_ins)

    def counted(self, milestone: Milestone, entry: EntryRow) -> Counted:
        """Return what would count if the deadline had passed, and every hand-in were settled."""
        deadline, attempts = self._deadline(milestone, entry), self._for(milestone, entry)
        on_time = [it for it in attempts if not _is_late(it, milestone, deadline)]
        late = [it for it in attempts if it not in on_time]
        # Later uploads are work towards the next milestone, so only the first can be for this.
        wanted = [*reversed(on_time), *(reversed(late) if milestone.download else late)]
        allowed = on_time if milestone.late_penalty == 100 else attempts
        best = next((it for it in wanted if it in allowed and (it.digest or it.is_waiting)), None)
        rivals = (late if milestone.download else []) if best in late else on_time or attempts
        last = next((it for it in reversed(rivals) if not (best and it.is_gone)), None)
        found = Counted(Status.MISSING, deadline, self._neighbours(milestone)[0], best)
        if last and not (last.digest or last.is_waiting):
            found = replace(found, status=Status.REFUSED, refused=last)
        if best and best.is_waiting:
            return Counted(Status.QUEUED, deadline)
        found = replace(found, doubts=[*self._doubts(milestone, entry, best)])
        if best:
            is_excused = _is_late(best, milestone, milestone.deadline)
            status = Status.EXTENDED if is_excused else Status.ON_TIME
            return replace(found, status=Status.LATE if best in late else status)
        if any(it.digest for it in late):
            found = replace(found, status=Status.TOO_LATE)
        before = (it for it in self._milestones if it.deadline < milestone.deadline)
        earlier = [it for each in before for it in self._for(each, entry) if it.digest]
        earlier = [it for it in earlier if it.owned or (it.at or 0) <= deadline]
        if milestone.missing == "earlier" and earlier:
            return replace(found, attempt=earlier[-1], is_earlier=True)
        return found

    def _deadline(self, milestone: Milestone, entry: EntryRow) -> float:
        ends = (milestone.extensions.get(it.id, 0) for it in self._members(entry))
        return max(milestone.deadline, milestone.granted.get(entry.id, 0), *ends)

    def _members(self, entry: EntryRow) -> list[PersonRow]:
        return [it for it in self._people if it.entry_id == entry.id]

    def _for(self, milestone: Milestone, entry: EntryRow) -> list[Attempt]:
        if not milestone.download:
            return self._uploads_for(milestone, entry)
        return [
            it for it in self._hand_ins[entry.id] if it.owned and it.owned.is_in(milestone.download)
        ]

    def _uploads_for(self, milestone: Milestone, entry: EntryRow) -> list[Attempt]:
        start, following = self._neighbours(milestone)
        end = max(
            self._deadline(milestone, entry), following if milestone.late_penalty < 100 else 0
        )
        return [it for it in self._uploads[entry.id] if start < (it.at or 0) <= end]

    def _neighbours(self, milestone: Milestone) -> tuple[float, float]:
        """Return the deadlines before and after this milestone's."""
        own, all_ = milestone.deadline, [0.0, math.inf, *(it.deadline for it in self._milestones)]
        return max(it for it in all_ if it < own), min(it for it in all_ if it > own)

    def _doubts(self, milestone: Milestone, entry: EntryRow, best: Attempt | None) -> Iterator[str]:
        if best:
            following, attempts = self._neighbours(milestone)[1], self._hand_ins[entry.id]
            yield from doubts_of(best, milestone, following, self._members(entry), attempts)
        elif milestone.download and self._uploads_for(milestone, entry):
            yield "They uploaded on the site, but only the download counts."


def _is_late(attempt: Attempt, milestone: Milestone, deadline: float) -> bool:
    """Go by the time if it is known, or else by the platform's mark, which an extension lifts."""
    if attempt.at is not None:
        return attempt.at > deadline
    return bool(attempt.owned and attempt.owned.hand_in.late) and deadline == milestone.deadline

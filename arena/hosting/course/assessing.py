"""Plays a milestone, and works out each student's points from what is stored."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlmodel import Session, col, select

from arena.contest.formats.pass_mark import Score, scores
from arena.contest.play.runner import Run
from arena.contest.submission.hand_ins import place_of
from arena.durak import Reason
from arena.errors import ArenaError
from arena.hosting.access import Person, log_act, require_organiser
from arena.hosting.course.counting import UNGRADED, Attempts, Counted, Status
from arena.hosting.course.milestones_file import milestone_called, stored_milestones
from arena.hosting.course.playing import play_paper
from arena.hosting.milestone import Goal, Milestone
from arena.hosting.organiser.settling import Owned, owned_hand_ins
from arena.intake import hand_ins
from arena.names import key_of
from arena.store.home import Home, database_of, lock
from arena.store.hosting_tables import EntryRow, PersonRow
from arena.store.tables import BotRow, HandInRow
from arena.text import counted


@dataclass(frozen=True)
class Result:
    """A result is one student's for one milestone."""

    login: str
    name: str
    ids: dict[str, str]
    milestone: Milestone
    counted: Counted
    scores: Sequence[Score]
    """There is one for each of the milestone's goals, or none."""

    @property
    def goals(self) -> list[tuple[Goal, Score]]:
        return list(zip(self.milestone.goals, self.scores, strict=False))

    @property
    def points(self) -> float | None:
        """Return None where there is no grade yet."""
        if self.counted.status in UNGRADED:
            return None
        won = (goal.points for goal, it in self.goals if it.passed)
        penalty = self.milestone.late_penalty if self.counted.status is Status.LATE else 0
        return round(sum(won) * (100 - penalty) / 100, 2)

    @property
    def status(self) -> str:
        """Say what was graded, in words that the student may see."""
        it, words = self.counted, str(self.counted.status)
        if it.status is Status.LATE and self.milestone.late_penalty:
            words += f", less {self.milestone.late_penalty:g}%"
        if it.is_earlier and self.scores:
            return f"{words}; an earlier bot played"
        return f"{words}; a later attempt was refused" if it.refused and self.scores else words

    @property
    def doubts(self) -> list[str]:
        """Return what the teacher should look at. It may name other students."""
        found, refused = [*self.counted.doubts], self.counted.refused
        if refused:  # which the teacher's machine, and not the student, may be to blame for
            which = "The later " * bool(self.counted.attempt and not self.counted.is_earlier)
            found.append(f"{which}{refused.file_name} was refused: {refused.summary}")
        for goal, it in self.goals:
            if it.is_in_doubt:
                found.append(f"{it.percent}% is too near the mark of {goal} to be sure.")
            if it.is_benched:
                found.append(f"It was benched for its faults, and so fails {goal}.")
            elif not it.passed and (late := it.faults[Reason.TIMEOUT]):
                found.append(f"It fails {goal} with {counted(late, 'timeout')}.")
            if it.spoiled:
                found.append(f"{goal.against} faulted, so {2 * it.spoiled} series are left out.")
        return found


@dataclass(frozen=True)
class Assessment:
    milestone: Milestone
    results: list[Result]
    """They are in the order in which the people were invited."""
    held_because: str
    """This says why those who seem to have handed in nothing get no grade, if that is so."""

    def graded(self) -> list[Result]:
        """Return the results that have points, or raise `ArenaError` if none has."""
        if graded := [it for it in self.results if it.points is not None]:
            return graded
        cure = self.held_because or "After its deadline, run `arena contest assess`."
        raise ArenaError(f"There is no grade for {self.milestone.name} yet. {cure}")

    def of(self, logins: Sequence[str]) -> "Assessment":
        """Return these people's results alone, or raise `ArenaError` at an unknown login."""
        by_login = {it.login: it for it in self.results}
        if unknown := [it for it in logins if key_of(it) not in by_login]:
            raise ArenaError(f"No student has the login {unknown[0]!r:.80}.")
        return replace(self, results=[by_login[it] for it in dict.fromkeys(map(key_of, logins))])


def assessment(home: Home, by: Person | None, name: str) -> Assessment:
    """Return a milestone's results as they stand. They follow every correction of who is who."""
    require_organiser(by)
    with database_of(home).reading() as session:
        known = stored_milestones(session)
        milestone = milestone_called(known, name)
        listed = select(PersonRow, EntryRow).join(EntryRow).order_by(col(PersonRow.id))
        people, owned = session.exec(listed).all(), owned_hand_ins(session)
        attempts = Attempts(session, known, [person for person, _ in people], owned)
        found = [attempts.counted(milestone, entry) for _, entry in people]
        reasons = [*_reasons_to_hold(milestone, owned, found)]
        if milestone.missing == "earlier":
            before = (it.download for it in known if it.deadline < milestone.deadline)
            reasons += [said for it in before if it for said in _unsettled_in(it, owned)]
        held_because = " ".join(dict.fromkeys(reasons))
        read_at = _last_read(session, milestone, owned)
        found = [*_with_standing(session, people, found, bool(held_because), read_at)]
        digests = {it.digest for it in found if it.digest}
        played = [scores(session, paper, digests) for paper in milestone.papers]
    results = []
    for (person, _), it in zip(people, found, strict=True):
        its = [each[it.digest] for each in played if it.digest in each]
        result = Result(person.login, person.name, person.ids, milestone, it, its)
        if it.digest and len(its) < len(played):
            result = replace(result, counted=replace(it, status=Status.UNPLAYED), scores=[])
        results.append(result)
    return Assessment(milestone, results, held_because)


def assess(home: Home, by: Person | None, name: str, run: Run) -> Assessment:
    """Play the bots that count for a milestone and have not played, and return its results."""
    before = assessment(home, by, name)
    if not before.results:
        raise ArenaError("There is no class list. Give one with `arena contest invite --list`.")
    waiting = (it.counted for it in before.results if it.counted.status is Status.UNPLAYED)
    if digests := {it.digest for it in waiting if it.digest}:
        with lock(home, "assessing", "Another command is assessing a milestone."):
            for paper in before.milestone.papers:
                play_paper(home, paper, digests, run)
        with database_of(home).writing() as session:
            log_act(
                session, by, f"assessed {counted(len(digests), 'bot')} for {before.milestone.name}"
            )
    return assessment(home, by, name)


def _with_standing(
    session: Session,
    people: Sequence[tuple[PersonRow, EntryRow]],
    found: Sequence[Counted],
    is_held: bool,
    read_at: float,
) -> Iterator[Counted]:
    """Yield what counts, unless it is too early to tell or the person has no credit."""
    disqualified = set(session.exec(select(BotRow.key).filter_by(disqualified=True)))
    for (person, entry), it in zip(people, found, strict=True):
        has_own = it.attempt and not it.is_earlier
        overruling = {
            Status.NOT_DUE: not it.is_due,
            Status.REVOKED: person.revoked,
            Status.DISQUALIFIED: entry.key in disqualified,
            Status.UNSETTLED: is_held and not has_own and it.status is not Status.QUEUED,
            Status.STALE: read_at < it.deadline,
        }
        status = next((status for status, holds in overruling.items() if holds), None)
        yield Counted(status, it.deadline) if status else it


def _last_read(session: Session, milestone: Milestone, owned: Sequence[Owned]) -> float:
    """Return the time up to which the arena knows what was handed in."""
    came = [it for it in owned if milestone.download and it.is_in(milestone.download)]
    return session.get_one(HandInRow, came[-1].hand_in.id).read_at if came else math.inf


def _reasons_to_hold(
    milestone: Milestone, owned: Sequence[Owned], found: Sequence[Counted]
) -> Iterator[str]:
    """Yield each sign that work has come which nobody has the credit for."""
    if milestone.download:
        yield from _unsettled_in(milestone.download, owned)
    elif all(it.status is Status.MISSING for it in found):
        yield "Nobody has uploaded for it. If they hand in elsewhere, give it a download."


def _unsettled_in(folder: str, owned: Sequence[Owned]) -> Iterator[str]:
    came = [it for it in owned if it.is_in(folder)]
    if not came:
        yield f"Nothing has been read from {folder}. Give it to `arena submit --all`."
        return
    if senders := {it.hand_in.sender for it in came if it.is_open}:
        yield f"{counted(len(senders), 'sender')} must be settled: `arena contest hand-ins --open`."
    if unsure := [it.hand_in.sender for it in came if it.logins and it.hand_in.match.doubt]:
        yield f"{unsure[0]} may be a group. List its team, or `arena contest assign` it."
    read = {(it.hand_in.download, it.hand_in.file_name) for it in came}
    try:
        unread = [path for path in hand_ins(Path(folder)) if place_of(path) not in read]
    except (ArenaError, OSError):  # a download that has been read may be deleted
        return
    if unread:
        yield f"{place_of(unread[0])[1]} has not been read. Give {folder} to `arena submit --all`."

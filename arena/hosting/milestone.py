"""Defines a course's milestone, as the contest stores it."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict
from sqlmodel import Session, select

from arena.contest.formats.pass_mark import Mark, Paper
from arena.names import key_of
from arena.store.hosting_tables import ContestRow, EntryRow


class Goal(BaseModel):
    """A goal gives its points to whoever passes its mark."""

    model_config = ConfigDict(frozen=True)

    against: str
    """This is the benchmark as the teacher named it."""
    mark: Mark
    points: float

    def __str__(self) -> str:
        return f"{self.mark.percent:g}% against {self.against}"


class Milestone(BaseModel):
    """docs/organisers/milestones.md describes these fields, as the keys of the teacher's file."""

    model_config = ConfigDict(frozen=True)

    name: str
    column: str
    deadline: float
    download: str | None
    """This is the folder's full path. With none, the uploads on the site count."""
    goals: list[Goal]
    missing: Literal["zero", "earlier"]
    late_penalty: float
    extensions: dict[int, float]
    """They go by the id of a person, and hold for that person's entry."""
    run: int
    granted: dict[int, float] = {}
    """These extensions were given on the site, and go by the id of an entry."""

    @property
    def points(self) -> float:
        return round(sum(goal.points for goal in self.goals), 2)

    @property
    def papers(self) -> list[Paper]:
        return [Paper(f"run {self.run} of {key_of(self.name)}", it.mark) for it in self.goals]


def milestones_in(stored: Sequence[Any]) -> list[Milestone]:
    """Return the milestones in a contest's column, which are in the order of their deadlines."""
    return list(map(Milestone.model_validate, stored))


def store_milestones(
    session: Session, contest: ContestRow, milestones: Sequence[Milestone]
) -> None:
    """Store them, with the entries' extensions in those not due before the contest's deadline.

    The others keep what they have, so moving that deadline on changes no earlier grade.
    """
    given = dict(session.exec(select(EntryRow.id, EntryRow.extension)).all())

    def extended(it: Milestone) -> Milestone:
        granted = {entry: at for entry, at in given.items() if at and at > it.deadline}
        is_covered = contest.deadline and it.deadline >= contest.deadline
        return it.model_copy(update={"granted": granted}) if is_covered else it

    contest.milestones = [extended(it).model_dump(mode="json") for it in milestones]

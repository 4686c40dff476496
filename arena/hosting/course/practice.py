"""Shows students where they stand on each milestone, on deals that no grade depends on."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from sqlmodel import Session, col, select

from arena.contest.configuration import default_settings
from arena.contest.formats.pass_mark import Paper, Score, scores, sittings
from arena.contest.play.runner import Run
from arena.contest.settings import Settings
from arena.errors import ArenaError, DatabaseError
from arena.hosting.access import Person, own_entry_id
from arena.hosting.course.counting import Attempts, Counted
from arena.hosting.course.milestones_file import stored_milestones
from arena.hosting.course.playing import play_paper
from arena.hosting.milestone import Goal, Milestone
from arena.store.home import Home, database_of
from arena.store.hosting_tables import EntryRow, PersonRow
from arena.store.tables import BotRow, VersionRow

_BOTS_AT_ONCE = 8
"""A score shows when its tournament ends, so each is kept small."""


class Standing(NamedTuple):
    milestone: Milestone
    counted: Counted
    """This tells of the deadline, and of uploads. It knows nothing of any download."""
    scores: list[tuple[Goal, Score | None]]
    """They are those of the entry's current version."""


def standings(home: Home, person: Person | None) -> list[Standing]:
    entry_id, settings = own_entry_id(person), default_settings(home)
    with database_of(home).reading() as session:
        if not (known := stored_milestones(session)):
            return []
        entry = session.get_one(EntryRow, entry_id)
        members = session.exec(select(PersonRow).filter_by(entry_id=entry_id)).all()
        attempts, digests = Attempts(session, known, members), _current(session, entry_id)

        def score(goal: Goal) -> Score | None:
            return next(iter(scores(session, _paper(goal, settings), digests).values()), None)

        return [
            Standing(it, attempts.counted(it, entry), [(goal, score(goal)) for goal in it.goals])
            for it in known
        ]


def practice_stamp(home: Home) -> object:
    """Return a value that changes when there may be more to practise, or None with no milestone."""
    with database_of(home).reading() as session:
        known = stored_milestones(session)
        return (known, _current(session), default_settings(home)) if known else None


def practise(home: Home, run: Run) -> list[str]:
    """Play each goal for each entry that has a member on the site, and return what went wrong."""
    settings = default_settings(home)
    with database_of(home).reading() as session:
        digests, goals = (
            _current(session),
            [g for it in stored_milestones(session) for g in it.goals],
        )
        papers = dict.fromkeys(_paper(goal, settings) for goal in goals)
        sat = [sittings(session, paper, digests) for paper in papers]
    waiting = [digest for digest in digests if not all(digest in each for each in sat)]
    problems: dict[Paper, str] = {}
    for at, paper in product(range(0, len(waiting), _BOTS_AT_ONCE), papers):
        try:
            if paper not in problems:
                play_paper(home, paper, waiting[at : at + _BOTS_AT_ONCE], run)
        except DatabaseError:
            raise
        except ArenaError as error:
            problems[paper] = str(error)
    return list(problems.values())


def _paper(goal: Goal, settings: Settings) -> Paper:
    """Return the goal's first series alone, on deals that last as long as the rules and limits."""
    mark = goal.mark.model_copy(update={"most_series": goal.mark.series})
    return Paper(f"practice under {settings.rules} and {settings.limits}", mark)


def _current(session: Session, entry_id: int | None = None) -> Sequence[str]:
    joined = select(EntryRow.key).join(PersonRow).where(col(PersonRow.password_hash) != "")
    joined = joined.where(EntryRow.id == entry_id) if entry_id else joined
    query = select(VersionRow.digest).join(BotRow).where(VersionRow.number == BotRow.current)
    query = query.where(col(BotRow.key).in_(joined), ~col(BotRow.disqualified))
    return session.exec(query.order_by(col(VersionRow.submitted_at))).all()

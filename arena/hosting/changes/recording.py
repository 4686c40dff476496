"""Carries out an organiser's act on trial, and keeps it only with their consent."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from sqlmodel import Session

from arena.contest.submission.filing import file_hand_ins
from arena.hosting.access import Person, require_organiser
from arena.hosting.changes.credits import credit_effects, credited
from arena.hosting.changes.effects import effects_between
from arena.hosting.changes.questions import Consent, Effect, Question, UnconfirmedError, Weight
from arena.hosting.changes.state import State, edits_between
from arena.store.home import Home, database_of
from arena.store.hosting_tables import ActRow, ContestRow


@dataclass
class Change:
    """A Change is an act under way."""

    session: Session
    contest: ContestRow
    before: State
    what: str = ""
    """The act sets this to its line in the log, in the past tense."""
    remarks: list[Effect] = field(default_factory=list)

    def remark(self, words: str, weight: Weight = Weight.NOTABLE) -> None:
        """Tell the organiser something that the changed values do not show."""
        self.remarks.append(Effect(weight, words))


@contextmanager
def changing(home: Home, by: Person | None, consent: Consent) -> Iterator[Change]:
    """Log the block's changes with their old values, or store none and raise `UnconfirmedError`.

    The question comes from what the block really did, so it cannot differ from what is stored.
    """
    who = require_organiser(by).login
    with database_of(home).writing() as session:
        session.add(contest := ContestRow.read(session))
        change = Change(session, contest, State(session))
        credit_before = credited(session)
        yield change
        after = State(session)
        effects = [*change.remarks, *effects_between(change.before, after)]
        # Which bot holds a hand-in follows from the rest, so undoing has no need of its edits.
        for bot in file_hand_ins(session):
            words = f"The bot {bot} is withdrawn, and its results count for nobody."
            effects.append(Effect(Weight.NOTABLE, f"{words} Its hand-ins have to play again."))
        effects += credit_effects(credit_before, credited(session))
        question = Question(tuple(sorted(effects, key=lambda effect: -effect.weight)))
        if not consent(question):
            raise UnconfirmedError(question)
        what = "\n".join([change.what, *(effect.words for effect in question.effects)])
        session.add(ActRow(who=who, what=what, edits=edits_between(change.before, after) or None))

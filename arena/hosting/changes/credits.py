"""Says who gains or loses the credit for a hand-in through an organiser's act."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sqlmodel import Session, col, select

from arena.contest.submission.holdings import stored_hand_ins
from arena.contest.submission.owners import matches
from arena.hosting.changes.questions import Effect, Weight
from arena.store.hosting_tables import PersonRow


class Credit(NamedTuple):
    login: str
    hand_ins: str


Credits = dict[tuple[str, int], Credit]
"""The keys are a sender and the id of a person who has the credit for that sender's hand-ins."""


def credited(session: Session) -> Credits:
    if not (rows := stored_hand_ins(session)):
        return {}
    members: dict[int | None, list[PersonRow]] = defaultdict(list)
    for person in session.exec(select(PersonRow).where(col(PersonRow.entry_id).is_not(None))):
        members[person.entry_id].append(person)
    whose = {row.sender: f"the hand-ins of {row.author} ({row.sender})" for row in rows}
    return {
        (sender, person.id): Credit(
            person.login, whose[sender] + ", by name alone" * match.is_by_name
        )
        for sender, match in matches(session, rows).items()
        for person in members[match.entry_id]
    }


def credit_effects(before: Credits, after: Credits) -> Iterator[Effect]:
    had_owner = {sender for sender, _ in before}
    for key, it in before.items():
        if key not in after:
            yield Effect(Weight.GRAVE, f"{it.login} loses the credit for {it.hand_ins}.")
    for key, it in after.items():
        if key not in before:
            weight = Weight.GRAVE if key[0] in had_owner else Weight.NOTABLE
            yield Effect(weight, f"{it.login} gets the credit for {it.hand_ins}.")

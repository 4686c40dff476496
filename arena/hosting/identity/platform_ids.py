"""Keeps the ids by which course platforms know a person, over one class list after another."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from sqlmodel import Session, col, select

from arena.names import key_of
from arena.store.hosting_tables import PersonRow

_PERSONAL = ("login", "email", "number", "canvas", "github")


def merged(known: Mapping[str, str], given: Mapping[str, str]) -> dict[str, str]:
    """Return the ids after a new list. Moodle's add up, since each assignment has its own."""
    ids = {**known, **given}
    if "moodle" in given:
        for kind in ("moodle", "moodle_late"):
            earlier = [it for it in known.get(kind, "").split() if it != given["moodle"]]
            ids[kind] = " ".join([*earlier, *given.get(kind, "").split()])
    return {kind: text for kind, text in ids.items() if text}


def with_login_corrected(ids: Mapping[str, str], old: str, new: str) -> dict[str, str]:
    return {kind: new if key_of(text) == old else text for kind, text in ids.items()}


def known_logins(
    session: Session, listed: Sequence[tuple[str, Mapping[str, str]]]
) -> dict[str, str]:
    """Map each listed login to a stored one, where two lists only chose different id columns.

    So a grading worksheet, which has email addresses, finds people who were listed by username.
    """
    people = session.exec(select(PersonRow).where(~col(PersonRow.is_organiser))).all()
    holders: dict[tuple[str, str], set[str]] = defaultdict(set)
    for person in people:
        for kind, text in ({"email": person.login} | person.ids).items():
            holders[kind, key_of(text)].add(person.login)
    stored, taken, found = {it.login for it in people}, {login for login, _ in listed}, {}
    for login, ids in listed:
        shared = [(kind, key_of(ids[kind])) for kind in _PERSONAL if kind in ids]
        same = {other for it in shared for other in holders[it] if it[1] in (login, other)}
        if login not in stored and len(same) == 1 and same.isdisjoint(taken):
            found[login] = same.pop()
    claims = Counter(found.values())
    return {login: known for login, known in found.items() if claims[known] == 1}

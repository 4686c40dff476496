"""Points out where a class list may not do what its author means."""

import difflib
from collections.abc import Mapping

from arena.hosting.changes.questions import Weight
from arena.hosting.changes.recording import Change
from arena.names import key_of

_MOST_COMPARED = 10_000
"""With more pairs of new and missing people, the list is of another class and holds no typos."""


def remark_on_doubts(change: Change, names: Mapping[str, str], teams: Mapping[str, str]) -> None:
    """Remark on whom a list leaves out, and on logins that look like corrections of theirs.

    The list gives each login's name and team, which may be empty. Nobody is ever merged by guess.
    """
    before = change.before
    known = {it.login: it for it in before.people.values() if it.entry_id}
    missing = {login: it for login, it in known.items() if login not in names}
    new = [login for login in names if login not in known]
    is_whole_class = len(names) > 1 and len(missing) <= len(names)
    compares = is_whole_class and len(new) * len(missing) <= _MOST_COMPARED
    by_name = {key_of(it.name): login for login, it in missing.items()}
    for login in new:
        alike = difflib.get_close_matches(login, missing, 1, 0.8) if compares else []
        # Student numbers are all alike, so a likeness counts only where no name tells them apart.
        alike = [it for it in alike if _may_be_named(names[login], missing[it].name, it)]
        if old := by_name.get(key_of(names[login])) or next(iter(alike), None):
            change.remark(
                f"{login} is taken for a new person, and {old} stays. If they are one person,"
                f" correct the login of {old}, on their page or by `arena contest correct`."
            )
    if is_whole_class:
        for login in missing:
            change.remark(f"{login} is not in this list, and stays until removed.", Weight.PLAIN)
    if any(teams.values()):
        for login, it in known.items():
            if teams.get(login) == "" and (team := before.entries[it.entry_id].team):
                change.remark(
                    f"{login} stays in the team {team}, since an empty cell changes nothing."
                    " Write - for an entry of their own."
                )


def _may_be_named(name: str, known_name: str, known_login: str) -> bool:
    if not name or known_name == known_login:
        return True
    return difflib.SequenceMatcher(None, key_of(name), key_of(known_name)).ratio() >= 0.8

"""Puts people into entries, so that work stays with those who made it, in any order of rows."""

from collections import defaultdict
from collections.abc import Mapping

from sqlmodel import Session, col, select

from arena.hosting.changes.state import entries_with_work
from arena.names import key_of
from arena.store.hosting_tables import EntryRow, PersonRow, UploadRow

NO_TEAM = "-"
"""As a person's team, this asks for an entry of their own."""

_Group = str | int
"""Those who are to share an entry go by their team's key, and someone alone by their own id."""


def place(session: Session, teams: Mapping[int, str]) -> None:
    """Put each person, by id, into the team of that name. All others stay where they are.

    An entry whose members all go the same way goes with them, which is how a team is renamed.
    Where several entries meet, one is kept. The others are left empty, for a way back.
    """
    entries = {it.id: it for it in session.exec(select(EntryRow).order_by(col(EntryRow.id)))}
    groups: dict[_Group, list[PersonRow]] = defaultdict(list)
    for person in session.exec(select(PersonRow)):
        if person.entry_id and not entries[person.entry_id].team:
            person.own_entry_id = person.entry_id
        if team := teams.get(person.id):
            groups[person.id if team == NO_TEAM else key_of(team)].append(person)
        elif person.entry_id:
            groups[entries[person.entry_id].team_key or person.id].append(person)
    with_work = entries_with_work(session)
    kept = _kept_entries(session, entries, groups, with_work)
    names = {key_of(team): team for team in sorted(teams.values(), reverse=True)}
    names |= {it.team_key: it.team for it in entries.values() if it.team_key and it.team}

    group_of = {entry.id: group for group, entry in kept.items()}
    for entry in entries.values():
        if entry.team_key != group_of.get(entry.id) and (
            entry.id in group_of or entry.team_key in groups
        ):
            entry.team = entry.team_key = None
    session.flush()  # teams may swap their names, which are unique
    kept |= {group: EntryRow() for group in groups if group not in kept}
    for group, entry in kept.items():
        if isinstance(group, str):
            entry.team, entry.team_key = names[group], group
    session.add_all(kept.values())
    session.flush()
    for group, members in groups.items():
        for person in members:
            person.entry_id = kept[group].id
            if group == person.id:
                person.own_entry_id = person.entry_id
            elif person.own_entry_id == person.entry_id and person.entry_id not in with_work:
                person.own_entry_id = None  # whatever it comes to hold will be the team's


def _kept_entries(
    session: Session,
    entries: Mapping[int, EntryRow],
    groups: Mapping[_Group, list[PersonRow]],
    with_work: set[int],
) -> dict[_Group, EntryRow]:
    """Return for each group the entry that it keeps, if any: best one with work, or an alias."""
    ways: dict[int | None, set[_Group]] = defaultdict(set)
    owners: dict[int | None, int] = {}
    for group, members in groups.items():
        for person in members:
            ways[person.entry_id].add(group)
            if group == person.id:
                owners[person.own_entry_id] = person.id
    uploaders: dict[int | None, set[int]] = defaultdict(set)
    for entry_id, person_id in session.exec(
        select(UploadRow.entry_id, UploadRow.person_id).distinct()
    ):
        uploaders[entry_id].add(person_id)

    def bound_for(entry: EntryRow) -> _Group | None:
        owner = owners.get(entry.id)
        if owner and (uploaders[entry.id] <= {owner} or not entry.team):
            return owner
        return next(iter(ways[entry.id])) if len(ways[entry.id]) == 1 else entry.team_key

    def claim(entry: EntryRow) -> tuple[bool, bool, bool, int]:
        is_at_home = bound_for(entry) in (entry.team_key, owners.get(entry.id))
        return entry.id in with_work, bool(entry.alias), is_at_home, -entry.id

    weakest_first = ((bound_for(entry), entry) for entry in sorted(entries.values(), key=claim))
    return {group: entry for group, entry in weakest_first if group and group in groups}

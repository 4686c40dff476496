"""Works out whose each hand-in is, from the class list. What is in doubt is nobody's."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlmodel import Session, select

from arena.intake import Platform
from arena.names import key_of, name_from
from arena.store.hosting_tables import EntryRow, PersonRow
from arena.store.tables import HandInRow

SET_ASIDE = "set aside"
_ANONYMOUS = re.compile(r"anon|participante?|partecipante|teilnehmer\w*|deelnemer|участник")
_NAMING_IDS = {
    Platform.MOODLE: ("moodle",),
    Platform.CANVAS: ("canvas",),
    Platform.CANVAS_GROUP: ("canvas",),
    Platform.BLACKBOARD: ("login", "number"),
    Platform.GRADESCOPE: ("login", "email"),
    Platform.GITHUB: ("github", "login"),
    Platform.FILE: ("login", "email", "number", "github", "repository"),
}
"""These ids from a class list can be what each platform calls a person."""
_NAMING_GROUPS = (Platform.MOODLE, Platform.CANVAS, Platform.CANVAS_GROUP)
"""These put a group's name beside an id that may be a person's, so the name outweighs the id."""
_CURES = {
    Platform.MOODLE: " Give this assignment's grading worksheet as a class list.",
    Platform.CANVAS: " Give the gradebook's export as a class list.",
    Platform.GITHUB: " Give the classroom's roster as a class list.",
}


class Sender(NamedTuple):
    """A Sender is a platform and its id for an author, which are stored as in `canvas:1234`."""

    platform: Platform
    id: str

    @classmethod
    def of(cls, stored: str) -> "Sender":
        platform, _, id_ = stored.partition(":")
        return cls(Platform(platform), id_)


class Match(NamedTuple):
    """A Match says whose the hand-ins of one sender are, or why that is not known."""

    entry_id: int | None = None
    by: str = ""
    """This is `id`, `team`, `name`, `alias` or `organiser`, or else `set aside` or empty."""
    doubt: str = ""
    namesakes: tuple[str, ...] = ()
    """If only its name is known, these are the logins of those who have that name."""

    @property
    def is_by_name(self) -> bool:
        """Return whether it rests on a name alone, so that an organiser should confirm it."""
        return self.by == "name"


def matches(session: Session, rows: Sequence[HandInRow]) -> dict[str, Match]:
    """Return a match for each sender of these hand-ins, which come in the order of arrival."""
    listed = _ClassList(session, rows)
    latest = {row.sender: row for row in rows}
    found = {sender: listed.surely(row) for sender, row in latest.items()}
    for row in {(row.sender, row.author): row for row in rows}.values():
        now, then = found[row.sender], listed.surely(row)
        if now and then and now.entry_id and then.entry_id and now.entry_id != then.entry_id:
            found[row.sender] = Match(doubt=f"This id has also gone by the name {row.author}.")
    # A name is enough only for the first sender who has it, and only if no rival came with them.
    rivals: dict[tuple[str, str], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for row in rows:
        if (found[row.sender] or Match()).by != SET_ASIDE:
            rivals[_name_of(row)][row.sender].add(row.download)
    for sender, row in latest.items():
        if found[sender] is None:
            (first, downloads), *others = rivals[_name_of(row)].items()
            is_alone = first == sender and not any(downloads & theirs for _, theirs in others)
            found[sender] = listed.by_name(row, is_alone)
    return {sender: match for sender, match in found.items() if match}


def sole_namesakes(session: Session, rows: Sequence[HandInRow]) -> dict[str, str]:
    """Map each sender who is known by name alone to the one login with it, if no rival has it."""
    found, named = matches(session, rows), defaultdict(set)
    for row in rows:
        if found[row.sender].by != SET_ASIDE:
            # Only in Moodle does one person have another id in each download.
            is_moodle = Sender.of(row.sender).platform is Platform.MOODLE
            named[_name_of(row), row.download * is_moodle].add(row.sender)
    rivals = {sender for senders in named.values() if len(senders) > 1 for sender in senders}
    return {
        sender: match.namesakes[0]
        for sender, match in found.items()
        if len(match.namesakes) == 1 and sender not in rivals
    }


def with_listed_namesakes(session: Session, rows: Sequence[HandInRow]) -> set[str]:
    """Return the senders whose names more than one person in the class list has."""
    listed = _ClassList(session, rows)
    return {row.sender for row in rows if len(listed.called(row.author)) > 1}


def tell_groups_apart(session: Session, rows: Sequence[HandInRow]) -> None:
    """Give each group a sender of its own, since a person or another group may have its id."""
    listed = _ClassList(session, rows)
    for row in rows:
        if (listed.surely(row) or Match()).by == "team":
            platform, id_ = Sender.of(row.sender)
            if platform is Platform.MOODLE:
                row.sender = f"{Platform.MOODLE_GROUP}:{id_}"
            elif platform is Platform.CANVAS:
                row.sender = f"{Platform.CANVAS_GROUP}:{id_}/{_letters(row.author)}"


def is_anonymous(author: str) -> bool:
    return _ANONYMOUS.fullmatch(_letters(author)) is not None


class _ClassList:
    def __init__(self, session: Session, rows: Sequence[HandInRow]) -> None:
        self._set_aside = {row.sender for row in rows if row.set_aside}
        self._by_id: dict[tuple[str, str], list[PersonRow]] = defaultdict(list)
        self._by_name: dict[str, list[PersonRow]] = defaultdict(list)
        self._assigned: dict[str, int] = {}
        self._teams: dict[str, set[int]] = defaultdict(set)
        self._aliases: dict[str | None, int] = {}
        for person, entry in session.exec(select(PersonRow, EntryRow).join(EntryRow)):
            for kind, text in {("login", person.login), *person.ids.items()}:
                for each in text.split():
                    self._by_id[kind, key_of(each)].append(person)
            for spelling in _spellings(person.name):
                self._by_name[spelling].append(person)
            self._assigned |= dict.fromkeys(person.senders, entry.id)
            if entry.team:
                self._teams[_letters(entry.team) or entry.team].add(entry.id)
            if person.password_hash:
                self._aliases[entry.key] = entry.id

    def called(self, name: str) -> list[PersonRow]:
        return self._by_name.get(_letters(name), [])

    def surely(self, row: HandInRow) -> Match | None:
        """Return the match by the organiser's word, a team or an id. None leaves it to the name."""
        platform, id_ = Sender.of(row.sender)
        if row.sender in self._assigned:
            return Match(self._assigned[row.sender], "organiser")
        if row.sender in self._set_aside:
            return Match(by=SET_ASIDE)
        people = self._with_id(row)
        entries = {person.entry_id for person in people}
        teams = self._teams.get(_letters(row.author) or row.author, set())
        if platform is Platform.GRADESCOPE:
            emails = id_.split()
            if unknown := [it for it in emails if not self._having(platform, it)]:
                return Match(doubt=f"{unknown[0]} is not in the class list.")
        logins = " and ".join(sorted({person.login for person in people}))
        may_be_team = platform in _NAMING_GROUPS or entries <= teams
        is_person = any(_letters(row.author) in _spellings(it.name) for it in people)
        if len(teams) == 1 and may_be_team and not is_person:
            if not people and self.called(row.author):
                return Match(doubt="A team and a person have this name.")
            is_outsider = platform is not Platform.MOODLE and not entries <= teams
            return Match(
                min(teams), "team", f"{logins} sent it from outside the team." * is_outsider
            )
        if not people:
            return None
        if len(entries) > 1:
            return Match(doubt=f"It could be from {logins}, who are not one team.")
        is_named = platform in _NAMING_GROUPS and not is_anonymous(row.author)
        is_named &= people[0].name != people[0].login
        if is_named and not _is_called(people, row.author):
            doubt = f"The id is that of {logins}, but not the name. For a group, list its team."
            if platform is Platform.MOODLE:
                return Match(doubt=doubt)
            return Match(people[0].entry_id, "id", doubt)
        return Match(people[0].entry_id, "id")

    def by_name(self, row: HandInRow, is_alone: bool) -> Match:
        platform, people = Sender.of(row.sender).platform, self.called(row.author)
        cure = _CURES.get(platform, "")
        if platform is Platform.FILE and (
            entry := self._aliases.get(key_of(name_from(row.author)))
        ):
            return Match(entry, "alias")
        if is_anonymous(row.author):
            return Match(doubt="It is anonymous. Download it again once the names are revealed.")
        logins = tuple(person.login for person in people)
        if len(people) != 1:
            whom = f"{len(people)} people in the class list have" if people else "Nobody listed has"
            return Match(doubt=f"{whom} this name, and nobody its id.{cure}", namesakes=logins)
        (person,) = people
        has_other_id = platform in (Platform.BLACKBOARD, Platform.GITHUB) or platform in person.ids
        if has_other_id or not is_alone:
            doubt = f"{person.login} has this name, but it also goes with another id.{cure}"
            return Match(doubt=doubt, namesakes=logins)
        return Match(person.entry_id, "name", namesakes=logins)

    def _with_id(self, row: HandInRow) -> list[PersonRow]:
        platform, given = Sender.of(row.sender)
        given = given.partition("/")[0] if platform is Platform.CANVAS_GROUP else given
        ids = given.split() if platform is Platform.GRADESCOPE else [given]
        ids = [row.author] if platform is Platform.FILE else ids
        return [person for each in ids for person in self._having(platform, each)]

    def _having(self, platform: Platform, given: str) -> list[PersonRow]:
        kinds = _NAMING_IDS.get(platform, ())
        return [person for kind in kinds for person in self._by_id.get((kind, key_of(given)), [])]


def _name_of(row: HandInRow) -> tuple[Platform, str]:
    """Return what is the same for two senders whose names could be one listed person's."""
    return Sender.of(row.sender).platform, min(_spellings(row.author), default="")


def _is_called(people: Iterable[PersonRow], author: str) -> bool:
    """Tell whether the author's name shares a word with that of one of these people."""
    return any(
        _letters(author) in _spellings(person.name)
        or any(len(word) > 2 and word in _letters(author) for word in _words(person.name))
        or not set(_words(person.name)).isdisjoint(w for w in _words(author) if w[1:])
        for person in people
    )


def _spellings(name: str) -> set[str]:
    """Return a name's letters with each of its words first, as for `Jo Example` and `examplejo`."""
    words = _words(name)
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}


def _words(name: str) -> list[str]:
    decomposed = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(it for it in decomposed if not unicodedata.combining(it)))


def _letters(name: str) -> str:
    return "".join(_words(name))

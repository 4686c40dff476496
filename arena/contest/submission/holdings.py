"""Knows which bot holds whose hand-ins, and which names are free."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

from sqlmodel import Session, col, select

from arena.contest.shipped import SAMPLES
from arena.contest.submission.owners import Sender, matches
from arena.intake import Platform
from arena.names import MAX_NAME_LENGTH, key_of, name_from
from arena.store.hosting_tables import EntryRow
from arena.store.tables import BotRow, HandInRow, VersionRow

Owner = int | str
"""An entry goes by its id, and a sender who is not in the class list by the platform's."""


def stored_hand_ins(session: Session) -> list[HandInRow]:
    return list(session.exec(select(HandInRow).order_by(col(HandInRow.id))))


def is_reserved(session: Session, name: str) -> bool:
    """Tell whether a hand-in goes by this name, as a refused one does without there being a bot."""
    return key_of(name) in map(key_of, session.exec(select(HandInRow.bot).distinct()))


class Holdings:
    """Holdings are the bots, entries and hand-ins of one session, with each hand-in's owner."""

    def __init__(self, session: Session, arriving: Sequence[HandInRow] = ()) -> None:
        self.session, self.rows = session, stored_hand_ins(session)
        found = matches(session, [*self.rows, *arriving])
        self.owners: dict[str, Owner] = {key: it.entry_id or key for key, it in found.items()}
        self.entries = {entry.id: entry for entry in session.exec(select(EntryRow))}
        self.aliases = {entry.key: entry for entry in self.entries.values() if entry.key}
        self.bots = {bot.key: bot for bot in session.exec(select(BotRow))}
        self.versions: dict[str, dict[str, int]] = defaultdict(dict)
        query = select(BotRow.key, VersionRow.digest, VersionRow.number).join(VersionRow)
        for key, digest, number in session.exec(query):
            self.versions[key][digest] = number
        self.holders: dict[str, set[Owner]] = defaultdict(set)
        self._names: dict[Owner, list[str]] = defaultdict(list)
        # A name with a bot behind it is preferred to that of a refused hand-in.
        for row in sorted(self.rows, key=lambda row: row.version is None):
            self.reserve(row.bot, self.owners[row.sender])

    def reserve(self, name: str, owner: Owner) -> None:
        self.holders[key_of(name)].add(owner)
        self._names[owner].append(name)

    def bot_of(self, owner: Owner) -> str | None:
        """Return an entry's alias, or else the first bot that holds this owner's work alone."""
        if isinstance(owner, int) and (alias := self.entries[owner].alias):
            return alias
        own = (name for name in self._names[owner] if self.holders[key_of(name)] == {owner})
        return next((name for name in own if key_of(name) not in self.aliases), None)

    def new_name(self, row: HandInRow, is_shared: bool = False) -> str:
        name = name_from(row.author)
        if Sender.of(row.sender).platform is Platform.FILE:
            return self.free(name)
        with_id = f"{name:.40}-{name_from(Sender.of(row.sender).id)}"
        is_taken = is_shared or self._is_taken(name) or key_of(name) in SAMPLES
        return self.free(with_id[:MAX_NAME_LENGTH] if is_taken else name)

    def _is_taken(self, name: str) -> bool:
        key = key_of(name)
        return key in self.bots or key in self.aliases or bool(self.holders.get(key))

    def free(self, name: str) -> str:
        names = chain([name], (f"{name:.58}-{number}" for number in count(2)))
        return next(it for it in names if not self._is_taken(it))

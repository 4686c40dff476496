"""Keeps each hand-in under the bot of its owner, so that no bot holds two owners' work."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, count

from sqlmodel import Session, col, select

from arena.contest.roster.submitted import find_bot, put_version
from arena.contest.shipped import SAMPLES
from arena.contest.submission.owners import is_anonymous, matches, tell_groups_apart
from arena.intake import Platform
from arena.names import MAX_NAME_LENGTH, key_of, name_from
from arena.store.hosting_tables import EntryRow, PersonRow, UploadRow
from arena.store.tables import BotRow, EntrantRow, HandInRow, VersionRow

_Owner = int | str
"""An entry goes by its id, and a sender who is not in the class list by the platform's."""


def stored_hand_ins(session: Session) -> list[HandInRow]:
    return list(session.exec(select(HandInRow).order_by(col(HandInRow.id))))


def choose_bots(session: Session, arriving: Sequence[HandInRow]) -> None:
    """Give each of these hand-ins, which are not stored yet, the name of the bot that it is for."""
    file_hand_ins(session)
    tell_groups_apart(session, arriving)
    filing = _Filing(session, arriving)
    senders = {(key_of(name_from(row.author)), row.sender) for row in arriving}
    rivals = Counter(name for name, _ in senders)
    for row in arriving:
        owner, name = filing.owners[row.sender], name_from(row.author)
        is_shared = rivals[key_of(name)] > 1 or is_anonymous(row.author)
        row.bot = (
            filing.bot_of(owner)
            or filing.unclaimed_bot(row, is_shared)
            or filing.new_name(row, is_shared)
        )
        filing.reserve(row.bot, owner)


def file_hand_ins(session: Session) -> None:
    """Bring the bots, and the entries' aliases, in line with the class list as it now is."""
    if session.exec(select(HandInRow.id)).first():
        _Filing(session).refile()


def is_reserved(session: Session, name: str) -> bool:
    """Tell whether a hand-in goes by this name, as a refused one does without there being a bot."""
    return key_of(name) in map(key_of, session.exec(select(HandInRow.bot).distinct()))


class _Filing:
    def __init__(self, session: Session, arriving: Sequence[HandInRow] = ()) -> None:
        self._session, self._rows = session, stored_hand_ins(session)
        found = matches(session, [*self._rows, *arriving])
        self.owners: dict[str, _Owner] = {key: it.entry_id or key for key, it in found.items()}
        self._entries = {entry.id: entry for entry in session.exec(select(EntryRow))}
        self._aliases = {entry.key: entry for entry in self._entries.values() if entry.key}
        self._bots = {bot.key: bot for bot in session.exec(select(BotRow))}
        self._dropped: list[VersionRow] = []
        self._holders: dict[str, set[_Owner]] = defaultdict(set)
        self._names: dict[_Owner, list[str]] = defaultdict(list)
        # A name with a bot behind it is preferred to that of a refused hand-in.
        for row in sorted(self._rows, key=lambda row: row.version is None):
            self.reserve(row.bot, self.owners[row.sender])

    def reserve(self, name: str, owner: _Owner) -> None:
        self._holders[key_of(name)].add(owner)
        self._names[owner].append(name)

    def bot_of(self, owner: _Owner) -> str | None:
        """Return an entry's alias, or else the first bot that holds this owner's work alone."""
        if isinstance(owner, int) and (alias := self._entries[owner].alias):
            return alias
        own = (name for name in self._names[owner] if self._holders[key_of(name)] == {owner})
        return next((name for name in own if key_of(name) not in self._aliases), None)

    def unclaimed_bot(self, row: HandInRow, is_shared: bool) -> str | None:
        """Return the bot of the hand-in's name that was stored with no sender, if it is theirs.

        Where several have the name, it is theirs only if it has their files.
        """
        key = key_of(name_from(row.author))
        bot = self._bots.get(key)
        is_file = row.sender.startswith(Platform.FILE)
        if not bot or key in self._aliases or self._holders.get(key):
            return None
        if is_file:
            return name_from(row.author)
        same = select(VersionRow).filter_by(bot_id=bot.id, digest=row.digest)
        is_theirs = not is_shared or self._session.exec(same).first()
        return bot.name if is_theirs and not bot.is_staff else None

    def new_name(self, row: HandInRow, is_shared: bool = False) -> str:
        name = name_from(row.author)
        if row.sender.startswith(Platform.FILE):
            return self._free(name)
        with_id = f"{name:.40}-{name_from(row.sender.partition(':')[2])}"
        is_taken = is_shared or self._is_taken(name) or key_of(name) in SAMPLES
        return self._free(with_id[:MAX_NAME_LENGTH] if is_taken else name)

    def refile(self) -> None:
        for entry in list(self._aliases.values()):
            self._take_from(entry)
        owned: dict[_Owner, list[HandInRow]] = defaultdict(list)
        for row in sorted(self._rows, key=lambda row: row.read_at):
            owned[self.owners[row.sender]].append(row)
        left = {key_of(row.bot) for row in self._rows if row.version}
        for owner, rows in owned.items():
            name = self.bot_of(owner) or self.new_name(rows[-1])
            self.reserve(name, owner)
            self._move(rows, name)
            if isinstance(owner, int) and any(row.version for row in rows):
                self._set_alias(self._entries[owner], name)
        for key in left - {key_of(row.bot) for row in self._rows} - self._aliases.keys():
            self._bots[key].withdrawn = True
        # Only now, since the versions have been copied from these.
        filed = {(self._bots[key_of(it.bot)].id, it.version) for it in self._rows if it.version}
        for version in self._dropped:
            if (version.bot_id, version.number) not in filed:
                self._session.delete(version)

    def _take_from(self, entry: EntryRow) -> None:
        """Leave the entry with a bot that holds nobody else's hand-ins, or with none."""
        key = entry.key or ""
        if self._holders.get(key, set()) <= {entry.id}:
            return
        rows = [row for row in self._rows if key_of(row.bot) == key and row.version]
        foreign = [row for row in rows if self.owners[row.sender] != entry.id]
        if not foreign:
            return
        bot, session = self._bots[key], self._session
        uploaded = select(UploadRow.version).filter_by(entry_id=entry.id, bot=bot.name)
        own = {*session.exec(uploaded), *(row.version for row in rows if row not in foreign)}
        joined = select(PersonRow.password_hash).filter_by(entry_id=entry.id)
        has_joined = any(session.exec(joined))
        if not (own - {None} or has_joined):
            self._set_alias(entry, None)  # the bot goes with its hand-ins, and so do its results
            return
        versions = session.exec(select(VersionRow).filter_by(bot_id=bot.id)).all()
        wrong = {row.version for row in foreign} - own
        kept = [it for it in versions if it.number not in wrong]
        kept.sort(key=lambda it: (it.number == bot.current, it.number))
        self._holders[key].add(entry.id)
        if entry.final_version in wrong:
            entry.final_version = None
        played = set(session.exec(select(EntrantRow.version).filter_by(name=bot.name)))
        if kept and wrong.isdisjoint(played):
            self._dropped += [it for it in versions if it.number in wrong]
            bot.current = kept[-1].number
            return
        # Results go by a bot's name, so the entry needs another to be rid of them.
        self._set_alias(entry, name := self._free(bot.name))
        numbers = {it.number: self._copy(it, name) for it in kept}
        if kept:
            self._bots[key_of(name)].disqualified = bot.disqualified
        entry.final_version = numbers.get(entry.final_version or 0)

    def _move(self, rows: Sequence[HandInRow], name: str) -> None:
        """File one owner's hand-ins under this bot. The one that came last is the one to play."""
        session = self._session
        if any(row.version and row.bot != name for row in rows):
            bot = find_bot(session, name)
            playing = bot and session.get_one(VersionRow, (bot.id, bot.current))
            for row in rows:
                if row.version:
                    source = self._bots[key_of(row.bot)]
                    version = session.get_one(VersionRow, (source.id, row.version))
                    row.version = self._copy(version, name)
            latest = max(row.read_at for row in rows if row.version)
            is_handed_in = playing and any(row.digest == playing.digest for row in rows)
            if bot and playing and not is_handed_in and playing.submitted_at > latest:
                bot.current = playing.number
        for row in rows:
            row.bot = name

    def _copy(self, version: VersionRow, name: str) -> int:
        bot, copy, is_new = put_version(self._session, name, version.digest, version.answer_seconds)
        if is_new:
            copy.submitted_at = version.submitted_at
        bot.withdrawn = False
        self._bots[bot.key] = bot
        return copy.number

    def _set_alias(self, entry: EntryRow, name: str | None) -> None:
        if entry.alias != name:
            self._aliases.pop(entry.key or "", None)
            entry.alias, entry.key = name, name and key_of(name)
            self._aliases |= {entry.key: entry} if entry.key else {}
            self._session.flush()

    def _is_taken(self, name: str) -> bool:
        key = key_of(name)
        return key in self._bots or key in self._aliases or bool(self._holders.get(key))

    def _free(self, name: str) -> str:
        names = chain([name], (f"{name:.58}-{number}" for number in count(2)))
        return next(it for it in names if not self._is_taken(it))

"""Keeps each hand-in under the bot of its owner, so that no bot holds two owners' work."""

import re
from collections import defaultdict
from collections.abc import Sequence

from sqlmodel import Session, func, select

from arena.contest.roster.submitted import find_bot, put_version
from arena.contest.submission.holdings import Holdings, Owner
from arena.names import key_of, name_from
from arena.store.hosting_tables import EntryRow, PersonRow, UploadRow
from arena.store.tables import EntrantRow, HandInRow, VersionRow


def file_hand_ins(session: Session) -> list[str]:
    """Bring the bots, and the entries' aliases, in line with the class list as it now is.

    Return the bots that have played and are withdrawn by this, whose results now count for nobody.
    """
    return _Filing(session).refile() if session.exec(select(HandInRow.id)).first() else []


class _Filing(Holdings):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._dropped: list[VersionRow] = []

    def refile(self) -> list[str]:
        for entry in list(self.aliases.values()):
            self._take_from(entry)
        owned: dict[Owner, list[HandInRow]] = defaultdict(list)
        for row in sorted(self.rows, key=lambda row: row.read_at):
            owned[self.owners[row.sender]].append(row)
        left = {key_of(row.bot) for row in self.rows if row.version}
        for owner, rows in owned.items():
            name = self.bot_of(owner)
            if earlier := self._earlier_bot(rows, name):
                left |= {key_of(name or "")} & self.bots.keys()
                self._keep_final_version(owner, earlier)
            name = earlier or name or self.new_name(rows[-1])
            self.reserve(name, owner)
            self._move(rows, name)
            if isinstance(owner, int) and any(row.version for row in rows):
                self._set_alias(self.entries[owner], name)
        left -= {key_of(row.bot) for row in self.rows} | self.aliases.keys()
        for key in left:
            self.bots[key].withdrawn = True
        # Only now, since the versions have been copied from these.
        filed = {(self.bots[key_of(it.bot)].id, it.version) for it in self.rows if it.version}
        for version in self._dropped:
            if (version.bot_id, version.number) not in filed:
                self.session.delete(version)
        return sorted(name for key in left if self._last_played(name := self.bots[key].name))

    def _earlier_bot(self, rows: Sequence[HandInRow], name: str | None) -> str | None:
        """Return a bot that these hand-ins were once taken from, so that its results count again.

        It holds no other files. If their owner has a bot, that is the one that stood in for it.
        """
        if all(row.bot == name for row in rows if row.version):
            return None
        since = self.versions[key_of(name or "")].keys()
        own = {*since, *(row.digest for row in rows if row.version)}
        found = [
            bot.name
            for key, bot in self.bots.items()
            if bot.withdrawn and not (bot.is_staff or key in self.aliases or self.holders.get(key))
            if since <= self.versions[key].keys() <= own
            if name is None or re.fullmatch(rf"{re.escape(bot.name[:58])}(-\d+)+", name)
        ]
        author = name_from(rows[-1].author)[:40]
        return max(
            found, key=lambda it: (self._last_played(it), it.startswith(author)), default=None
        )

    def _keep_final_version(self, owner: Owner, name: str) -> None:
        """Have an entry's chosen version mean the same files in the bot that it goes back to."""
        if isinstance(owner, int):
            entry = self.entries[owner]
            digests = {number: it for it, number in self.versions[entry.key or ""].items()}
            chosen = digests.get(entry.final_version or 0, "")
            entry.final_version = self.versions[key_of(name)].get(chosen)

    def _last_played(self, name: str) -> int:
        query = select(func.max(EntrantRow.tournament_id)).where(EntrantRow.name == name)
        return self.session.exec(query).one() or 0

    def _take_from(self, entry: EntryRow) -> None:
        """Leave the entry with a bot that holds nobody else's hand-ins, or with none."""
        key = entry.key or ""
        if self.holders.get(key, set()) <= {entry.id}:
            return
        rows = [row for row in self.rows if key_of(row.bot) == key and row.version]
        foreign = [row for row in rows if self.owners[row.sender] != entry.id]
        if not foreign:
            return
        bot, session = self.bots[key], self.session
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
        self.holders[key].add(entry.id)
        if entry.final_version in wrong:
            entry.final_version = None
        played = set(session.exec(select(EntrantRow.version).filter_by(name=bot.name)))
        if kept and wrong.isdisjoint(played):
            self._dropped += [it for it in versions if it.number in wrong]
            bot.current = kept[-1].number
            return
        # Results go by a bot's name, so the entry needs another to be rid of them.
        self._set_alias(entry, name := self.free(bot.name))
        numbers = {it.number: self._copy(it, name) for it in kept}
        if kept:
            self.bots[key_of(name)].disqualified = bot.disqualified
        entry.final_version = numbers.get(entry.final_version or 0)

    def _move(self, rows: Sequence[HandInRow], name: str) -> None:
        """File one owner's hand-ins under this bot. The one that came last is the one to play."""
        session = self.session
        if any(row.version and row.bot != name for row in rows):
            bot = find_bot(session, name)
            playing = bot and session.get_one(VersionRow, (bot.id, bot.current))
            for row in rows:
                if row.version:
                    source = self.bots[key_of(row.bot)]
                    version = session.get_one(VersionRow, (source.id, row.version))
                    row.version = self._copy(version, name)
            latest = max(row.read_at for row in rows if row.version)
            is_handed_in = playing and any(row.digest == playing.digest for row in rows)
            if bot and playing and not is_handed_in and playing.submitted_at > latest:
                bot.current = playing.number
        for row in rows:
            row.bot = name

    def _copy(self, version: VersionRow, name: str) -> int:
        bot, copy, is_new = put_version(self.session, name, version.digest, version.answer_seconds)
        if is_new:
            copy.submitted_at = version.submitted_at
        bot.withdrawn = False
        self.bots[bot.key], self.versions[bot.key][copy.digest] = bot, copy.number
        return copy.number

    def _set_alias(self, entry: EntryRow, name: str | None) -> None:
        if entry.alias != name:
            self.aliases.pop(entry.key or "", None)
            entry.alias, entry.key = name, name and key_of(name)
            self.aliases |= {entry.key: entry} if entry.key else {}
            self.session.flush()

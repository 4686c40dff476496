"""Chooses the bot for each hand-in that arrives."""

from collections import Counter
from collections.abc import Sequence

from sqlmodel import Session, select

from arena.contest.submission.filing import file_hand_ins
from arena.contest.submission.holdings import Holdings, stored_hand_ins
from arena.contest.submission.owners import (
    Sender,
    is_anonymous,
    tell_groups_apart,
    with_listed_namesakes,
)
from arena.intake import Platform
from arena.names import key_of, name_from
from arena.store.hosting_tables import UploadRow
from arena.store.tables import HandInRow


def choose_bots(session: Session, arriving: Sequence[HandInRow]) -> None:
    """Give each of these hand-ins, which are not stored yet, the name of the bot that it is for."""
    file_hand_ins(session)
    tell_groups_apart(session, [*stored_hand_ins(session), *arriving])
    held = _Arrivals(session, arriving)
    senders = {(key_of(name_from(row.author)), row.sender) for row in arriving}
    rivals = Counter(name for name, _ in senders)
    in_doubt = with_listed_namesakes(session, arriving)
    for row in arriving:
        owner, name = held.owners[row.sender], name_from(row.author)
        is_shared = rivals[key_of(name)] > 1 or is_anonymous(row.author)
        row.bot = (
            held.bot_taken_over(row)
            or held.bot_of(owner)
            or held.unclaimed_bot(row, is_shared or row.sender in in_doubt)
            or held.new_name(row, is_shared)
        )
        held.reserve(row.bot, owner)


class _Arrivals(Holdings):
    def bot_taken_over(self, row: HandInRow) -> str | None:
        """Return the bot that a namesake has taken over, if it had these files with no sender."""
        key = key_of(name_from(row.author))
        number, holders = self.versions[key].get(row.digest or ""), self.holders.get(key)
        if not (number and holders) or self.owners[row.sender] in holders:
            return None
        name = self.bots[key].name
        uploads = self.session.exec(select(UploadRow).filter_by(bot=name, version=number))
        is_filed = any((it.bot, it.version) == (name, number) for it in self.rows)
        return None if is_filed or uploads.first() else name

    def unclaimed_bot(self, row: HandInRow, is_shared: bool) -> str | None:
        """Return the bot of the hand-in's name that was stored with no sender, if it is theirs.

        Where several have the name, it is theirs only if it has their files.
        """
        key = key_of(name_from(row.author))
        bot = self.bots.get(key)
        if not bot or key in self.aliases or self.holders.get(key):
            return None
        if bot.withdrawn and any(it.digest in self.versions[key] for it in self.rows):
            return None  # filing has emptied it, and its versions are another sender's
        if Sender.of(row.sender).platform is Platform.FILE:
            is_contestant = isinstance(self.owners[row.sender], int)
            return None if bot.is_staff and is_contestant else name_from(row.author)
        is_theirs = not is_shared or row.digest in self.versions[key]
        return bot.name if is_theirs and not bot.is_staff else None

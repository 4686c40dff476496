"""Works out each submitted bot's one status: whether it plays, why not, and its final version."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum

from sqlmodel import Session, col, select

from arena.contest.configuration import default_settings
from arena.contest.roster.declarations import plays
from arena.contest.roster.entrants import Entrant
from arena.contest.roster.submitted import Bot
from arena.durak import Rules
from arena.errors import ArenaError
from arena.store.home import Home, database_of, files_of
from arena.store.hosting_tables import EntryRow
from arena.store.tables import BotRow, EntrantRow, IncidentRow, TournamentRow, VersionRow

LADDER_FORMAT = "ladder"


class State(StrEnum):
    PLAYING = "playing"
    BENCHED = "benched"
    """The ladder leaves it out, but a new tournament gives it another chance."""
    LEFT_OUT = "left out"
    """It does not declare the rules in force."""
    WITHDRAWN = "withdrawn"
    DISQUALIFIED = "disqualified"
    NOTHING = "nothing accepted"


_CURES = {
    State.BENCHED: "Fix its faults, and submit it again.",
    State.LEFT_OUT: "Submit a version whose `plays` has these rules.",
    State.WITHDRAWN: "Submit another version, or have an organiser restore it.",
    State.DISQUALIFIED: "Only an organiser can reinstate it.",
}


@dataclass(frozen=True, kw_only=True)
class BotStatus:
    """A BotStatus says whether a submitted bot plays, and which version a final would take."""

    name: str
    state: State
    reason: str = ""
    """This sentence says why it was taken out of play, and may be shown to anyone."""
    version: int = 0
    """This is the current version, or 0 if none has been accepted."""
    digest: str = ""
    is_staff: bool = False
    chosen: int | None = None
    """Its entry has chosen this version for the final, in place of whichever is current."""
    final: int | None = None
    """A final that began now would take this version, or none."""
    benched_versions: frozenset[int] = field(default_factory=frozenset)

    @property
    def cure(self) -> str:
        """Return the sentence that tells its owner how it gets back into play."""
        return _CURES.get(self.state, "")

    @property
    def is_entered(self) -> bool:
        """Return whether it belongs to the ranking, and to a tournament that names no bots."""
        return self.state in (State.PLAYING, State.BENCHED)

    @property
    def about_final(self) -> str:
        """Return the sentence that tells its owner which version goes to the final."""
        if self.state is State.NOTHING:
            return f"{self.name or 'Your entry'} has no accepted version yet."
        if self.final is None and self.is_entered:
            return f"You chose {self.name}@{self.chosen}, which does not declare the final's rules."
        if self.final is None:
            return "No version goes to the final."
        version = f"{self.name}@{self.final}"
        if self.final in self.benched_versions:
            return f"The final would take {version}, which is benched and may get no place."
        if self.chosen:
            return f"{version} plays the final, as you chose."
        return f"The current version plays the final. That is now {version}."


def statuses(home: Home, rules: Rules | None = None) -> dict[str, BotStatus]:
    """Return every submitted bot's status, in order of name. The rules default to the home's."""
    return {status.name: status for _, _, status in _read(home, rules)}


def status_of(home: Home, name: str | None, rules: Rules | None = None) -> BotStatus:
    """Return the status of the bot of exactly this name, which may have no version yet."""
    found = [status for _, _, status in _read(home, rules, only=name or "")]
    return found[0] if found else BotStatus(name=name or "", state=State.NOTHING)


def bots(home: Home) -> list[Bot]:
    """Return every submitted bot, withdrawn ones included, in order of name."""
    return [
        Bot(
            name=bot.name,
            version=version.number,
            digest=version.digest,
            submitted_at=datetime.fromtimestamp(version.submitted_at, UTC),
            withdrawn=bot.withdrawn,
            is_staff=bot.is_staff,
            disqualified=bot.disqualified,
            status=status.state.value,
            status_reason=status.reason,
        )
        for bot, version, status in _read(home, None)
    ]


def fit_for_ladder(home: Home, entrants: Sequence[Entrant], rules: Rules) -> list[Entrant]:
    """Return the entrants that are neither benched nor disqualified."""
    with database_of(home).reading() as session:
        benched = _benched(session, rules)
        disqualified = set(session.exec(select(BotRow.name).where(col(BotRow.disqualified))))
    return [it for it in entrants if not (it in benched or it.is_one_of(disqualified))]


def _read(
    home: Home, rules: Rules | None, only: str | None = None
) -> list[tuple[BotRow, VersionRow, BotStatus]]:
    rules = rules or default_settings(home).rules
    query = select(BotRow, VersionRow).join(VersionRow)
    query = query if only is None else query.where(BotRow.name == only)
    with database_of(home).reading() as session:
        current = session.exec(query.where(VersionRow.number == BotRow.current)).all()
        query = query.join(EntryRow, col(EntryRow.key) == BotRow.key)
        query = query.where(VersionRow.number == EntryRow.final_version)
        chosen = {bot.id: version for bot, version in session.exec(query)}
        benched = _benched(session, rules, only)

    def declares_the_rules(version: VersionRow) -> bool:
        try:
            return plays(files_of(home).folder(version.digest), rules)
        except ArenaError:
            return True  # its files are damaged, which whatever plays it reports

    def status(bot: BotRow, version: VersionRow) -> BotStatus:
        own = {
            it.version: why
            for it, why in benched.items()
            if it.is_one_of([bot.name]) and not it.parameters
        }
        state, reason = State.PLAYING, ""
        if bot.disqualified:
            state, reason = State.DISQUALIFIED, "It is disqualified, and none of its rounds count."
        elif bot.withdrawn:
            state, reason = State.WITHDRAWN, "It is withdrawn, and plays only where it is named."
        elif not declares_the_rules(version):
            state, reason = State.LEFT_OUT, f"Version {version.number} does not declare {rules}."
        elif version.number in own:
            state = State.BENCHED
            reason = f"Version {version.number} {own[version.number]}, and is off the ladder."
        choice = chosen.get(bot.id)
        has_final = declares_the_rules(choice) if choice else state is not State.LEFT_OUT
        has_final &= not (bot.disqualified or bot.withdrawn)
        return BotStatus(
            name=bot.name,
            state=state,
            reason=reason,
            version=version.number,
            digest=version.digest,
            is_staff=bot.is_staff,
            chosen=choice.number if choice else None,
            final=(choice or version).number if has_final else None,
            benched_versions=frozenset(own),
        )

    in_order = sorted(current, key=lambda row: row[0].key)
    return [(bot, version, status(bot, version)) for bot, version in in_order]


def _benched(session: Session, rules: Rules, only: str | None = None) -> dict[Entrant, str]:
    """Return why each entrant is benched: on the ladder, or in all its rated tournaments."""
    entered = select(EntrantRow, TournamentRow.format).join(TournamentRow)
    entered = entered.where(col(TournamentRow.rated), TournamentRow.rules == str(rules))
    entered = entered if only is None else entered.where(EntrantRow.name == only)
    is_benched = col(EntrantRow.benched_after).is_not(None)

    def has_lasted_elsewhere(entrant: Entrant) -> bool:
        same = (getattr(EntrantRow, name) == value for name, value in entrant._asdict().items())
        return session.exec(entered.where(~is_benched, *same).limit(1)).first() is not None

    benched = {}
    for row, format_ in session.exec(entered.where(is_benched)).all():
        if format_ == LADDER_FORMAT or not has_lasted_elsewhere(Entrant.of(row)):
            logged = select(IncidentRow.reason).filter_by(tournament_id=row.tournament_id)
            reasons = Counter(session.exec(logged.filter_by(entrant=row.number))).most_common(1)
            mostly = "".join(f", mostly by {it.replace('_', ' ')}" for it, _ in reasons)
            benched[Entrant.of(row)] = f"kept faulting{mostly}"
    return benched

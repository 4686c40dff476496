"""Finds what is kept of a bot's faults, output and build."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from sqlmodel import Session, col, select, union

from arena.contest.configuration import builds_of
from arena.contest.reports.reporting import LoggedFault, logged_fault
from arena.contest.roster import parameters
from arena.contest.roster.entrants import SHOWN_DIGEST, read_label
from arena.contest.roster.submitted import find_bot
from arena.contest.tournament.catalog import find
from arena.errors import ArenaError
from arena.names import key_of
from arena.referee.building.bots import log_path
from arena.referee.job import Meeting
from arena.store.home import Home, database_of
from arena.store.results import holds_a_fault
from arena.store.tables import (
    BotRow,
    EntrantRow,
    HandInRow,
    IncidentRow,
    MeetingRow,
    TournamentRow,
    VersionRow,
)
from arena.text import counted, did_you_mean


@dataclass(frozen=True, kw_only=True)
class Logs:
    """The logs are what is kept of a bot's faults, output and build."""

    faults: list[LoggedFault]
    """Those of the latest tournament come first."""
    output: str
    """This is the last that the files that played last have printed."""
    build: str
    refusal: str = ""
    """This says why the latest hand-in for this bot was refused, if it was."""
    version: int = 0
    """This is the version asked for, or else the current one. It is 0 if none was submitted."""
    forfeits: dict[int, int] = field(default_factory=dict)
    """By version, these are the rounds lost by a fault, whether or not `faults` has them."""
    output_version: int = 0
    """This version printed `output`."""

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update({"forfeits": {}} | state)  # a pickle of 0.1.0 has none


def summaries(found: Logs, limit: int) -> dict[int, str]:
    """Say of each version how many faults it made, and how many of them the logs list.

    The logs' own version comes first. The others follow if they faulted, the latest first.
    """
    said = {}
    faulted = {*found.forfeits, *(fault.version for fault in found.faults)}
    for version in dict.fromkeys([found.version, *sorted(faulted, reverse=True)]):
        subject = f"Version {version}" if version else "The unsubmitted bot"
        listed = [fault for fault in found.faults if fault.version == version]
        lost, shown = found.forfeits.get(version, 0), sum(bool(it.round_id) for it in listed)
        if not lost:
            said[version] = (
                f"{subject} has {'lost no round by a fault' if listed else 'had no faults'}."
            )
            continue
        said[version] = f"{subject} has lost {counted(lost, 'round')} by a fault."
        if shown < lost:
            why = "No details were kept of the others."
            if len(found.faults) == limit:
                why = f"The list ends at {counted(limit, 'fault')}."
            said[version] += f" Listed here: {shown} of {lost}. {why}"
    return said


def logs(home: Home, bot: str, tournament: str | None = None, *, limit: int = 10) -> Logs:
    """Return the logs of a bot, given by its name or its label in a ranking."""
    return logs_without(home, bot, tournament, limit, hidden=())


def logs_without(
    home: Home, bot: str, tournament: str | None, limit: int, hidden: Collection[int]
) -> Logs:
    """Return a bot's logs as if the tournaments with the ids in `hidden` had not been played."""
    files, variants = parameters.split(bot)
    name, version = read_label(files)
    with database_of(home).reading() as session:
        known = union(select(EntrantRow.name), select(BotRow.name), select(HandInRow.bot))
        names = set(session.scalars(known))
        handed_in = select(HandInRow).order_by(col(HandInRow.read_at).desc())
        if key_of(name) not in map(key_of, names) and (
            by_file := session.exec(handed_in.filter_by(file_name=bot)).first()
        ):
            name, version, variants = by_file.bot, "", [""]
        spellings = [each for each in names if key_of(each) == key_of(name)]
        if not spellings:
            raise ArenaError(f"No bot called {name} is known here.{did_you_mean(name, names)}")
        query = select(EntrantRow, TournamentRow).join(TournamentRow)
        query = query.where(col(EntrantRow.name).in_(spellings))
        query = query.where(col(TournamentRow.id).not_in(hidden))
        if tournament is not None:
            query = query.where(TournamentRow.id == find(session, tournament).id)
        entries = [
            (entrant, played_in)
            for entrant, played_in in session.exec(query.order_by(col(TournamentRow.id).desc()))
            if version in ("", str(entrant.version), entrant.digest[:SHOWN_DIGEST])
            and (variants == [""] or entrant.parameters in variants)
        ]
        faults = _faults(session, entries, limit)
        forfeits = _forfeits(session, [entrant for entrant, _ in entries])
        digests = [entrant.digest for entrant, _ in entries[:1]]
        latest = session.exec(handed_in.where(col(HandInRow.bot).in_(spellings))).first()
        refused = latest if latest and not (latest.version or version) else None
        asked = entries[0][0].version if entries else 0
        if row := find_bot(session, name):
            versions = session.exec(select(VersionRow).where(VersionRow.bot_id == row.id)).all()
            if refused and any(each.submitted_at > refused.read_at for each in versions):
                refused = None
            wanted = version or str(row.current)
            for each in versions:
                if str(each.number) == wanted:
                    asked, digests = each.number, [each.digest]
    if version and not digests:
        raise ArenaError(f"{name} has no version {version!r}.")
    if variants != [""] and not entries:
        raise ArenaError(f"{bot} has not played. Leave out the parameters to see every variant.")
    built = [log_path(builds_of(home), digest) for digest in digests]
    build = "".join(log.read_text(encoding="utf-8") for log in built if log.exists())
    played_last = [entrant for entrant, _ in entries if entrant.digest == entries[0][0].digest]
    return Logs(
        faults=faults,
        output=next((entrant.output for entrant in played_last if entrant.output), ""),
        build=refused.build_log if refused else build,
        refusal=f"{refused.file_name} was refused.\n{refused.reason}" if refused else "",
        version=asked,
        forfeits=forfeits,
        output_version=played_last[0].version if played_last else 0,
    )


def _faults(
    session: Session, entries: Sequence[tuple[EntrantRow, TournamentRow]], limit: int
) -> list[LoggedFault]:
    faults: list[LoggedFault] = []
    for entrant, played_in in entries:
        query = select(IncidentRow).filter_by(tournament_id=played_in.id, entrant=entrant.number)
        rows = session.exec(query.order_by(col(IncidentRow.id)).limit(limit - len(faults)))
        faults += [logged_fault(row, entrant.name, entrant.version, played_in) for row in rows]
    return faults


def _forfeits(session: Session, entrants: Sequence[EntrantRow]) -> dict[int, int]:
    """Count each version's faults in the results, since only some faults have their details."""
    versions = {(it.tournament_id, it.number): it.version for it in entrants}
    names = col(EntrantRow.name).in_({it.name for it in entrants})
    query = select(MeetingRow).where(
        col(MeetingRow.tournament_id).in_(select(EntrantRow.tournament_id).where(names)),
        holds_a_fault(MeetingRow.results),
    )
    seated = (
        (row.tournament_id, Meeting(row.number, row.lineup).seats(rotation)[seat])
        for row in session.exec(query)
        for rotation, rounds in enumerate(row.results or ())
        for round_ in rounds
        for seat, _ in round_.faults
    )
    return dict(Counter(versions[each] for each in seated if each in versions))

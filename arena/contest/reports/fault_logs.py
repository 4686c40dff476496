"""Finds what is kept of a bot's faults, output and build."""

from dataclasses import dataclass

from sqlmodel import col, select, union

from arena.contest.configuration import builds_of
from arena.contest.reports.reporting import LoggedFault, logged_fault
from arena.contest.roster import parameters
from arena.contest.roster.entrants import SHOWN_DIGEST, read_label
from arena.contest.roster.submitted import find_bot
from arena.contest.tournament.catalog import find
from arena.errors import ArenaError
from arena.names import key_of
from arena.referee.building.bots import log_path
from arena.store.home import Home, database_of
from arena.store.tables import BotRow, EntrantRow, HandInRow, IncidentRow, TournamentRow, VersionRow
from arena.text import did_you_mean


@dataclass(frozen=True, kw_only=True)
class Logs:
    """The logs are what is kept of a bot's faults, output and build."""

    faults: list[LoggedFault]
    """Those of the latest tournament come first."""
    output: str
    """This is the last that the bot printed."""
    build: str
    refusal: str = ""
    """This says why the latest hand-in for this bot was refused, if it was."""


def logs(home: Home, bot: str, tournament: str | None = None, *, limit: int = 10) -> Logs:
    """Return the logs of a bot, given by its name or its label in a ranking."""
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
        query = select(EntrantRow, TournamentRow.name).join(TournamentRow)
        query = query.where(col(EntrantRow.name).in_(spellings))
        if tournament is not None:
            query = query.where(TournamentRow.id == find(session, tournament).id)
        entries = [
            (entrant, played_in)
            for entrant, played_in in session.exec(query.order_by(col(TournamentRow.id).desc()))
            if version in ("", str(entrant.version), entrant.digest[:SHOWN_DIGEST])
            and (variants == [""] or entrant.parameters in variants)
        ]
        faults: list[LoggedFault] = []
        for entrant, played_in in entries:
            incidents = select(IncidentRow).filter_by(tournament_id=entrant.tournament_id)
            incidents = incidents.filter_by(entrant=entrant.number)
            rows = session.exec(incidents.order_by(col(IncidentRow.id)).limit(limit - len(faults)))
            faults += [logged_fault(row, entrant.name, played_in) for row in rows]
        digests = [entrant.digest for entrant, _ in entries[:1]]
        latest = session.exec(handed_in.where(col(HandInRow.bot).in_(spellings))).first()
        refused = latest if latest and not (latest.version or version) else None
        if row := find_bot(session, name):
            versions = session.exec(select(VersionRow).where(VersionRow.bot_id == row.id)).all()
            if refused and any(each.submitted_at > refused.read_at for each in versions):
                refused = None
            wanted = version or str(row.current)
            digests = [each.digest for each in versions if str(each.number) == wanted] or digests
    if version and not digests:
        raise ArenaError(f"{name} has no version {version!r}.")
    if variants != [""] and not entries:
        raise ArenaError(f"{bot} has not played. Leave out the parameters to see every variant.")
    built = [log_path(builds_of(home), digest) for digest in digests]
    build = "".join(log.read_text(encoding="utf-8") for log in built if log.exists())
    return Logs(
        faults=faults,
        output=next((entrant.output for entrant, _ in entries if entrant.output), ""),
        build=refused.build_log if refused else build,
        refusal=f"{refused.file_name} was refused.\n{refused.reason}" if refused else "",
    )

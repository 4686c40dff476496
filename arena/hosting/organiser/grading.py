"""Gives an organiser what to grade by: a row for each person, and the final sources."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO, NamedTuple
from zipfile import ZipFile

from sqlmodel import Session, col, select

from arena.contest.ranking.cross_table import cross_table
from arena.contest.ranking.standings import DISQUALIFIED, Standing, standings
from arena.contest.ranking.tally import gather, overall_tally
from arena.contest.roster.entrants import Entrant
from arena.contest.roster.status import BotStatus, State, statuses
from arena.contest.settings import environment_for
from arena.contest.tournament import catalog
from arena.contest.tournament.stored_settings import stored_settings
from arena.hosting.access import Person, require_organiser
from arena.hosting.contestant import entries
from arena.hosting.contestant.uploads import WAITING
from arena.hosting.organiser.settling import Owned, owned_hand_ins
from arena.hosting.terms import Terms, terms
from arena.store.home import Home, database_of
from arena.store.hosting_tables import EntryRow, PersonRow, UploadRow
from arena.store.tables import BotRow, VersionRow
from arena.user_files.spreadsheet import as_csv

HANDED_IN, NOTHING, REVOKED = "handed in", "nothing handed in", "revoked"
NOTHING_ACCEPTED, UNSETTLED = "nothing accepted", "hand-in not settled"
NO_CREDIT = (DISQUALIFIED, REVOKED)
"""A row with one of these statuses has no place and no shares, whatever its bot has played."""
_COLUMNS = (
    *("login", "name", "team", "alias", "status", "version", "received", "files_sha256"),
    *("ranked_by", "place", "place_best", "place_worst"),
)
_HAND_IN_COLUMNS = ("hand_in", "matched_by", "late", "identical_to", "last_refused")


@dataclass(frozen=True, kw_only=True)
class Grade:
    login: str
    name: str
    team: str | None
    alias: str | None
    status: str
    version: entries.Version | None
    standing: Standing | None
    """It is None unless the entry holds a place."""
    shares: dict[str, float]
    """This is its share of the rounds against each bot met, with a draw as half."""
    hand_ins: list[Owned]
    """These came for its entry from a course platform. The one read last is at the end."""


@dataclass(frozen=True, kw_only=True)
class Grades:
    terms: Terms
    ranked_by: str
    benchmarks: list[str]
    rows: list[Grade]
    """The rows are in the order in which the people were invited."""
    unsettled: int
    """So many senders of hand-ins are nobody, or are matched by name alone."""


class _Ranking(NamedTuple):
    source: str
    standings: dict[str, Standing]
    shares: dict[str, dict[str, float]]


def grades(home: Home, by: Person | None) -> Grades:
    """Return the grades by the final, or without one by the final versions' rated rounds."""
    require_organiser(by)
    now = terms(home)
    listed = select(PersonRow, EntryRow).join(EntryRow).order_by(col(PersonRow.id))
    known = statuses(home, now.settings.rules)
    with database_of(home).reading() as session:
        ranking = _ranking(session, now, known.values())
        by_login = defaultdict(list)
        for owned in (came := owned_hand_ins(session)):
            for login in owned.logins or owned.hand_in.match.namesakes:
                by_login[login].append(owned)
        rows = [
            _grade(
                session,
                person,
                entry,
                known.get(entry.alias or ""),
                ranking,
                by_login[person.login],
            )
            for person, entry in session.exec(listed).all()
        ]
    staff = sorted(name for name, it in ranking.standings.items() if it.is_staff and not it.benched)
    doubts = {it.hand_in.sender for it in came if it.needs_settling}
    return Grades(
        terms=now, ranked_by=ranking.source, benchmarks=staff, rows=rows, unsettled=len(doubts)
    )


def grades_csv(grades: Grades) -> str:
    def cells(it: Grade) -> list[str | float | None]:
        version, standing = it.version, it.standing
        handed_in: list[str | float | None] = [None] * 3
        if version:
            handed_in = [version.number, grades.terms.local(version.submitted_at), version.digest]
        placed: list[str | float | None] = [None] * 4
        if standing:
            placed = [grades.ranked_by, standing.rank, standing.rank_best, standing.rank_worst]
        shares = (round(it.shares[to], 4) if to in it.shares else None for to in grades.benchmarks)
        who = [it.login, it.name, it.team, it.alias, it.status]
        return [*who, *handed_in, *placed, *shares, *(_hand_in_cells(it) if any_came else ())]

    headings = [*_COLUMNS, *(f"share_against_{name}" for name in grades.benchmarks)]
    any_came = any(it.hand_ins for it in grades.rows)
    return as_csv([[*headings, *_HAND_IN_COLUMNS * any_came], *map(cells, grades.rows)])


def _hand_in_cells(grade: Grade) -> list[str | None]:
    """Describe the hand-in that is graded, or without one the last, and any refusal since."""
    if not grade.hand_ins:
        return [None] * len(_HAND_IN_COLUMNS)
    last, number = grade.hand_ins[-1], grade.version and grade.version.number
    graded = [it for it in grade.hand_ins if it.hand_in.version == number]
    if not graded:  # the version came through the site
        return [None, None, None, None, last.hand_in.summary]
    it, twins = graded[-1].hand_in, ", ".join(graded[-1].identical_to)
    return [it.file_name, it.match.by, "late" * it.late, twins, last.hand_in.summary]


def write_final_sources(home: Home, by: Person | None, file: IO[bytes]) -> int:
    """Zip grades.csv and a folder `alias@version` for each entry. Return how many entries."""
    graded = grades(home, by)
    folders = {f"{it.alias}@{it.version.number}/": it.version for it in graded.rows if it.version}
    with ZipFile(file, "w") as archive:
        archive.writestr("grades.csv", grades_csv(graded).encode("utf-8-sig"))
        for folder, version in folders.items():
            entries.add_source(home, archive, folder.removesuffix("/"), version.digest, folder)
    return len(folders)


def _ranking(session: Session, now: Terms, bots: Iterable[BotStatus]) -> _Ranking:
    if now.final is None:
        rules, source = now.settings.rules, "overall ranking"
        tally = overall_tally(session, rules, only=_final_versions(session, bots))
        method, environment = "fit", environment_for(rules)
    else:
        row = catalog.find(session, now.final)
        final = catalog.describe(session, row)
        source = f"{'final' if final.is_finished else 'unfinished final'} {final.name}"
        tally = gather(session, [row], final.rules)
        method, environment = final.method, stored_settings(row).trueskill
    if not tally.entrants:
        return _Ranking(source, {}, {})
    ranked = standings(tally, method, environment)
    names = [standing.name for standing in ranked.values()]
    shares: dict[str, dict[str, float]] = {name: {} for name in names}
    crossed = cross_table(tally, list(ranked))
    for at, name in enumerate(names):
        shares[name] |= {names[other]: cell.share for other, cell in crossed.row(at).items()}
    return _Ranking(source, dict(zip(names, ranked.values(), strict=True)), shares)


def _final_versions(session: Session, bots: Iterable[BotStatus]) -> list[Entrant]:
    finals = {bot.name: bot.final for bot in bots}
    stored = select(BotRow.name, VersionRow.number, VersionRow.digest).join(VersionRow)
    return [
        Entrant(name, number, digest)
        for name, number, digest in session.exec(stored.order_by(col(BotRow.id)))
        if finals.get(name) == number
    ]


def _grade(
    session: Session,
    person: PersonRow,
    row: EntryRow,
    bot: BotStatus | None,
    ranking: _Ranking,
    came: list[Owned],
) -> Grade:
    entry, alias = entries.describe(session, row), row.alias or ""
    standing = ranking.standings.get(alias)
    number = standing.version if standing else bot and (bot.chosen or bot.version)
    version = next((each for each in entry.versions if each.number == number), None)
    status = REVOKED if person.revoked else _status(session, entry, bot, standing)
    hand_ins = [it for it in came if it.logins]
    if status == NOTHING and came:
        status = NOTHING_ACCEPTED if hand_ins else UNSETTLED
    return Grade(
        login=person.login,
        name=person.name,
        team=row.team,
        alias=row.alias,
        status=status,
        version=version,
        standing=standing if status == HANDED_IN else None,
        shares={} if status in NO_CREDIT else ranking.shares.get(alias, {}),
        hand_ins=hand_ins,
    )


def _status(
    session: Session, entry: entries.Entry, bot: BotStatus | None, standing: Standing | None
) -> str:
    if bot is None:
        tried = select(UploadRow.state).where(
            UploadRow.entry_id == entry.id, ~col(UploadRow.only_check)
        )
        states = set(session.exec(tried))
        return "in the queue" if states & {*WAITING} else NOTHING_ACCEPTED if states else NOTHING
    if bot.state is State.DISQUALIFIED:
        return DISQUALIFIED
    if standing and standing.benched:
        return f"benched: {standing.benched}"
    return HANDED_IN if standing and standing.group and standing.rank else "handed in, not ranked"

"""Rankings, derived from the stored results whenever they are asked for."""

from dataclasses import dataclass

from sqlmodel import col, select

from arena.contest import benching
from arena.contest.catalog import find
from arena.contest.entrants import labels
from arena.contest.tally import Tally, gather
from arena.durak import Rules
from arena.ratings.model import Environment, rate_in_order
from arena.store.home import Home, database_of
from arena.store.tables import TournamentRow


@dataclass(frozen=True, kw_only=True)
class Standing:
    rank: int
    name: str
    version: int
    """0 for a bot that was never submitted: a sample, or a path."""
    label: str
    """The name, with the version where the ranking has several."""
    mu: float
    sigma: float
    rounds_won: int
    rounds_drawn: int
    rounds_lost: int
    series_won: int
    series_drawn: int
    series_lost: int
    faults: int
    benched: str | None
    """Why the bot was benched, if it was. It is then unrated, and listed last."""


def rankings(
    home: Home, tournament: str | None = None, *, rules: Rules | None = None
) -> list[Standing]:
    """Best first: in one tournament, or in all under `rules`, by default the latest one's."""
    with database_of(home).reading() as session:
        if tournament is not None:
            rows = [find(session, tournament)]
        else:
            query = select(TournamentRow).where(col(TournamentRow.rated))
            rows = list(session.exec(query.order_by(col(TournamentRow.id))))
            rows = [row for row in rows if row.rules == str(rules or rows[-1].rules)]
        if not rows:
            return []
        tally = gather(session, rows, Rules.parse(rows[0].rules))
    return list(standings(tally, rows[0]).values())


def standings(tally: Tally, tournament: TournamentRow) -> dict[int, Standing]:
    """By the tally's numbers, best first. The tournament gives TrueSkill's environment."""
    environment = Environment(**tournament.settings["trueskill"])
    ratings = rate_in_order(tally.games(), len(tally.entrants), environment)
    scores, faults, names = tally.scores(), tally.faults(), labels(tally.entrants)
    order = sorted(
        range(len(ratings)), key=lambda bot: (bot in tally.benched, -ratings[bot].mu, names[bot])
    )

    def why_benched(bot: int) -> str:
        ((reason, _),) = faults[bot].most_common(1)
        return f"{benching.FAULTS} faults within {benching.OF_LAST} rounds, mostly {reason}"

    return {
        bot: Standing(
            rank=rank,
            name=tally.entrants[bot].name,
            version=tally.entrants[bot].version,
            label=names[bot],
            mu=ratings[bot].mu,
            sigma=ratings[bot].sigma,
            faults=faults[bot].total(),
            benched=why_benched(bot) if bot in tally.benched else None,
            **vars(scores[bot]),
        )
        for rank, bot in enumerate(order, 1)
    }

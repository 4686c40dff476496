"""Says how the ties of a knockout or a Swiss tournament stand, and who has won."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.contest.rounds.records import round_id
from arena.contest.ties.course import Bracket, Decider, Fixture, Line, Slot
from arena.contest.ties.stored import stored_course, terms_of
from arena.contest.tournament.catalog import find, labels_of
from arena.errors import ArenaError
from arena.store.home import Home, database_of
from arena.text import counted


@dataclass(frozen=True, kw_only=True)
class Side:
    """A side is one of the bots of a tie, with where it came from and what it has won there."""

    bot: str | None
    """This is its label. It is None, as is the seed, until an earlier tie is decided."""
    seed: int | None
    winner_of: int | None
    loser_of: int | None
    """These two give the number of the tie that it won or lost to get here, if there is one."""
    series_won: int
    rounds_won: int


@dataclass(frozen=True, kw_only=True)
class Tie:
    """In a tie, two bots play whole mirrored pairs until one has won."""

    number: int
    """Ties count from 1, in playing order."""
    stage: str
    bracket: Bracket
    sides: tuple[Side, ...]
    """A bye has only one."""
    winner: str | None
    decided_by: Decider | None
    """It is None until the tie is over. Only a Swiss tournament has draws."""
    explanation: str
    """This sentence says who won and what decided it. It is empty until the tie is over."""
    series: tuple[int, ...]
    """These are the numbers of its played series."""
    extra_pairs: int
    deciding_round: str | None
    """This is the id of the round that secured the win, if play decided the tie."""


@dataclass(frozen=True, kw_only=True)
class Place:
    """This is one bot's place. Only in a Swiss table does it have the four figures."""

    place: int
    """Bots that go out of a knockout in the same stage share one."""
    bot: str
    seed: int
    points: float | None
    buchholz: float | None
    """This is the sum of its opponents' points."""
    sonneborn_berger: float | None
    """This sums the points of those that it beat, and half of those with which it drew."""
    round_lead: int | None
    """This is the rounds that it won, less those that it lost."""


@dataclass(frozen=True, kw_only=True)
class TieReport:
    """A TieReport has the ties of a knockout or a Swiss tournament, and what came of them."""

    name: str
    format: str
    winner: str | None
    """It is None until the tournament is finished."""
    ties: list[Tie]
    """A Swiss lists the stages paired so far, and a knockout all but a possible reset."""
    places: list[Place]
    """They come best first. A knockout has none until it is finished."""


def tie_report(home: Home, name: str) -> TieReport:
    """Return how a knockout or a Swiss tournament stands. For any other, raise `ArenaError`."""
    with database_of(home).reading() as session:
        row = find(session, name)
        if terms_of(row) is None:
            raise ArenaError(f"{row.name} has no ties: it is no knockout or Swiss tournament.")
        course = stored_course(session, row)
        names = labels_of(session, row)
    return TieReport(
        name=row.name,
        format=row.format,
        winner=None if course.winner is None else names[course.winner],
        ties=[_tie(each, names, row.name) for each in course.fixtures],
        places=[_place(each, names) for each in course.lines],
    )


def _place(line: Line, names: Sequence[str]) -> Place:
    figures = line._asdict()
    figures.update(bot=names[line.bot], seed=line.bot + 1)
    return Place(**figures)


def _tie(fixture: Fixture, names: Sequence[str], tournament: str) -> Tie:
    def side(slot: Slot) -> Side:
        return Side(
            bot=None if slot.bot is None else names[slot.bot],
            seed=None if slot.bot is None else slot.bot + 1,
            winner_of=slot.winner_of,
            loser_of=slot.loser_of,
            series_won=0 if slot.bot is None else fixture.series_won(slot.bot),
            rounds_won=0 if slot.bot is None else fixture.rounds_won(slot.bot),
        )

    deciding = fixture.deciding_round()
    return Tie(
        number=fixture.number,
        stage=fixture.stage,
        bracket=fixture.bracket,
        sides=tuple(map(side, fixture.slots)),
        winner=None if fixture.winner is None else names[fixture.winner],
        decided_by=fixture.decided_by,
        explanation=_explanation(fixture, names),
        series=tuple(fixture.series),
        extra_pairs=fixture.extra_pairs,
        deciding_round=round_id(tournament, *deciding) if deciding else None,
    )


def _explanation(fixture: Fixture, names: Sequence[str]) -> str:
    extra = counted(fixture.extra_pairs, "extra pair")
    level = "They were level on series and rounds" + f" after {extra}" * bool(fixture.extra_pairs)
    level = "Neither bot could play" if fixture.is_void else level
    if fixture.winner is None:
        return f"{level}, so it is a draw." if fixture.decided_by else ""
    winner = names[fixture.winner]
    if fixture.loser is None:
        return f"{winner} has a bye."
    series, rounds = (
        f"{won(fixture.winner)} to {won(fixture.loser)}"
        for won in (fixture.series_won, fixture.rounds_won)
    )
    return {
        "series": f"{winner} won on series, {series}.",
        "rounds": f"The series were level, and {winner} won on rounds, {rounds}.",
        "extra pairs": f"They were level on series and rounds, and {winner} won after {extra}.",
        "seed": f"{level}, so {winner} won as the better seed.",
        "benching": f"{winner} won because {names[fixture.loser]} was benched for its faults.",
    }[str(fixture.decided_by)]

"""Says what a tuning has found."""

from dataclasses import dataclass, replace

from arena.contest.roster.entrants import Entrant, labels
from arena.contest.tournament.catalog import find
from arena.contest.tuning.space import Value, typed
from arena.contest.tuning.stored import StoredTuning
from arena.errors import ArenaError
from arena.ratings.share import Share, lead
from arena.store.home import Home, database_of
from arena.text import counted

FORMAT = "tune"


@dataclass(frozen=True, kw_only=True)
class TuningResult:
    """This is what a tuning has found. Its shares are None until it has confirmed a winner."""

    name: str
    against: list[str]
    ended_by: str
    """It was ended by its `budget` or by `faults`, or is `unfinished`."""
    series: int
    candidates: int
    """The number that the search has tried."""
    ranges: dict[str, str]
    """Each tuned parameter has its range or choices here, as they were written."""
    effects: dict[str, float]
    """Each parameter that clearly mattered has the share between its best and worst value."""
    unread: list[str]
    """The bot never reads these parameters, as far as can be told."""
    best: dict[str, Value] | None = None
    entrant: str | None = None
    """This names the bot with the best values, as any command takes it."""
    rounds: int = 0
    """The number that the winner has played on fresh deals. All the shares are from those alone."""
    share: float | None = None
    share_low: float | None = None
    share_high: float | None = None
    default_share: float | None = None
    gain: float | None = None
    """The winner's share, less that of the defaults."""
    gain_low: float | None = None
    gain_high: float | None = None


def tuning_result(home: Home, name: str) -> TuningResult:
    """Return what a stored tuning has found, or raise `ArenaError` if it is no tuning."""
    with database_of(home).reading() as session:
        row = find(session, name)
        if row.format != FORMAT:
            raise ArenaError(f"{row.name} is not a tuning.")
        stored = StoredTuning(session, row)
        course, space = stored.course, stored.course.space
        unread = [*course.unread, *stored.without_effect()]
    ended_by = "budget" if len(stored.results) == len(course.stages) else "unfinished"
    result = TuningResult(
        name=row.name,
        against=labels([Entrant.of(each) for each in stored.entrants])[: course.opponents],
        ended_by="faults" if stored.has_failed() else ended_by,
        series=stored.series,
        candidates=sum(len(stage.candidates) for stage, _ in stored.scored("generation")),
        ranges={name: space.written[name] for name in space.axes},
        effects={name: it for name, it in _effects(stored).items() if name not in unread},
        unread=unread,
    )
    return _confirmed(result, stored) if result.ended_by == "budget" else result


def strength_in_words(it: TuningResult) -> list[str]:
    """Return two lines on how a confirmed winner did beside the defaults."""
    assert it.gain_low is not None and it.gain_high is not None
    low, high = it.gain_low * 100, it.gain_high * 100
    verdict = f"That is no clear gain: {low:+.1f} to {high:+.1f} points."
    if low > 0:
        verdict = f"That is a gain of {low:.1f} to {high:.1f} points."
    elif high < 0:
        verdict = f"Keep the defaults: they are {-high:.1f} to {-low:.1f} points better."
    return [
        f"On fresh deals the best won {it.share:.1%} of {counted(it.rounds, 'round')}"
        f" (95% interval {it.share_low:.1%} to {it.share_high:.1%}),",
        f"and the defaults {it.default_share:.1%}. {verdict}",
    ]


def _effects(stored: StoredTuning) -> dict[str, float]:
    from arena.contest.tuning.effects import Tried, effects  # it brings NumPy

    tried = [
        Tried(generation, values, Share.of(pairs))
        for generation, (stage, scores) in enumerate(stored.scored("generation"))
        for values, pairs in zip(stage.candidates, scores, strict=True)
    ]
    return effects(stored.course.space, tried) if tried and not stored.has_failed() else {}


def _confirmed(result: TuningResult, stored: StoredTuning) -> TuningResult:
    stages, space = stored.scored("confirmation"), stored.course.space
    best = stages[0][0].candidates[0]
    winner, defaults = ([pair for _, scores in stages for pair in scores[at]] for at in (0, 1))
    share, (gain, reach) = Share.of(winner), lead(winner, defaults)
    low, high = share.interval()
    return replace(
        result,
        best={name: typed(value) for name, value in best.items()},
        entrant=f"{space.bot}:{space.spelt(best)}",
        rounds=share.rounds,
        share=share.value,
        share_low=low,
        share_high=high,
        default_share=Share.of(defaults).value,
        gain=gain,
        gain_low=max(gain - reach, -1.0),
        gain_high=min(gain + reach, 1.0),
    )

"""Makes full positions from a view alone, so that they hold no secret, and plays them out."""

from collections.abc import Callable, Iterator
from random import Random

from arena.durak import Outcome, Position, View
from arena.durak.engine import State, engine_in
from arena.durak.position import engine_of
from arena.kit.local import player_for
from arena.kit.policies import Dice, play_lowest
from arena.kit.search.known import known_part
from arena.kit.search.sampler import Sampler


def sample(view: View, rng: Random | None = None, *, infer: bool = False) -> Position:
    """Return one position of `samples`, which is quicker when many are needed."""
    return next(samples(view, rng, infer=infer))


def samples(view: View, rng: Random | None = None, *, infer: bool = False) -> Iterator[Position]:
    """Return endless positions, with the unseen cards dealt anew by `rng`, or else `view.rng`.

    Every way is equally likely, or with `infer` as likely as it explains how the others have
    played. Raise ValueError if it is not the view of the seat to move.
    """
    if infer:
        sampler = Sampler(view, Dice((rng or view.rng).getrandbits(64)), infer)
        return map(Position, iter(sampler.guess, None))
    return _deals(view, known_part(view), rng or view.rng)


def _deals(view: View, known: State, rng: Random) -> Iterator[Position]:
    engine, unseen = engine_in(known), [card.code for card in view.unseen]
    wanted = [
        size - hand.bit_count() for size, hand in zip(view.hand_sizes, known["hands"], strict=True)
    ]
    while True:
        rng.shuffle(unseen)
        hands, dealt = known["hands"][:], 0
        for seat, count in enumerate(wanted):
            hands[seat] |= sum([1 << card for card in unseen[dealt : dealt + count]])
            dealt += count
        yield Position(engine.with_cards(hands, known["stock"] + unseen[dealt:]))


def play_out(
    position: Position, policy: Callable[[View], str] | str | None = None, rng: Random | None = None
) -> Outcome:
    """Play a copy of the position to its end, and return the outcome.

    Every seat plays by `policy`, which is a function or a sample's name. Its views are seeded by
    `rng`, or else alike in every playout. With no policy the seats play as the sample `lowest`
    does, many times faster: no views are made.
    """
    position = position.copy()
    if policy is None:
        play_lowest(engine_of(position))
    else:
        rng, play = rng or Random(0), player_for(policy).play if isinstance(policy, str) else policy
        while not position.is_over:
            view = position.view(position.seat_to_move)
            view.seed = rng.getrandbits(32)
            position.play(play(view))
    return position.outcome

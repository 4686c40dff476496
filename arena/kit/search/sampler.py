"""Deals the unseen cards and plays the guesses out. sampler.pxd gives the C types."""

from collections.abc import Sequence

from arena.durak import bits
from arena.durak.engine import Engine, engine_in
from arena.durak.masks import codes_in, mask_of
from arena.durak.view import View
from arena.kit import policies
from arena.kit.policies import Dice
from arena.kit.sampling import known_part


class Sampler:
    """A Sampler deals rounds that agree with a view, every one as likely as any other.

    It raises ValueError unless the view is of the seat to move, and its cards add up. A hot module
    makes one engine with `blank`, and has `deal` overwrite it for each guess.
    """

    def __init__(self, view: View, dice: Dice) -> None:
        if dice is None:
            raise TypeError("a sampler needs dice")
        known = known_part(view)
        held = [*map(int.bit_count, known["hands"]), len(known["stock"])]
        sizes = [*view.hand_sizes, view.stock_size]
        wanted = [size - count for size, count in zip(sizes, held, strict=True)]
        unseen = codes_in(mask_of(view.unseen))
        if min(wanted) < 0 or sum(wanted) != len(unseen) or len(held) != view.rules.players + 1:
            raise ValueError(
                f"the view's {len(unseen)} unseen cards do not fill its hands and its stock"
            )
        self.known, self.dice, self.unseen_count = engine_in(known), dice, len(unseen)
        self.unseen = unseen + [0] * (36 - len(unseen))
        self.wanted = wanted + [0] * (6 - len(wanted))

    def blank(self) -> Engine:
        """Return an engine with the view's rules, which logs no events."""
        engine = Engine(self.known.rules)
        engine.events = None
        return engine

    def deal(self, engine: Engine) -> None:
        """Overwrite an engine of `blank` with a new guess."""
        engine.become(self.known)
        left = self.unseen_count
        for seat in range(engine.players):
            for _ in range(self.wanted[seat]):
                left -= 1
                engine.hands[seat] |= bits.only(self._draw(left))
        while left:
            left -= 1
            engine.stock[engine.stock_size] = self._draw(left)
            engine.stock_size += 1

    def _draw(self, last: int) -> int:
        """Return any unseen card up to `last`, and put it there: a step of a shuffle."""
        at = self.dice.below(last + 1)
        card = self.unseen[at]
        self.unseen[at], self.unseen[last] = self.unseen[last], card
        return card

    def guess(self) -> Engine:
        """Return a new guess, for interpreted code."""
        engine = engine_in(self.known.state())
        self.deal(engine)
        return engine

    def shares_won(self, moves: Sequence[int], guesses: int, policy: int) -> list[float]:
        """Return for each move the sum of the shares that it won. All meet the same guesses."""
        if not 0 < len(moves) <= 74 or not {*moves} <= {it.code for it in self.known.legal_moves()}:
            raise ValueError("only legal moves can be played out")
        count, guess, after = len(moves), self.blank(), self.blank()
        codes, won = [*moves] + [0] * (74 - count), [0.0] * 74
        for _ in range(guesses):
            self.deal(guess)
            for at in range(count):
                after.become(guess)
                after.apply(codes[at])
                policies.finish(after, policy, self.dice)
                won[at] += policies.share_won(after, guess.to_move)
        return [won[at] for at in range(count)]

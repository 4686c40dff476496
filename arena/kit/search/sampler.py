"""Deals the unseen cards and plays the guesses out. sampler.pxd gives the C types."""

from collections.abc import Sequence

from arena.durak import bits
from arena.durak.engine import Engine, engine_in
from arena.durak.masks import codes_in, mask_of
from arena.durak.view import View
from arena.kit import policies
from arena.kit.policies import Dice
from arena.kit.search.clues import Clues
from arena.kit.search.known import known_part

_SWAPS_A_CARD = 8


class Sampler:
    """A Sampler deals rounds that agree with a view, every one as likely as any other.

    With `infer` a deal is as likely as the product of its cards' odds, by the clues in the history.

    It raises ValueError unless the view is of the seat to move, and its cards add up. A hot module
    makes one engine with `blank`, and has `deal` overwrite it for each guess.
    """

    def __init__(self, view: View, dice: Dice, infer: bool = False) -> None:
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
        # The unseen cards lie in slots: first those of the stock, then the seats' from the last.
        slots = [seat for seat in reversed(range(len(wanted))) for _ in range(wanted[seat])]
        self.holders, self.odds = slots + [0] * (36 - len(slots)), [1.0] * (6 * 36)
        self.swaps = _SWAPS_A_CARD * len(unseen) if infer else 0
        if infer:
            self._weigh()

    def _weigh(self) -> None:
        clues = Clues()
        clues.follow(self.known)
        for at in range(36 * self.known.players):
            self.odds[at] = clues.odds(at // 36, at % 36, self.known.trump_card)

    def blank(self) -> Engine:
        """Return an engine with the view's rules, which logs no events."""
        engine = Engine(self.known.rules)
        engine.events = None
        return engine

    def deal(self, engine: Engine) -> None:
        """Overwrite an engine of `blank` with a new guess."""
        engine.become(self.known)
        for slot in range(self.unseen_count - 1, -1, -1):
            self._swap(slot, self.dice.below(slot + 1))
        for _ in range(self.swaps):
            self._try_swap(self.dice.below(self.unseen_count), self.dice.below(self.unseen_count))
        for slot in range(self.unseen_count - 1, -1, -1):
            if self.holders[slot] < engine.players:
                engine.hands[self.holders[slot]] |= bits.only(self.unseen[slot])
            else:
                engine.stock[engine.stock_size] = self.unseen[slot]
                engine.stock_size += 1

    def _try_swap(self, one: int, other: int) -> None:
        """Swap two slots' cards, with a chance that is their odds after over those before.

        This is a step of the Metropolis algorithm, and many of them weigh the deals rightly.
        """
        ours, theirs = 36 * self.holders[one], 36 * self.holders[other]
        before = self.odds[ours + self.unseen[one]] * self.odds[theirs + self.unseen[other]]
        after = self.odds[ours + self.unseen[other]] * self.odds[theirs + self.unseen[one]]
        if before * self.dice.below(65536) < after * 65536:
            self._swap(one, other)

    def _swap(self, one: int, other: int) -> None:
        self.unseen[one], self.unseen[other] = self.unseen[other], self.unseen[one]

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

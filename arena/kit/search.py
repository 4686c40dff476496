"""Searches a two-player endgame for the solver, with the rules restated on masks for speed.

Every method answers one question: can the seat to move force a good end? A win is good, and so is
a draw if `tie` is 1. Two such questions tell a win from a draw from a loss.
"""

import math
import time

from arena.durak import DECK, Rules, Suit
from arena.durak.engine import Engine, beaters
from arena.durak.masks import codes_in, mask_of
from arena.durak.rules import STALL_BOUTS

MOST_REMEMBERED = 400_000
"""Positions, at about 100 bytes each."""

_NODES_BETWEEN_CHECKS = 64
SAME_RANK = tuple(0b1111 << (card.code // 4 * 4) for card in DECK)


class OutOfAllowanceError(Exception):
    """OutOfAllowanceError is raised when a search has used up its time or its nodes."""


class _CheapestFirst(dict[int, bytes]):
    """This maps a mask to its cards, trumps last: a good move tried early spares the others."""

    def __init__(self, trump: Suit) -> None:
        self.trumps = mask_of(card for card in DECK if card.suit == trump)

    def __missing__(self, mask: int) -> bytes:
        # Lists would keep the garbage collector busy, and its pauses can cost a bot its turn.
        cards = self[mask] = bytes(codes_in(mask & ~self.trumps) + codes_in(mask & self.trumps))
        return cards


class Search:
    """A Search remembers the positions that it has solved, and counts them against an allowance.

    In its methods `mine` is the hand of the seat to move, and `room` is how many more attack cards
    are allowed.
    """

    def __init__(self, rules: Rules, trump: Suit, seconds: float | None, nodes: int | None) -> None:
        self.rules, self.trump = rules, trump
        self.beaters = [
            beaters(it.code, list(Suit).index(trump), rules.beat_any_suit) for it in DECK
        ]
        self.most = rules.max_attacks or len(DECK)
        self.can_tie = int(rules.draws or rules.transfer)
        # Only transfers can stall a round. Without them, not counting lets more positions merge.
        self.idling = int(rules.transfer)
        self.in_order = _CheapestFirst(trump)
        self.known: dict[int, bool] = {}
        self.nodes = self.next_check = 0
        self.most_nodes = math.inf if nodes is None else nodes
        self.deadline = math.inf if seconds is None else time.perf_counter() + seconds

    def succeeds(self, engine: Engine, seat: int, tie: int) -> bool:
        """Return whether `seat`, whether or not it is to move, can force a good end."""
        state = engine.state()
        if engine.is_over():
            return state["places"][seat] < state["places"][1 - seat] + tie
        if seat != engine.to_move:
            return not self.succeeds(engine, 1 - seat, tie ^ self.can_tie)
        mine, theirs, table = state["hands"][seat], state["hands"][1 - seat], engine.table
        ranks, room = engine.matching, engine.cap - engine.attack_count
        idle = engine.idle_bouts * self.idling
        if seat == engine.defender:
            unbeaten = tuple(state["attacks"][engine.defence_count :])
            return self._defend(mine, theirs, table, ranks, unbeaten, room, tie, idle)
        if engine.taking:
            return self._pile_on(mine, theirs | table, mine & ranks, room, tie, idle)
        return self._attack(mine, theirs, table, ranks, room, tie, idle)

    def _begin_bout(self, mine: int, theirs: int, tie: int, idle: int) -> bool:
        if not (mine and theirs):
            return bool(theirs or (tie and not mine))
        if idle >= STALL_BOUTS:
            return bool(tie)
        return self._attack(mine, theirs, 0, 0, min(theirs.bit_count(), self.most), tie, idle)

    def _attack(
        self, mine: int, theirs: int, table: int, ranks: int, room: int, tie: int, idle: int
    ) -> bool:
        """Lead, or with all on the table beaten, add a card or pass."""
        choices = (mine & ranks if table else mine) if room else 0
        their_tie = tie ^ self.can_tie
        if not choices:
            return not self._begin_bout(theirs, mine, their_tie, 0)
        if not (self.rules.draws or mine & mine - 1):
            return True  # the last card wins as it is laid
        key = (((idle * 2 + tie) << 36 | table) << 36 | theirs) << 36 | mine
        good = self.known.get(key)
        if good is not None:
            return good
        self._count_node()
        for card in self.in_order[choices]:
            bit, matching = 1 << card, ranks | SAME_RANK[card]
            if not self._defend(
                theirs, mine ^ bit, table | bit, matching, (card,), room - 1, their_tie, idle
            ):
                good = True
                break
        else:
            good = bool(table) and not self._begin_bout(theirs, mine, their_tie, 0)
        self.known[key] = good
        return good

    def _defend(
        self,
        mine: int,
        theirs: int,
        table: int,
        ranks: int,
        unbeaten: tuple[int, ...],
        room: int,
        tie: int,
        idle: int,
    ) -> bool:
        """Beat, transfer or take."""
        rules, their_tie, rest = self.rules, tie ^ self.can_tie, unbeaten[1:]
        for card in self.in_order[mine & self.beaters[unbeaten[0]]]:
            bit, matching = 1 << card, ranks | SAME_RANK[card]
            if mine == bit and not rules.draws:
                return True
            if rest:
                if self._defend(mine ^ bit, theirs, table | bit, matching, rest, room, tie, idle):
                    return True
            elif not self._attack(theirs, mine ^ bit, table | bit, matching, room, their_tie, idle):
                return True
        if rules.transfer and table.bit_count() == len(unbeaten):
            their_room = min(theirs.bit_count(), self.most) - len(unbeaten) - 1
            for card in self.in_order[mine & ranks if their_room >= 0 else 0]:
                bit, laid = 1 << card, (*unbeaten, card)
                if (mine == bit and not rules.draws) or not self._defend(
                    theirs, mine ^ bit, table | bit, ranks, laid, their_room, their_tie, idle
                ):
                    return True
        if rules.throw_in_after_take:
            return not self._pile_on(theirs, mine | table, theirs & ranks, room, their_tie, idle)
        return not self._begin_bout(theirs, mine | table, their_tie, idle + self.idling)

    def _pile_on(
        self, mine: int, theirs: int, choices: int, room: int, tie: int, idle: int
    ) -> bool:
        """Add some of `choices` to a take. Their order is no matter, so each set is tried once."""
        if room and choices:
            self._count_node()
            for card in self.in_order[choices]:
                bit = 1 << card
                choices ^= bit
                if self._pile_on(mine ^ bit, theirs | bit, choices, room - 1, tie, idle):
                    return True
        return self._begin_bout(mine, theirs, tie, idle + self.idling)

    def _count_node(self) -> None:
        if self.nodes >= self.next_check:
            if self.nodes >= self.most_nodes or time.perf_counter() >= self.deadline:
                raise OutOfAllowanceError
            self.next_check = int(min(self.nodes + _NODES_BETWEEN_CHECKS, self.most_nodes))
            if len(self.known) + len(self.in_order) > MOST_REMEMBERED:
                self.known.clear()
                self.in_order.clear()
        self.nodes += 1

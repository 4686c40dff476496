"""Applies the rules of play, as one state machine over card codes and masks, for any seats."""

from functools import cache

from arena.durak.cards import PASS_CODE, TAKE_CODE, TRANSFER_CODE
from arena.durak.deal import Deal
from arena.durak.events import DEFENDED, DISCARDED, DREW, PER_SEAT, PICKED_UP, WENT_OUT
from arena.durak.masks import SAME_RANK, beaters, mask_of
from arena.durak.rules import HAND_SIZE, Rules

STALL_BOUTS = 100
"""After this many bouts in a row with no discard and no card drawn, those still in tie."""

_TAKE, _PASS = 1 << TAKE_CODE, 1 << PASS_CODE


class Engine:
    """An Engine holds the full state of a round. Unlike `Round`, it does not check moves."""

    def __init__(self, deal: Deal, rules: Rules) -> None:
        self.rules = rules
        self.trump_card = deal.trump_card
        self.beaters = beaters(deal.trump_card.suit, rules.beat_any_suit)
        self.hands = [mask_of(hand) for hand in deal.hands]
        self.stock = [card.code for card in reversed(deal.stock)]  # drawn from the end
        self.discards = 0
        self.exposed = 1 << deal.trump_card.code  # cards that all can follow into a hand
        self.places = [0] * rules.players  # 0 while a seat is still in
        self.idle_bouts = 0
        self.events: list[int] = []
        self.begin_bout(deal.leader)

    def copy(self) -> "Engine":
        twin = object.__new__(Engine)
        twin.__dict__ = self.__dict__.copy()
        twin.hands, twin.stock, twin.places = self.hands[:], self.stock[:], self.places[:]
        twin.attacks, twin.defences, twin.events = self.attacks[:], self.defences[:], self.events[:]
        return twin

    def begin_bout(self, attacker: int) -> None:
        self.attacks: list[int] = []
        self.defences: list[int] = []
        self.table = 0
        self.matching = 0  # all cards of the ranks on the table
        self.taking = False
        self.face(attacker, self._next_opponent(attacker))
        self.to_move = attacker
        self.legal = self.hands[attacker]  # 0 once the round is over

    def face(self, attacker: int, defender: int) -> None:
        """Set the roles, and with them the cap on attack cards."""
        self.attacker, self.defender = attacker, defender
        self.cap = self.hands[defender].bit_count()
        most = self.rules.max_attacks
        if most is not None and most < self.cap:
            self.cap = most

    def apply(self, move: int) -> None:
        seat = self.to_move
        if move >= TAKE_CODE:
            self.events.append(seat * PER_SEAT + move)
            if move == TAKE_CODE:
                self.taking = True
                self._ask_attackers(None)
            else:
                self._ask_attackers(seat)
            return

        card = move % TRANSFER_CODE
        self.hands[seat] ^= 1 << card
        self.table |= 1 << card
        self.matching |= SAME_RANK[card]
        if seat == self.defender and move == card:
            self.defences.append(card)
            self.events.append(seat * PER_SEAT + DEFENDED + card)
        else:
            self.attacks.append(card)
            self.events.append(seat * PER_SEAT + move)
            if move != card:
                self.face(seat, self._next_opponent(seat))

        if not (self.hands[seat] or self.stock or self.rules.draws) and self._go_out([seat]):
            return
        if self.taking or len(self.defences) == len(self.attacks):
            self._ask_attackers(None)
        else:
            self._ask_defender()

    def _ask_defender(self) -> None:
        self.to_move = self.defender
        hand = self.hands[self.defender]
        self.legal = hand & self.beaters[self.attacks[len(self.defences)]] | _TAKE
        if self.rules.transfer and not self.defences and self._has_room_for_transfer():
            self.legal |= (hand & self.matching) << TRANSFER_CODE

    def _has_room_for_transfer(self) -> bool:
        laid = len(self.attacks)
        target = self.hands[self._next_opponent(self.defender)]
        return laid < target.bit_count() and laid != self.rules.max_attacks

    def _ask_attackers(self, passed: int | None) -> None:
        """Offer the next throw-in, to the seats after the one that `passed`, or end the bout."""
        rules = self.rules
        if len(self.attacks) < self.cap and (rules.throw_in_after_take or not self.taking):
            seats = _attackers(rules.players, rules.teams, self.attacker, self.defender)
            for seat in seats if passed is None else seats[seats.index(passed) + 1 :]:
                if self.hands[seat]:
                    self.to_move = seat
                    self.legal = self.hands[seat] & self.matching | _PASS
                    return
        self._end_bout()

    def _end_bout(self) -> None:
        defender = self.defender
        if self.taking:
            self.hands[defender] |= self.table
            self.exposed |= self.table
            self.idle_bouts += 1
            self.events.append(defender * PER_SEAT + PICKED_UP)
        else:
            self.discards |= self.table
            self.idle_bouts = 0
            self.events.append(defender * PER_SEAT + DISCARDED)
        self.table, self.attacks, self.defences = 0, [], []

        if self.stock:
            self._refill()
        if 0 in self.hands and self._retire_empty_hands():
            return
        if self.idle_bouts >= STALL_BOUTS:
            self._finish()
        elif self.taking or self.places[defender]:
            self.begin_bout(self._next_in(defender))
        else:
            self.begin_bout(defender)

    def _refill(self) -> None:
        stock = self.stock
        for seat in _refill_order(self.rules.players, self.attacker, self.defender):
            hand = self.hands[seat]
            wanted = HAND_SIZE - hand.bit_count()
            if wanted > 0 and stock:
                drawn = stock[-wanted:]
                del stock[-wanted:]
                for card in drawn:
                    hand |= 1 << card
                self.hands[seat] = hand
                self.idle_bouts = 0
                self.events.append(seat * PER_SEAT + DREW + len(drawn))

    def _retire_empty_hands(self) -> bool:
        """Put out the seats that the refill left empty, and return whether the round ends."""
        order = _refill_order(self.rules.players, self.attacker, self.defender)
        empty = [seat for seat in order if not self.hands[seat] and not self.places[seat]]
        if self.rules.draws:
            return self._go_out(empty)
        return any(self._go_out([seat]) for seat in empty)

    def _go_out(self, seats: list[int]) -> bool:
        """Give these seats the next place, and return whether the round ends."""
        place = max(self.places) + 1
        for seat in seats:
            self.places[seat] = place
            self.events.append(seat * PER_SEAT + WENT_OUT)
        sides_in = {self.rules.side_of(seat) for seat, out in enumerate(self.places) if not out}
        if len(sides_in) > 1:
            return False
        self._finish()
        return True

    def _finish(self) -> None:
        last = max(self.places) + 1
        self.places = [place or last for place in self.places]
        self.legal = 0

    def _next_in(self, seat: int) -> int:
        while True:
            seat = (seat + 1) % self.rules.players
            if not self.places[seat]:
                return seat

    def _next_opponent(self, seat: int) -> int:
        other = self._next_in(seat)
        while self.rules.teams and other % 2 == seat % 2:
            other = self._next_in(other)
        return other


@cache
def _refill_order(players: int, attacker: int, defender: int) -> tuple[int, ...]:
    clockwise = ((attacker + step) % players for step in range(players))
    return (*(seat for seat in clockwise if seat != defender), defender)


@cache
def _attackers(players: int, teams: bool, attacker: int, defender: int) -> tuple[int, ...]:
    others = _refill_order(players, attacker, defender)[:-1]
    return tuple(seat for seat in others if not teams or seat % 2 != defender % 2)

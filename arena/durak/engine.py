"""Applies the rules of play, for every rule set and table size. They are written nowhere else.

A card or a move is its code, and a set of cards is a mask. engine.pxd gives the C types.
"""

from collections.abc import Sequence
from typing import Any, TypedDict

from arena.durak import bits
from arena.durak.cards import DECK, MOVES, PASS_CODE, TAKE_CODE, TRANSFER_CODE, Card, Move
from arena.durak.events import DEFENDED, DISCARDED, DREW, PER_SEAT, PICKED_UP, WENT_OUT
from arena.durak.masks import ALL_CARDS, CLUBS, codes_in, mask_of
from arena.durak.rules import HAND_SIZE, MAX_PLAYERS, STALL_BOUTS, Rules

CARDS = len(DECK)
NOBODY = -1


class State(TypedDict):
    """A State has all that an engine holds, as plain values. Pickles since 0.1.0 hold one."""

    rules: Rules
    trump_card: Card
    hands: list[int]
    stock: list[int]
    """Cards are drawn from its end."""
    discards: int
    exposed: int
    """Everyone can follow these cards into a hand."""
    places: list[int]
    """A seat has 0 while it is still in."""
    idle_bouts: int
    events: list[int]
    attacks: list[int]
    defences: list[int]
    taking: bool
    attacker: int
    defender: int
    cap: int
    to_move: int
    legal: int
    """This is the mask of the legal moves, which is 0 once the round is over."""


def beaters(card: int, trump_card: int, any_suit: bool) -> int:
    """Return the mask of the cards that beat this one."""
    trumps = CLUBS << (trump_card & 3)
    higher = ALL_CARDS & (ALL_CARDS << ((card | 3) + 1 & 63))
    if card & 3 == trump_card & 3:
        return higher & trumps
    return trumps | (higher if any_suit else higher & (CLUBS << (card & 3)))


class Engine:
    """An Engine holds the full state of a round. A new one has no cards, and is over.

    The seat `to_move` may lay a card of `playable`, transfer with one of `transferable`, or make
    the move `refusal`, which is to take, to pass, or 0 where it may do neither.
    """

    def __init__(self, rules: Rules) -> None:
        players, teams = rules.players, rules.teams
        if not 2 <= players <= MAX_PLAYERS or (teams and players != 4):  # a pickle is unchecked
            raise ValueError(f"these rules cannot seat {players} players")
        self.rules, self.players, self.teams = rules, players, teams
        self.draws, self.transfer = rules.draws, rules.transfer
        self.throw_in_after_take = rules.throw_in_after_take
        self.beat_any_suit = rules.beat_any_suit
        self.max_attacks = min(rules.max_attacks or CARDS, CARDS)
        self.hands, self.places = [0] * 5, [0] * 5  # C needs these lengths as numbers
        # Each pile is an array of fixed length, with a count of the cards that are in it.
        self.stock, self.attacks, self.defences = [0] * 40, [0] * 40, [0] * 40
        self.stock_size = self.attack_count = self.defence_count = 0
        self.trump_card = self.idle_bouts = self.cap = 0
        self.discards = self.exposed = self.table = self.matching = 0
        self.attacker = self.defender = self.to_move = 0
        self.taking = False
        self.events: list[int] | None = []
        """A playout sets this to None, since nobody reads its events."""
        self.halt()

    # The rules

    def begin(self, leader: int) -> None:
        """Begin a round with the cards that are in the hands and the stock."""
        self.trump_card = self.stock[0]
        self.discards, self.exposed, self.idle_bouts = 0, bits.only(self.trump_card), 0
        for seat in range(self.players):
            self.places[seat] = 0
        self._begin_bout(leader)

    def is_over(self) -> bool:
        return not (self.playable or self.refusal or self.transferable)

    def allows(self, move: int) -> bool:
        """Return whether the seat to move may make this move, which may be any number."""
        if 0 <= move < TRANSFER_CODE:
            return self.playable & bits.only(move) != 0
        if TRANSFER_CODE <= move < TAKE_CODE:
            return self.transferable & bits.only(move - TRANSFER_CODE) != 0
        return move == self.refusal

    def apply(self, move: int) -> None:
        """Make a move that is known to be legal."""
        seat = self.to_move
        if move >= TAKE_CODE:
            self._log(seat, move)
            self.taking = self.taking or move == TAKE_CODE
            self._ask_attackers(NOBODY if move == TAKE_CODE else seat)
            return

        card = move if move < TRANSFER_CODE else move - TRANSFER_CODE
        self.hands[seat] &= ~bits.only(card)
        self._lay(card)
        if seat == self.defender and move == card:
            self.defences[self.defence_count] = card
            self.defence_count += 1
            self._log(seat, DEFENDED + card)
        else:
            self.attacks[self.attack_count] = card
            self.attack_count += 1
            self._log(seat, move)
            if move != card:
                self._face(seat, self._next_opponent(seat))

        if not (self.hands[seat] or self.stock_size or self.draws):
            self._go_out(seat, self._next_place())
            if self._ends_here():
                return
        if self.taking or self.defence_count >= self.attack_count:
            self._ask_attackers(NOBODY)
        else:
            self._ask_defender()

    def halt(self) -> None:
        """End the round where it stands."""
        self.playable = self.transferable = self.refusal = 0

    def _begin_bout(self, attacker: int) -> None:
        self._clear_table()
        self.taking = False
        self._face(attacker, self._next_opponent(attacker))
        self._ask(attacker, self.hands[attacker], 0)

    def _face(self, attacker: int, defender: int) -> None:
        """Set the roles, and with them the cap on attack cards."""
        self.attacker, self.defender = attacker, defender
        self.cap = min(bits.count(self.hands[defender]), self.max_attacks)

    def _lay(self, card: int) -> None:
        self.table |= bits.only(card)
        self.matching |= bits.only(card & ~3) * 0b1111  # all four cards of its rank

    def _clear_table(self) -> None:
        self.table = self.matching = self.attack_count = self.defence_count = 0

    def _ask(self, seat: int, playable: int, refusal: int) -> None:
        self.to_move, self.playable, self.transferable, self.refusal = seat, playable, 0, refusal

    def _ask_defender(self) -> None:
        hand, attack = self.hands[self.defender], self.attacks[self.defence_count]
        beating = beaters(attack, self.trump_card, self.beat_any_suit)
        self._ask(self.defender, hand & beating, TAKE_CODE)
        if self.transfer and not self.defence_count:
            target = self.hands[self._next_opponent(self.defender)]
            if self.attack_count < min(bits.count(target), self.max_attacks):
                self.transferable = hand & self.matching

    def _ask_attackers(self, passed: int) -> None:
        """Offer the next throw-in, to the seats after the one that `passed`, or end the bout."""
        if self.attack_count < self.cap and (self.throw_in_after_take or not self.taking):
            seat = self.attacker if passed == NOBODY else self._after(passed)
            while passed == NOBODY or seat != self.attacker:
                if self.hands[seat] and self._side(seat) != self._side(self.defender):
                    self._ask(seat, self.hands[seat] & self.matching, PASS_CODE)
                    return
                passed, seat = seat, self._after(seat)
        self._end_bout()

    def _end_bout(self) -> None:
        defender = self.defender
        if self.taking:
            self.hands[defender] |= self.table
            self.exposed |= self.table
            self.idle_bouts += 1
            self._log(defender, PICKED_UP)
        else:
            self.discards |= self.table
            self.idle_bouts = 0
            self._log(defender, DISCARDED)
        self._clear_table()

        if self.stock_size:
            for turn in range(self.players):
                self._refill(self._drawer(turn))
        if not self.stock_size and self._retire_empty_hands():
            return
        if self.idle_bouts >= STALL_BOUTS:
            self._finish()
        elif self.taking or self.places[defender]:
            self._begin_bout(self._next_in(defender))
        else:
            self._begin_bout(defender)

    def _refill(self, seat: int) -> None:
        drawn = min(HAND_SIZE - bits.count(self.hands[seat]), self.stock_size)
        if drawn > 0:
            for _ in range(drawn):
                self.stock_size -= 1
                self.hands[seat] |= bits.only(self.stock[self.stock_size])
            self.idle_bouts = 0
            self._log(seat, DREW + drawn)

    def _retire_empty_hands(self) -> bool:
        """Put out the seats that the refill left empty, and return whether the round ends.

        With draws they go out together, and otherwise one by one.
        """
        place = 0
        for turn in range(self.players):
            seat = self._drawer(turn)
            if not (self.hands[seat] or self.places[seat]):
                place = place if place and self.draws else self._next_place()
                self._go_out(seat, place)
                if not self.draws and self._ends_here():
                    return True
        return place != 0 and self._ends_here()

    def _go_out(self, seat: int, place: int) -> None:
        self.places[seat] = place
        self._log(seat, WENT_OUT)

    def _ends_here(self) -> bool:
        """Finish the round and return True, unless two sides are still in."""
        if self._sides_in() > 1:
            return False
        self._finish()
        return True

    def _finish(self) -> None:
        last = self._next_place()
        for seat in range(self.players):
            self.places[seat] = self.places[seat] or last
        self.halt()

    def _log(self, seat: int, what: int) -> None:
        if self.events is not None:
            self.events.append(seat * PER_SEAT + what)

    # The seats

    def _after(self, seat: int) -> int:
        return seat + 1 if seat + 1 < self.players else 0

    def _side(self, seat: int) -> int:
        return seat & 1 if self.teams else seat

    def _next_in(self, seat: int) -> int:
        seat = self._after(seat)
        while self.places[seat]:
            seat = self._after(seat)
        return seat

    def _next_opponent(self, seat: int) -> int:
        other = self._next_in(seat)
        while self._side(other) == self._side(seat):
            other = self._next_in(other)
        return other

    def _drawer(self, turn: int) -> int:
        """Return who draws at this turn: the attacker, the others clockwise, the defender last."""
        if turn == self.players - 1:
            return self.defender
        seat = self.attacker
        for _ in range(turn):
            seat = self._after(seat)
            if seat == self.defender:
                seat = self._after(seat)
        return seat

    def _sides_in(self) -> int:
        sides = 0
        for seat in range(self.players):
            if not self.places[seat]:
                sides |= bits.only(self._side(seat))
        return bits.count(sides)

    def _next_place(self) -> int:
        last = 0
        for seat in range(self.players):
            last = max(last, self.places[seat])
        return last + 1

    # Copies

    def become(self, other: "Engine") -> None:
        """Take the state of another engine with the same rules, but for its events."""
        self.hands[:], self.places[:] = other.hands, other.places
        self.stock[:], self.stock_size = other.stock, other.stock_size
        self.attacks[:], self.attack_count = other.attacks, other.attack_count
        self.defences[:], self.defence_count = other.defences, other.defence_count
        self.trump_card, self.idle_bouts, self.cap = other.trump_card, other.idle_bouts, other.cap
        self.discards, self.exposed, self.taking = other.discards, other.exposed, other.taking
        self.table, self.matching = other.table, other.matching
        self.attacker, self.defender, self.to_move = other.attacker, other.defender, other.to_move
        self.playable, self.transferable = other.playable, other.transferable
        self.refusal = other.refusal

    def copy(self) -> "Engine":
        twin = Engine(self.rules)
        twin.become(self)
        twin.events = None if self.events is None else self.events[:]
        return twin

    # What interpreted code may call. C checks no index, so each of these checks what it is given.

    def deal(self, hands: Sequence[int], stock: Sequence[int], leader: int) -> None:
        """Begin a round with these masks as hands, and a stock that is drawn from its end."""
        if len(stock) == 0:
            raise IndexError("the stock is empty, so there is no face-up trump")
        self._set_cards(hands, stock)
        self.events = []
        self.begin(_index("the leader", leader, self.players))

    def with_cards(self, hands: Sequence[int], stock: Sequence[int]) -> "Engine":
        """Return a copy with these hands and this stock, in which the same moves are legal."""
        twin = self.copy()
        twin._set_cards(hands, stock)
        twin._ask(self.to_move, self.playable, self.refusal)
        twin.transferable = self.transferable
        return twin

    def play(self, move: int) -> bool:
        """Make the move and return True, or change nothing if it is illegal."""
        if not self.allows(move):
            return False
        self.apply(move)
        return True

    def legal_moves(self) -> tuple[Move, ...]:
        """Return the cards to lay, then the transfers, then to take or to pass."""
        moves = [MOVES[card] for card in codes_in(self.playable)]
        if self.transferable:
            moves += [MOVES[TRANSFER_CODE + card] for card in codes_in(self.transferable)]
        if self.refusal:
            moves.append(MOVES[self.refusal])
        return tuple(moves)

    def stock_cards(self) -> tuple[Card, ...]:
        """Return the stock in drawing order."""
        return tuple([DECK[self.stock[at]] for at in range(self.stock_size - 1, -1, -1)])

    def places_by_seat(self) -> list[int]:
        return [self.places[seat] for seat in range(self.players)]

    def state(self) -> State:
        """Return a copy of all that the engine holds."""
        return {
            "rules": self.rules,
            "trump_card": DECK[self.trump_card],
            "hands": [self.hands[seat] for seat in range(self.players)],
            "stock": [self.stock[at] for at in range(self.stock_size)],
            "discards": self.discards,
            "exposed": self.exposed,
            "places": self.places_by_seat(),
            "idle_bouts": self.idle_bouts,
            "events": list(self.events or ()),
            "attacks": [self.attacks[at] for at in range(self.attack_count)],
            "defences": [self.defences[at] for at in range(self.defence_count)],
            "taking": self.taking,
            "attacker": self.attacker,
            "defender": self.defender,
            "cap": self.cap,
            "to_move": self.to_move,
            "legal": mask_of(self.legal_moves()),
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return engine_in, (self.state(),)

    def __setstate__(self, state: State) -> None:
        """Take on a state. Raise ValueError or IndexError if no round could go on from it."""
        Engine.__init__(self, state["rules"])
        self._set_cards(state["hands"], state["stock"])
        self.trump_card = _index("the trump card", state["trump_card"].code, CARDS)
        self.discards, self.exposed = state["discards"] & ALL_CARDS, state["exposed"] & ALL_CARDS
        for seat in range(self.players):
            self.places[seat] = _index("a place", state["places"][seat], MAX_PLAYERS + 2)
        self.idle_bouts = min(max(state["idle_bouts"], 0), STALL_BOUTS)
        self.events, self.taking = list(state["events"]), bool(state["taking"])
        self.attack_count = _index("the number of attacks", len(state["attacks"]), CARDS + 1)
        beaten = len(state["defences"])
        self.defence_count = _index("the number of defences", beaten, self.attack_count + 1)
        for at in range(self.attack_count):
            self.attacks[at] = _index("an attack card", state["attacks"][at], CARDS)
            self._lay(self.attacks[at])
        for at in range(self.defence_count):
            self.defences[at] = _index("a defence card", state["defences"][at], CARDS)
            self._lay(self.defences[at])
        self.attacker = _index("the attacker", state["attacker"], self.players)
        self.defender = _index("the defender", state["defender"], self.players)
        self.to_move = _index("the seat to move", state["to_move"], self.players)
        self.cap = min(max(state["cap"], 0), CARDS)
        legal = state["legal"]
        if legal and (self._sides_in() < 2 or self.places[self.to_move]):
            raise ValueError("a seat is to move, but it is out or has no opponent left")
        self.playable, self.transferable = legal & ALL_CARDS, legal >> TRANSFER_CODE & ALL_CARDS
        self.refusal = TAKE_CODE if legal >> TAKE_CODE & 1 else PASS_CODE * (legal >> PASS_CODE & 1)

    def _set_cards(self, hands: Sequence[int], stock: Sequence[int]) -> None:
        self.halt()
        for seat in range(self.players):
            self.hands[seat] = hands[seat] & ALL_CARDS
        self.stock_size = _index("the size of the stock", len(stock), CARDS + 1)
        for at in range(self.stock_size):
            self.stock[at] = _index("a card of the stock", stock[at], CARDS)


def engine_in(state: State) -> Engine:
    """Return an engine in this state. Raise ValueError or IndexError if the state is impossible."""
    engine = Engine(state["rules"])
    engine.__setstate__(state)
    return engine


def _index(what: str, value: int, size: int) -> int:
    if not 0 <= value < size:
        raise IndexError(f"{what} must be from 0 to {size - 1}, not {value}")
    return value

"""Holds the full state of a round at one moment, checks moves, and gives each seat its view."""

from itertools import zip_longest

from arena.durak.cards import DECK, PASS, TAKE, Card, Move
from arena.durak.engine import Engine
from arena.durak.events import event_of
from arena.durak.masks import cards_in
from arena.durak.outcome import Outcome
from arena.durak.view import Pair, View


class IllegalMove(ValueError):  # noqa: N818 - the players' own word
    """IllegalMove is raised for a move that breaks a rule. Its message says which rule."""


class Position:
    """A Position is a round at one moment, with every card. `Round` and `arena.kit` make them."""

    def __init__(self, engine: Engine) -> None:
        self.rules = engine.rules
        self._engine = engine

    @property
    def is_over(self) -> bool:
        return self._engine.is_over()

    @property
    def seat_to_move(self) -> int:
        return self._engine.to_move

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        """The moves that `seat_to_move` may make, or none once the round is over."""
        return self._engine.legal_moves()

    @property
    def hands(self) -> tuple[tuple[Card, ...], ...]:
        """The cards of each seat, lowest first."""
        return tuple(map(cards_in, self._engine.state()["hands"]))

    @property
    def stock(self) -> tuple[Card, ...]:
        """The cards left to draw, in drawing order."""
        return self._engine.stock_cards()

    @property
    def outcome(self) -> Outcome:
        """How the round ended. Reading it before the round is over raises ValueError."""
        if not self.is_over:
            raise ValueError("the round is not over")
        return Outcome.judge(self._engine.places_by_seat(), self._faulted_seats(), self.rules)

    def play(self, move: str) -> None:
        """Make a move for `seat_to_move`, or raise `IllegalMove` and change nothing."""
        self._engine.play(self._checked(move).code)

    def copy(self) -> "Position":
        """Return a position that can be played on without changing this one."""
        return Position(self._engine.copy())

    def view(self, seat: int) -> View:
        """Return what the player in `seat` may know of this position."""
        state = self._engine.state()
        hands, exposed = state["hands"], state["exposed"]
        attacks = [DECK[code] for code in state["attacks"]]
        defences = [DECK[code] for code in state["defences"]]
        return View(
            rules=self.rules,
            seat=seat,
            hand=cards_in(hands[seat]),
            legal_moves=self.legal_moves if seat == state["to_move"] else (),
            table=tuple(map(Pair._make, zip_longest(attacks, defences))),
            trump_card=state["trump_card"],
            stock_size=len(state["stock"]),
            hand_sizes=tuple([hand.bit_count() for hand in hands]),
            seen=tuple([cards_in(hand & exposed) for hand in hands]),
            discards=cards_in(state["discards"]),
            attacker=state["attacker"],
            defender=state["defender"],
            taking=state["taking"],
            attack_cap=state["cap"],
            history=tuple(map(event_of, state["events"])),
            score=(0,) * self.rules.players,
        )

    def _faulted_seats(self) -> list[int]:
        return []

    def _checked(self, move: str) -> Move:
        if type(move) is not Move:
            try:
                move = Move(move)
            except ValueError as error:
                raise IllegalMove(str(error)) from None
        if not self._engine.allows(move.code):
            raise IllegalMove(refusal_of(self, move))
        return move

    def _why_illegal(self, move: Move) -> str:
        if self.is_over:
            return "the round is over"
        view = self.view(self.seat_to_move)
        if move is TAKE:
            return "only the defender may take"
        if move is PASS:
            return "the defender must beat or take" if view.table else "the attacker must lead"
        if move.card not in view.hand:
            return f"{move.card} is not in the hand"
        if move.is_transfer:
            return _why_no_transfer(view, move)
        if view.is_defending:
            return f"it does not beat {view.to_beat}"
        return "no card of its rank is on the table"


def engine_of(position: Position) -> Engine:
    """Return a position's hidden state, for the parts of the arena that need its speed."""
    return position._engine


def refusal_of(position: Position, move: Move) -> str:
    """Return the words that refuse an illegal move, with the rule that it breaks."""
    return f"{move} is illegal: {position._why_illegal(move)}"


def _why_no_transfer(view: View, move: Move) -> str:
    if not view.rules.transfer:
        return "these rules have no transfers"
    if not view.is_defending:
        return "only the defender may transfer"
    if view.table[0].defence:
        return "a card has already been beaten"
    if move.card and move.card.rank != view.table[0].attack.rank:
        return "it is not of the attack's rank"
    return "the next player cannot be attacked with that many cards"

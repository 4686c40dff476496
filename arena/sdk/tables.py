"""Keeps a bot's tables, and takes each turn from its bytes to its answer. This is a hot module."""

from collections.abc import Callable
from typing import Any

from arena.durak import Move, Rules, View
from arena.sdk.message import Message
from arena.sdk.replies import ANSWERS, answer, failure
from arena.sdk.turn_view import History, TurnView
from arena.sdk.values import CARDS, MOVES_BY_MESSAGE, move_from

TABLE_ID, LEGAL_MOVES, TRUMP_CARD = 1, 5, 8
_new = object.__new__


class Table:
    """A Table is one series, as its bot knows it."""

    def __init__(self) -> None:
        self.bot: Any = None
        """The object that plays here, once it has been needed."""
        self.begin_round()

    def begin_round(self) -> None:
        self._turns: list[bytes] = []
        self.history = History(self._turns)

    def view_of(self, turn: Message, rules: Rules, deadline: float) -> View:
        """Add a turn to the round, and return its view."""
        if turn is None:  # compiled code would read through it
            raise TypeError("a turn is a Message")
        self._turns.append(turn.data)
        moves: list[Any] = turn.parts(LEGAL_MOVES)
        for place, data in enumerate(moves):
            move = MOVES_BY_MESSAGE.get(data)
            moves[place] = move_from(data) if move is None else move
        view = _new(TurnView)
        view._turn = turn
        view._history = self.history
        view._turns = len(self._turns)
        view.rules = rules
        view.deadline = deadline
        view._trump_card = trump_card = CARDS[turn.number(TRUMP_CARD)]
        view.trump = trump_card.suit
        view.legal_moves = tuple(moves)
        return view


def table_of(message: Message, tables: dict[int, Table]) -> Table:
    """Return the table of a turn or a result, and add it to `tables` if it is new."""
    if message is None:
        raise TypeError("a turn or a result is a Message")
    number = message.number(TABLE_ID)
    table = tables.get(number)
    if table is None:
        table = tables[number] = Table()
    return table


def answer_in_turn(
    turns: list[bytes],
    tables: dict[int, Table],
    make_bot: Callable[[], Any],
    rules: Rules,
    deadline: float,
    clock: Callable[[], float],
    stop: float,
) -> list[bytes]:
    """Return the answers to the first turns. None is begun once the clock is past `stop`."""
    answers = []
    for data in turns:
        turn = Message(data)
        table = table_of(turn, tables)
        view = table.view_of(turn, rules, deadline)
        try:
            if table.bot is None:
                table.bot = make_bot()
            choice = table.bot.play(view)
            is_plain = type(choice) is Move and not view._note
            answers.append(ANSWERS[choice] if is_plain else answer(choice, view._note))
        except Exception as error:
            answers.append(failure(error))
        if clock() > stop:
            break
    return answers

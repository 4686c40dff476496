"""Reads a round record from JSON by replaying it, so that only a true round gets through."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, TypeVar

from arena.durak.cards import DECK, Card, Move
from arena.durak.deal import Deal
from arena.durak.outcome import Fault, Outcome, Reason
from arena.durak.round import Record, Round
from arena.durak.rules import HAND_SIZE, MAX_PLAYERS, OPTIONS, Rules

T = TypeVar("T")

_KINDS = {dict: "an object", list: "a list", int: "a whole number"}


def verify(data: object) -> Record:
    """Replay parsed JSON and return its record. ValueError names the first wrong field or move."""
    record = _expect(data, dict, "a round record")
    hands = _field(record, "hands", list)
    if not 2 <= len(hands) <= MAX_PLAYERS:
        raise ValueError(f"hands must list 2 to {MAX_PLAYERS} hands, not {len(hands)}")
    rules = _rules(record, players=len(hands))
    round_ = Round(_deal(record, hands), rules)
    moves = _field(record, "moves", list)
    legal = None if record.get("legal") is None else _field(record, "legal", list)
    if legal is not None and len(legal) != len(moves):
        raise ValueError(f"legal has {len(legal)} entries for {len(moves)} moves")

    faults = _faults(record, rules, len(moves))
    for number, entry in enumerate(moves):
        try:
            listed = None if legal is None else _expect(legal[number], list, "an entry of legal")
            _play(round_, entry, listed)
        except ValueError as error:
            raise ValueError(f"move {number + 1}: {error}") from None
    if faults and rules.players == 2 and round_.is_over:
        raise ValueError(f"move {len(moves)}: the round is over, so no fault can follow")
    for fault in faults:
        round_.forfeit(fault.seat, fault.reason)
    if not round_.is_over:
        raise ValueError(f"move {len(moves) + 1}: the moves stop before the round is over")
    _check_outcome(record, round_.outcome, len(moves))
    return Record(rules, round_.deal, tuple(round_.moves), round_.outcome, faults)


def _expect(value: object, kind: type[T], what: str) -> T:
    if not isinstance(value, kind) or isinstance(value, bool):
        raise ValueError(f"{what} must be {_KINDS[kind]}, not {value!r:.40}")
    return value


def _field(record: Mapping[str, Any], key: str, kind: type[T]) -> T:
    if key not in record:
        raise ValueError(f"{key} is missing")
    return _expect(record[key], kind, key)


def _seat(value: object, players: int, what: str) -> int:
    seat = _expect(value, int, what)
    if not 0 <= seat < players:
        raise ValueError(f"{what} must be a seat from 0 to {players - 1}, not {seat}")
    return seat


def _rules(record: Mapping[str, Any], players: int) -> Rules:
    options = _field(record, "rules", dict)
    for key in options:
        if key not in OPTIONS:
            raise ValueError(f"rules has the unknown option {key!r:.40}")
    teams = False if record.get("teams") is None else record["teams"]
    return Rules(**{"players": players, "teams": teams, **options})


def _cards(listed: list[Any], field: str) -> tuple[Card, ...]:
    try:
        return tuple(map(Card, listed))
    except ValueError as error:
        raise ValueError(f"{field}: {error}") from None


def _deal(record: Mapping[str, Any], hands: list[Any]) -> Deal:
    dealt = tuple(_cards(_expect(hand, list, "a hand"), "hands") for hand in hands)
    stock = _cards(_field(record, "stock", list), "stock")
    counts = Counter(card for cards in (*dealt, stock) for card in cards)
    for card in sorted(DECK, key=counts.__getitem__, reverse=True):
        if counts[card] != 1:
            raise ValueError(f"the deal has {card} {counts[card]} times, not once")
    if any(len(hand) != HAND_SIZE for hand in dealt):
        raise ValueError(f"each hand must have {HAND_SIZE} cards")
    return Deal(dealt, stock, _seat(_field(record, "leader", int), len(dealt), "leader"))


def _faults(record: Mapping[str, Any], rules: Rules, moves: int) -> tuple[Fault, ...]:
    first = () if record.get("fault") is None else (_fault(record["fault"], rules, moves),)
    if record.get("faults") is None:
        return first
    faults = tuple(_fault(entry, rules, moves) for entry in _field(record, "faults", list))
    if rules.players == 2 and len(faults) > 1:
        raise ValueError(f"faults lists {len(faults)}, but one ends a round of two players")
    # `fault` has no move number, so only seat and reason can be compared.
    if "fault" in record and [fault[:2] for fault in first] != [fault[:2] for fault in faults[:1]]:
        raise ValueError("fault must be the first of faults")
    return faults


def _fault(entry: object, rules: Rules, moves: int) -> Fault:
    fault = _expect(entry, dict, "a fault")
    if fault.get("reason") not in list(Reason):
        raise ValueError(f"a fault's reason must be one of {', '.join(Reason)}")
    seat = _seat(fault.get("seat"), rules.players, "a fault's seat")
    move = _expect(fault.get("move", moves), int, "a fault's move")
    if rules.players == 2 and move != moves:
        raise ValueError(f"a fault's move must be {moves}, where the moves stop, not {move}")
    if not 0 <= move <= moves:
        raise ValueError(f"a fault's move must be from 0 to {moves}, not {move}")
    return Fault(seat, Reason(fault["reason"]), move)


def _play(round_: Round, entry: object, legal: list[Any] | None) -> None:
    if not isinstance(entry, list) or len(entry) != 2:
        raise ValueError(f"a move must be [seat, move], not {entry!r:.40}")
    if round_.is_over:
        raise ValueError("the round is already over")
    if _expect(entry[0], int, "the seat") != round_.seat_to_move:
        raise ValueError(f"it is seat {round_.seat_to_move}'s turn, not seat {entry[0]}'s")
    if legal is not None:
        listed = tuple(sorted(map(Move, legal)))
        if listed != round_.legal_moves:
            raise ValueError(f"the legal moves are {list(round_.legal_moves)}, not {list(listed)}")
    round_.play(entry[1])


def _check_outcome(record: Mapping[str, Any], outcome: Outcome, moves: int) -> None:
    if "loser" not in record:
        raise ValueError("loser is missing")
    loser = record["loser"]
    if loser != outcome.loser or isinstance(loser, bool | float):
        raise ValueError(f"after move {moves}: {outcome}, but loser is {loser!r:.40}")
    if "places" in record:
        places = [_expect(place, int, "a place") for place in _field(record, "places", list)]
        if Outcome.ranked(places) != outcome:
            raise ValueError(f"after move {moves}: the places are {list(outcome.places)}")

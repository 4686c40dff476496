"""Spells the protocol's messages as the lines of docs/authors/lines.md, and reads the answers."""

from functools import cache, lru_cache

from arena.durak import Move, Reason
from arena.durak.cards import MOVES
from arena.referee.blame import BotFaultError
from arena.v1 import bot_pb2 as pb
from arena.wire import CARDS, MOVES_BY_FIELDS, PROTOCOL_VERSION, move_message

GREETING = f"arena {PROTOCOL_VERSION}\n"
IDLE = "idle\n"
"""This ends a request with no turn. Reading it shows that the bot is still there."""

_CARD = {number: f" {card}" for number, card in CARDS.items()}.__getitem__
_WORDS = {fields: move.replace(" ", ":") for fields, move in MOVES_BY_FIELDS.items()}
_ANSWERS = {move.replace(" ", ":").encode(): pb.Answer(move=move_message(move)) for move in MOVES}


def rules_line(rules: pb.Rules) -> str:
    options = (f" {it.name}={getattr(rules, it.name):d}" for it in rules.DESCRIPTOR.fields)
    return f"rules{''.join(options)}\n"


def bank_line(request: pb.Request) -> str:
    return f"bank {request.time_bank_ms} {request.time_increment_ms}\n"


def turn_lines(turn: pb.Turn, time_ms: int) -> str:
    """Return a turn's lines, which follow the rules."""
    attacks, defences = [*map(_CARD, turn.attacks[:])], [*map(_CARD, turn.defences[:])]
    table = [*map(str.__add__, attacks, defences), *attacks[len(defences) :]]
    seen = [_seen(seat, card) for seat, held in enumerate(turn.seen[:]) for card in held.cards[:]]
    moves = [_WORDS[move.action, move.card] for move in turn.legal_moves[:]]
    return (
        f"{_opening(turn)}"
        f"time {time_ms}\n"
        f"seed {turn.seed}\n"
        f"hand{''.join(map(_CARD, turn.hand[:]))}\n"
        f"trump{_CARD(turn.trump_card)}\n"
        f"stock {turn.stock_size}\n"
        f"sizes{_numbers(*turn.hand_sizes[:])}\n"
        f"seen{''.join(seen)}\n"
        f"discards{''.join(map(_CARD, turn.discards[:]))}\n"
        f"attacker {turn.attacker}\n"
        f"defender {turn.defender}\n"
        f"taking {turn.taking:d}\n"
        f"cap {turn.attack_cap}\n"
        f"attacks{''.join(attacks)}\n"
        f"defences{''.join(defences)}\n"
        f"table{''.join(table)}\n"
        f"moves {' '.join(moves)}\n"
    )


def result_lines(result: pb.RoundResult) -> str:
    return (
        f"{_opening(result)}"
        f"places{_numbers(*result.places)}\n"
        f"faulted{_numbers(*result.faulted_seats)}\n"
        f"end {'series' if result.series_over else 'round'}\n"
    )


def answer_in(line: bytes) -> pb.Answer:
    """Return the answer that a bot's line gives, or raise its fault if the line is no move."""
    if (answer := _ANSWERS.get(line)) is not None:
        return answer
    text = line.decode("utf-8-sig", errors="replace").strip()
    try:
        return pb.Answer(move=move_message(Move(text.replace(":", " "))))
    except ValueError:
        printed = f"{text!r:.80}" if text else "an empty line"
        raise BotFaultError(
            Reason.PROTOCOL,
            f"it printed {printed}, which is not a move. Answer each moves line with one of its"
            " words, and print all else to standard error",
        ) from None


def _opening(message: pb.Turn | pb.RoundResult) -> str:
    events = [_event(it.seat, it.kind, it.card, it.drawn) for it in message.events[:]]
    return (
        f"series {message.table_id}\n"
        f"round {message.round_number}\n"
        f"seat {message.seat}\n"
        f"score{_numbers(*message.score[:])}\n"
        f"events{''.join(events)}\n"
    )


@lru_cache(maxsize=1024)
def _numbers(*numbers: int) -> str:
    return "".join(f" {number}" for number in numbers)


@cache
def _seen(seat: int, card: int) -> str:
    return f" {seat}:{CARDS[card]}"


@cache
def _event(seat: int, kind: pb.EventKind.ValueType, card: int, drawn: int) -> str:
    name = pb.EventKind.Name(kind).removeprefix("EVENT_KIND_").lower()
    return f" {seat}:{name}:{CARDS.get(card, drawn)}" if card or drawn else f" {seat}:{name}"

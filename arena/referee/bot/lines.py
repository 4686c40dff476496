"""Spells the protocol's messages as the lines of docs/authors/lines.md, and reads the answers.

Reading a list item by item from a message would take a quarter of a move. So `parse` leaves each
list of numbers, and each message in a list, as its bytes, and the words for those are cached.
"""

from functools import cache, lru_cache
from typing import Any, TypeAlias

from google.protobuf import message_factory
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool

from arena.durak import Move, Reason
from arena.durak.cards import MOVES
from arena.referee.blame import BotFaultError
from arena.v1 import bot_pb2 as pb
from arena.wire import CARDS, PROTOCOL_VERSION, move_message

GREETING = f"arena {PROTOCOL_VERSION}\n"
IDLE = "idle\n"
"""This ends a request with no turn. Reading it shows that the bot is still there."""

Parsed: TypeAlias = Any
"""This is a request that `parse` returned, or one of its turns or results."""

# A card's number is its first byte. From 128 it has a second byte, which is always 1.
_CARD = ({number: f" {card}" for number, card in CARDS.items()} | {1: ""}).__getitem__
_WORDS = {move: move.replace(" ", ":") for move in MOVES}
_MOVE = {move_message(move).SerializeToString(): word for move, word in _WORDS.items()}.__getitem__
_ANSWERS = {word.encode(): pb.Answer(move=move_message(move)) for move, word in _WORDS.items()}


def parse(request: bytes) -> Parsed:
    return _request_with_lists_as_bytes().FromString(request)


def rules_line(rules: pb.Rules) -> str:
    options = (f" {it.name}={getattr(rules, it.name):d}" for it in rules.DESCRIPTOR.fields)
    return f"rules{''.join(options)}\n"


def bank_line(request: pb.Request) -> str:
    return f"bank {request.time_bank_ms} {request.time_increment_ms}\n"


def turn_lines(turn: Parsed, time_ms: int) -> str:
    """Return a turn's lines, which follow the rules."""
    return (
        f"{_whereabouts(turn.table_id, turn.round_number, turn.seat, turn.score)}"
        f"events{''.join(map(_event, turn.events[:]))}\n"
        f"time {time_ms}\n"
        f"seed {turn.seed}\n"
        f"hand{''.join(map(_CARD, turn.hand))}\n"
        f"trump{_CARD(turn.trump_card)}\n"
        f"stock {turn.stock_size}\n"
        f"sizes{_numbers(turn.hand_sizes)}\n"
        f"seen{_seen(*turn.seen[:])}\n"
        f"discards{_discards(turn.discards)}\n"
        f"{_bout(turn.attacker, turn.defender, turn.taking, turn.attack_cap)}"
        f"{_table(turn.attacks, turn.defences)}"
        f"moves {' '.join(map(_MOVE, turn.legal_moves[:]))}\n"
    )


def result_lines(result: Parsed) -> str:
    return (
        f"{_whereabouts(result.table_id, result.round_number, result.seat, result.score)}"
        f"events{''.join(map(_event, result.events[:]))}\n"
        f"places{_numbers(result.places)}\n"
        f"faulted{_numbers(result.faulted_seats)}\n"
        f"end {'series' if result.series_over else 'round'}\n"
    )


def answer_in(line: bytes, turn: str, was_unasked: bool = False) -> pb.Answer:
    """Return the answer that a bot's line gives to a turn's lines, or raise the bot's fault.

    Even an illegal move is raised, so that the process is replaced. It may be a spare answer to the
    turn before, and then each later answer would be taken for the wrong turn.
    """
    moves = turn[turn.rindex("\nmoves ") + 7 :].split()
    if line in _ANSWERS and line.decode() in moves:
        return _ANSWERS[line]
    text = line.decode("utf-8-sig", errors="replace").strip()
    spelt, _, note = text.partition("#")
    try:
        word = _WORDS[Move(spelt.replace(":", " "))]
    except ValueError:
        printed = f"{text!r:.80}" if text else "an empty line"
        raise BotFaultError(
            Reason.PROTOCOL,
            f"it printed {printed}, which is not a move. Answer each moves line with one of its"
            " words, and print all else to standard error",
        ) from None
    if word in moves:
        return pb.Answer(move=_ANSWERS[word.encode()].move, note=note.strip())
    slip = "before it was asked" if was_unasked else f"when its moves were {' '.join(moves)}"
    raise BotFaultError(
        Reason.ILLEGAL_MOVE,
        f"it printed {word} {slip}. Answer each moves line once, with one of its words",
    )


@cache
def _request_with_lists_as_bytes() -> Any:
    file = FileDescriptorProto.FromString(pb.DESCRIPTOR.serialized_pb)
    for message in file.message_type:
        for field in message.field if message.name in ("Turn", "RoundResult") else ():
            if field.label == FieldDescriptorProto.LABEL_REPEATED:
                if field.type != FieldDescriptorProto.TYPE_MESSAGE:  # numbers are packed as one
                    field.label = FieldDescriptorProto.LABEL_OPTIONAL
                field.type = FieldDescriptorProto.TYPE_BYTES
                field.ClearField("type_name")
    return message_factory.GetMessages([file], DescriptorPool())[pb.Request.DESCRIPTOR.full_name]


@lru_cache(maxsize=1024)
def _whereabouts(series: int, round_number: int, seat: int, score: bytes) -> str:
    return f"series {series}\nround {round_number}\nseat {seat}\nscore{_numbers(score)}\n"


@cache
def _bout(attacker: int, defender: int, taking: bool, cap: int) -> str:
    return f"attacker {attacker}\ndefender {defender}\ntaking {taking:d}\ncap {cap}\n"


@lru_cache(maxsize=4096)
def _table(attack_bytes: bytes, defence_bytes: bytes) -> str:
    attacks = [*filter(None, map(_CARD, attack_bytes))]
    defences = [*filter(None, map(_CARD, defence_bytes))]
    table = [*map(str.__add__, attacks, defences), *attacks[len(defences) :]]
    return f"attacks{''.join(attacks)}\ndefences{''.join(defences)}\ntable{''.join(table)}\n"


@lru_cache(maxsize=1024)
def _discards(cards: bytes) -> str:
    return "".join(map(_CARD, cards))


@lru_cache(maxsize=1024)
def _seen(*seats: bytes) -> str:
    return "".join(map(_seen_with, range(len(seats)), seats))


@lru_cache(maxsize=4096)
def _seen_with(seat: int, held: bytes) -> str:
    return "".join(map(_CARD, pb.Cards.FromString(held).cards[:])).replace(" ", f" {seat}:")


@lru_cache(maxsize=1024)
def _numbers(packed: bytes) -> str:
    words, number, shift = "", 0, 0
    for byte in packed:  # each has seven bits of a number, and the eighth says that more follow
        number, shift = number | (byte & 127) << shift, shift + 7
        if byte < 128:
            words, number, shift = f"{words} {number}", 0, 0
    return words


@cache
def _event(message: bytes) -> str:
    event = pb.Event.FromString(message)
    name = pb.EventKind.Name(event.kind).removeprefix("EVENT_KIND_").lower()
    part = CARDS.get(event.card, event.drawn)
    return f" {event.seat}:{name}:{part}" if part else f" {event.seat}:{name}"

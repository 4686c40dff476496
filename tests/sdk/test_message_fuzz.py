"""The SDK reads and writes the same messages as the protobuf library, and survives damaged ones."""

from contextlib import suppress
from dataclasses import fields
from itertools import zip_longest
from random import Random
from types import SimpleNamespace

import pytest
from google.protobuf.message import DecodeError

from arena import wire
from arena.durak import Event, EventKind, Outcome, Rules, View
from arena.durak.cards import MOVES
from arena.durak.rules import RULE_SETS
from arena.sdk import answering, replies, values
from arena.sdk.loading import LoadedBot
from arena.sdk.message import Message, written
from arena.sdk.tables import Table, answer_in_turn, table_of
from arena.v1 import bot_pb2 as pb

NUMBERS = [0, 1, 4, 127, 128, 300, 2**14, 2**31, 2**32 - 1]
UNKNOWN = [
    written(20, 2**64 - 1),
    written(2**29 - 1, b"\xff" * 200),
    b"\xa9\x01" + bytes(range(8)),
    b"\xad\x01" + bytes(range(4)),
    b"\x09" + bytes(range(8)),  # a known number with another wire type is unknown too
]


def random_message(kind, chance):
    """Return a message that has its fields in any order, some twice, among unknown ones."""
    pieces = chance.sample(UNKNOWN, chance.randrange(3))
    for field in kind.fields:
        times = chance.randrange(4) if field.is_repeated else chance.randint(1, 2)
        pieces += [random_field(field, chance) for _ in range(times)]
    return b"".join(chance.sample(pieces, len(pieces)))


def random_field(field, chance):
    if field.message_type is pb.Move.DESCRIPTOR:
        move = wire.move_message(chance.choice(MOVES)).SerializeToString()
        return written(field.number, chance.choice([b"", *UNKNOWN]) + move)
    if field.message_type is pb.Rules.DESCRIPTOR:
        rules = wire.rules_message(chance.choice([*RULE_SETS.values(), Rules(beat_any_suit=True)]))
        return written(field.number, rules.SerializeToString())
    if field.message_type:
        return written(field.number, random_message(field.message_type, chance))
    choices = list(field.enum_type.values_by_number)[1:] if field.enum_type else NUMBERS
    if field.type == field.TYPE_FIXED32:
        return pb.Turn(seed=chance.choice(choices)).SerializeToString()
    if field.is_repeated and chance.random() < 0.7:
        packed = pb.RoundResult(places=chance.choices(choices, k=chance.randrange(9)))
        return written(field.number, packed.SerializeToString()[2:])
    return written(field.number, chance.choice(choices))


def cards(numbers):
    return tuple(wire.CARDS[number] for number in numbers)


def event_from(message):
    kind = EventKind[pb.EventKind.Name(message.kind).removeprefix("EVENT_KIND_")]
    return Event(kind, message.seat, wire.CARDS.get(message.card), message.drawn)


def expected_view(turn, rules, history):
    plain = "seat stock_size attacker defender taking attack_cap round_number seed"
    return View(
        **{name: getattr(turn, name) for name in plain.split()},
        rules=rules,
        hand=cards(turn.hand),
        legal_moves=tuple(wire.MOVES_BY_FIELDS[it.action, it.card] for it in turn.legal_moves),
        table=tuple(zip_longest(cards(turn.attacks), cards(turn.defences))),
        trump_card=wire.CARDS[turn.trump_card],
        hand_sizes=tuple(turn.hand_sizes),
        seen=tuple(cards(seen.cards) for seen in turn.seen),
        discards=cards(turn.discards),
        history=history,
        score=tuple(turn.score),
    )


def read_by_the_library(data):
    request, told, histories = pb.Request.FromString(data), [], {}
    for it in request.results:
        history, faulted = tuple(map(event_from, it.events)), tuple(it.faulted_seats)
        outcome, score = Outcome(tuple(it.places)), tuple(it.score)
        told.append((it.seat, it.round_number, outcome, faulted, history, score, it.series_over))
    has_bank = request.time_bank_ms or request.time_increment_ms
    for turn in request.turns[: 1 if has_bank else None]:  # a bank is of one table
        history = histories.get(turn.table_id, ()) + tuple(map(event_from, turn.events))
        histories[turn.table_id] = history
        told.append(contents(expected_view(turn, wire.rules_from(request.rules), history)))
    return told


def contents(view):
    return {field.name: getattr(view, field.name) for field in fields(View) if field.compare}


def read_by_the_sdk(data):
    results, views = [], []
    bot = SimpleNamespace(play=lambda view: views.append(view) or "take", round_over=results.append)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(answering, "perf_counter", lambda: 0.0)
        reply = pb.BotMessage.FromString(answering.Answerer(LoadedBot(lambda: bot, 8)).reply(data))
    assert len(reply.reply.answers) == len(views)
    return results + [contents(view) for view in views]


def damaged(data, chance):
    at = chance.randrange(len(data))
    noise = chance.choice([b"", chance.randbytes(1), chance.randbytes(4), b"\xff" * 11])
    return data[:at] + noise + chance.choice([b"", data[at:], data[at + 1 :], data[at + 1 :]])


def test_a_bot_is_told_what_the_library_reads_in_a_request():
    chance = Random(1)
    for _ in range(150):
        data = random_message(pb.Request.DESCRIPTOR, chance)
        assert read_by_the_sdk(data) == read_by_the_library(data)


def test_a_damaged_request_is_refused_or_read_as_the_library_reads_it():
    chance, compared = Random(2), 0
    for _ in range(40):
        whole = random_message(pb.Request.DESCRIPTOR, chance)
        for data in [damaged(whole, chance) for _ in range(15)]:
            with suppress(ValueError, KeyError, DecodeError):  # a KeyError is a card of no deck
                told = read_by_the_sdk(data)
                assert told == read_by_the_library(data)
                compared += 1
    assert compared > 20


def test_any_bytes_and_any_field_give_a_value_or_an_error():
    chance, refused = Random(3), 0
    for _ in range(3000):
        data = bytes(
            chance.choices(b"\x00\x01\x02\x08\x0a\x0d\x12\x80\xff", k=chance.randrange(14))
        )
        read = chance.choice(["number", "flag", "fixed32", "parts", "numbers"])
        try:
            getattr(Message(data), read)(chance.choice([-1, 0, 1, 1, 1, 2, 19, 20, 2**40]))
        except (ValueError, IndexError, OverflowError):
            refused += 1
    assert 0 < refused < 3000


@pytest.mark.parametrize("length", [3, 2**31, 2**32, 2**63, 2**64 - 1])
def test_a_length_beyond_the_message_is_refused(length):
    with pytest.raises(ValueError, match="ends within a field"):
        Message(b"\x0a" + written(1, length)[1:] + b"ab")


@pytest.mark.parametrize(
    "call",
    [
        lambda: Message(None),
        lambda: table_of(None, {}),
        lambda: Table().view_of(None, Rules(), 0.0),
        lambda: answer_in_turn([None], {}, object, Rules(), 0.0, float, 0.0),
    ],
)
def test_none_is_no_message(call):
    with pytest.raises(TypeError):
        call()


def test_an_event_of_a_newer_kind_is_left_out_of_the_history():
    events = [pb.Event(kind=99), pb.Event(kind=pb.EVENT_KIND_TAKE, seat=1)]
    turn = Message(pb.Turn(trump_card=61, events=events).SerializeToString())
    assert Table().view_of(turn, Rules(), 0.0).history == (Event(EventKind.TAKE, 1),)


@pytest.mark.parametrize("rules", [Rules(players=4, teams=True), Rules(draws=True, max_attacks=3)])
def test_rules_are_read_whole(rules):
    assert values.rules_from(wire.rules_message(rules).SerializeToString()) == rules


@pytest.mark.parametrize("number", NUMBERS)
def test_the_library_reads_what_a_bot_sends(number):
    hello = pb.Hello(protocol_version=1, max_tables=number, token="ключ" * 40)
    assert pb.BotMessage.FromString(replies.hello(number, hello.token)).hello == hello
    note = "ключ" * (number % 50)
    sent = replies.reply(number, [replies.answer(move, note) for move in MOVES])
    answers = [pb.Answer(move=wire.move_message(move), note=note) for move in MOVES]
    assert pb.BotMessage.FromString(sent).reply == pb.Reply(request_id=number, answers=answers)

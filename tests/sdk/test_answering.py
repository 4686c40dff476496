"""How the SDK answers a request for a bot."""

import pickle
import time
from dataclasses import replace
from random import Random
from types import SimpleNamespace

import pytest

from arena.durak import Card, Move, View
from arena.referee.tables.table import Table
from arena.sdk import answering
from arena.sdk.answering import Answerer
from arena.sdk.loading import LoadedBot
from arena.sdk.replies import MAX_ERROR_CHARACTERS
from arena.v1 import bot_pb2 as pb
from arena.wire import move_message, rules_message
from tests.referee.jobs import job_of


@pytest.fixture(autouse=True)
def _unhurried(monkeypatch):
    monkeypatch.setattr(answering, "WORK_SECONDS", 60)


def request(*tables, results=()):
    job = job_of([None, None])
    made = pb.Request(
        id=9, time_limit_ms=3_600_000, rules=rules_message(job.setup.rules), results=results
    )
    turns = [Table(number, job.setup, job.meetings[0], 0).turn() for number in tables]
    return b"".join([made.SerializeToString(), *turns])


def reply_of(bot, asked):
    return pb.BotMessage.FromString(Answerer(bot).reply(asked)).reply


def answers_of(play, *tables):
    bot = LoadedBot(lambda: SimpleNamespace(play=play), 8)
    reply = reply_of(bot, request(*tables))
    assert reply.request_id == 9
    return list(reply.answers)


def a_view():
    views = []
    answers_of(views.append, 1)
    return views[0]


@pytest.mark.parametrize(
    ("choice", "move"),
    [("10h", "TH"), (Card("TH"), "TH"), ("take", "take"), (" Transfer 9c", "transfer 9C")],
)
def test_a_bot_may_return_a_card_or_notation(choice, move):
    assert answers_of(lambda view: choice, 1) == [pb.Answer(move=move_message(Move(move)))]


@pytest.mark.parametrize("choice", [None, 0, "fold", ["6C"], b"6C", "\ud800", {"x" * 10_000}])
def test_nonsense_is_reported_briefly_as_not_a_move(choice):
    (answer,) = answers_of(lambda view: choice, 1)
    assert answer.not_a_move.startswith(f"play returned {choice!r:.20}")
    assert len(answer.not_a_move) < 200


def test_an_exception_spoils_its_own_answer_and_shows_the_bots_own_lines(capsys):
    divisors = iter([1, 0, 1])
    answers = answers_of(lambda view: view.legal_moves[0 // next(divisors)], 1, 2, 3)
    assert [answer.WhichOneof("body") for answer in answers] == ["move", "error", "move"]
    printed = capsys.readouterr().err
    assert answers[1].error == printed.rstrip()
    assert printed.count('  File "') == 1
    assert "ZeroDivisionError" in printed


def test_the_text_of_an_exception_is_bounded_and_may_hold_anything():
    def play(view):
        raise ValueError("\ud800" * 10_000)

    assert 0 < len(answers_of(play, 1)[0].error) <= MAX_ERROR_CHARACTERS


def test_a_class_has_one_object_for_each_table_until_its_series_is_over():
    heard = []

    class Bot:
        turns = 0

        def play(self, view):
            self.turns += 1
            return view.legal_moves[0]

        def round_over(self, result):
            heard.append((self.turns, result.won, result.series_over))

    answerer = Answerer(LoadedBot(Bot, 8))
    answerer.reply(request(1, 2))
    answerer.reply(request(1, results=[pb.RoundResult(table_id=1, places=[1, 2])]))
    ends = [pb.RoundResult(table_id=table, places=[2, 1], series_over=True) for table in (1, 2, 1)]
    answerer.reply(request(results=ends))
    assert heard == [(1, True, False), (2, False, True), (1, False, True), (0, False, True)]


def test_an_exception_in_round_over_is_printed_and_costs_nothing(capsys):
    bot = SimpleNamespace(play=lambda view: view.legal_moves[0], round_over=lambda result: 1 / 0)
    asked = request(1, results=[pb.RoundResult(table_id=1, places=[1, 2])])
    assert reply_of(LoadedBot(lambda: bot, 8), asked).answers[0].HasField("move")
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_an_exception_in_the_constructor_is_the_turns_error():
    (answer,) = reply_of(LoadedBot(lambda: 1 / 0, 8), request(1)).answers
    assert "ZeroDivisionError" in answer.error


def test_no_turn_is_begun_after_a_few_milliseconds_of_work(monkeypatch):
    monkeypatch.setattr(answering, "WORK_SECONDS", 0.005)
    assert len(answers_of(lambda view: time.sleep(0.006), 1, 2, 3)) == 1


def test_time_left_and_rng_come_from_the_request():
    view = a_view()
    assert 3000 < view.time_left <= 3600
    assert view.rng.random() == Random(pb.Request.FromString(request(1)).turns[0].seed).random()


@pytest.mark.parametrize("in_batches", [False, True])
def test_the_time_bank_is_part_of_the_time_left(in_batches):
    views = []

    def play(view):
        views.append(view)
        return view.legal_moves[0]

    play_many = (lambda batch: list(map(play, batch))) if in_batches else None
    answerer = Answerer(LoadedBot(lambda: SimpleNamespace(play=play), 1, play_many))
    terms = pb.Request(time_limit_ms=100_500, time_bank_ms=100_000, time_increment_ms=50)
    for data in (request(1) + terms.SerializeToString(), request(2)):
        assert pb.BotMessage.FromString(answerer.reply(data)).reply.answers[0].HasField("move")
    assert [(view.time_bank, view.time_increment) for view in views] == [(100, 0.05), (0, 0)]
    assert 50 < views[0].time_left <= 100.5


def test_a_view_can_be_pickled_and_changed_like_the_engines():
    view = a_view()
    copied = pickle.loads(pickle.dumps(view))
    assert (type(copied), copied.hand) == (View, view.hand)
    changed = replace(view, stock_size=0)
    assert (changed.stock_size, changed.hand, changed.history) == (0, view.hand, view.history)


def test_trumps_follow_the_face_up_card_when_a_bot_changes_it():
    view = a_view()
    assert view.trump is view.trump_card.suit
    assert replace(view, trump_card=Card("6H")).trump == "H"
    view.trump_card = Card("6S")
    assert (view.trump, pickle.loads(pickle.dumps(view)).trump) == ("S", "S")

"""The notes that bots attach to moves: how they travel, their bounds, and who sees them."""

import sys

import pytest

from arena import contest, kit
from arena.contest.rounds import notes
from arena.contest.tournament import catalog
from arena.referee.bot import lines
from arena.referee.tables import table
from arena.store.home import database_of
from arena.v1 import bot_pb2 as pb
from arena.wire import move_message
from tests.in_process import in_process
from tests.postgresql import on_both_databases
from tests.referee.jobs import job_of, lines_bot

NOTING = "def play(view):\n    view.note({})\n    return view.legal_moves[0]\n"
NAMING = NOTING.format("f'I chose {view.legal_moves[0]}'")
IN_BATCHES = NAMING + "def play_many(views):\n    return [play(view) for view in views]\n"


def rounds_of(home, first, second="lowest", series=2):
    limits, rules = contest.Limits(move_time=30), contest.Rules(points_to_win=1)
    settings = contest.Settings(series=series, seed="notes", limits=limits, rules=rules)
    report = contest.match(home, first, second, settings=settings, run=contest.Run(workers=1))
    return found_in(home, report.tournament.name)


def found_in(home, name):
    return [contest.find_round(home, each.id) for each in contest.export(home, name)]


def saved(folder, source):
    (folder / "mine.py").write_text(source, encoding="utf-8")
    return folder / "mine.py"


def named_moves(stored, bot):
    moves = enumerate(stored.record.moves, 1)
    return {at: f"I chose {move}" for at, (seat, move) in moves if stored.bots[seat] == bot}


@pytest.mark.skipif(sys.platform == "win32", reason="one bot is a shell command")
def test_a_note_of_either_protocol_is_told_after_its_move(home, tmp_path, cli):
    answering = '[ "$name" = moves ] && echo "$first # I chose $first"'
    lines_bot(tmp_path, f"while read name first rest; do {answering}; done")
    for stored in rounds_of(home, saved(tmp_path, NAMING), tmp_path / "lines"):
        assert stored.notes == named_moves(stored, "mine") | named_moves(stored, "lines")
    lead = stored.record.moves[0][1]
    assert f"attacks {lead}\n       # I chose {lead}\n" in cli("replay", stored.id).stdout
    assert "I chose" not in cli("export", stored.tournament).stdout


@in_process
def test_a_bot_that_decides_in_batches_gives_notes_too(home, tmp_path):
    for stored in rounds_of(home, saved(tmp_path, IN_BATCHES), series=8):
        assert stored.notes == named_moves(stored, "mine")


def test_a_bot_that_gives_notes_plays_the_same_in_the_kit():
    def noting(view):
        view.note(0.5)
        return view.legal_moves[0]

    assert kit.play_round([noting] * 2) == kit.play_round([lambda view: view.legal_moves[0]] * 2)


@pytest.mark.parametrize(
    ("line", "note"),
    [
        (b"transfer:TH # 62% # sure", "62% # sure"),
        ("transfer 10h#козырь\r".encode(), "козырь"),
        (b"transfer:TH # \xff", "\ufffd"),
        (b"transfer:TH #", ""),
    ],
)
def test_a_line_has_its_note_after_the_first_hash(line, note):
    answer = lines.answer_in(line, "table TS\nmoves transfer:TH take\n")
    assert answer == pb.Answer(move=pb.Move(action=pb.ACTION_TRANSFER, card=103), note=note)


@in_process
@pytest.mark.parametrize(
    ("given", "kept"),
    [
        (r"'two\n\tlines \x1b[2J \0 \udcff'", r"two lines \x1b[2J \x00 \udcff"),
        ("'я' * 10**6", "я" * 100),
        (r"'\a' * 100", r"\x07" * 25),
        ("0", "0"),
    ],
    ids=["controls", "long", "long once spelt out", "a number"],
)
def test_a_note_is_one_short_line_of_text(home, tmp_path, given, kept):
    stored, _ = rounds_of(home, saved(tmp_path, NOTING.format(given)))
    assert (set(stored.notes.values()), stored.record.faults) == ({kept}, ())


@in_process
@on_both_databases
def test_only_so_many_rounds_keep_their_notes(home, tmp_path, monkeypatch):
    monkeypatch.setattr(notes, "ROUNDS_OF_AN_ENTRANT", 3)
    monkeypatch.setattr(notes, "ROUNDS_OF_A_BOT", 5)

    def noted(rounds):
        return [each.series for each in rounds if each.notes]

    bot = saved(tmp_path, NAMING)
    for _ in range(2):
        assert noted(rounds_of(home, bot, series=4)) == [1, 2, 3]
    assert noted(found_in(home, "match-1")) == [2, 3]
    with database_of(home).writing() as session:
        catalog.cut_schedule(session, row := catalog.find(session, "match-2"), 1)
        assert notes.notes_on(session, row, 3, 1) == {}


def test_the_late_moves_of_a_long_round_keep_no_note():
    job = job_of([None, None])
    playing = table.Table(1, job.setup, job.meetings[0], 0)
    playing.round.moves.extend([(0, "pass")] * (table.MAX_NOTED_MOVE - 1))
    for _ in range(2):
        move = move_message(playing.round.legal_moves[0])
        playing.answer(pb.Answer(move=move, note="x" * 999))
    assert [*playing.notes.values()] == [{table.MAX_NOTED_MOVE: "x" * 100}]

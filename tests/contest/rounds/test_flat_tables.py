"""The tables of rounds and of decisions, as pandas reads them."""

import io
import sys

import pandas
import pytest

from arena import contest
from arena.contest.rounds import table_files
from arena.durak import Card
from tests.in_process import in_process

SECOND_TURN_FAILS = """
def play(view):
    assert all(event.seat != view.seat for event in view.history)
    return view.legal_moves[0]
"""


def written(home, table, file, name="cup", series=range(1, 3)):
    table_files.write_table(contest.export(home, name, series=series), table, file)
    return pandas.read_csv(file) if file.suffix == ".csv" else pandas.read_parquet(file)


def test_the_table_of_rounds_has_each_record_and_agrees_with_the_ranking(cup, cli):
    rounds = pandas.read_csv(io.StringIO(cli("export", "cup", "--table", "rounds").stdout))
    assert rounds.durak.value_counts().to_dict() == {
        each.label: each.rounds_lost for each in contest.rankings(cup)
    }
    for row, stored in zip(rounds.itertuples(), contest.export(cup, "cup"), strict=True):
        record = stored.record
        assert (row.id, row.dealer, row.leader) == (stored.id, stored.dealer, record.deal.leader)
        assert (row.bot_0, row.bot_1, row.loser) == (*stored.bots, record.outcome.loser)
        assert (row.place_0, row.place_1, row.moves) == (*record.outcome.places, len(record.moves))
        assert [*map(Card, row.hand_1.split())] == sorted(record.deal.hands[1])
        assert (*row.stock.split(), row.trump_card) == (*record.deal.stock, record.deal.stock[-1])


def test_a_decision_has_what_its_seat_saw_and_did(cup, tmp_path):
    decisions = written(cup, "decisions", tmp_path / "d.parquet").set_index(["id", "number"])
    stored = contest.find_round(cup, "cup:2:1")
    assert len(decisions.loc[stored.id]) == len(stored.record.moves)
    for turn in contest.recorded_turns(stored, 1):
        row, view = decisions.loc[stored.id, turn.number], turn.view
        assert row.to_dict() == {
            "series": 2,
            "round": 1,
            "seat": 1,
            "bot": stored.bots[1],
            "move": turn.move,
            "legal_moves": " ".join(view.legal_moves),
            "choices": len(view.legal_moves),
            "is_defending": view.defender == 1,
            "taking": False,
            "hand": " ".join(view.hand),
            "attacks": " ".join(attack for attack, _ in view.table),
            "defences": " ".join(defence for _, defence in view.table if defence),
            "discards": " ".join(view.discards),
            "trump_card": view.trump_card,
            "stock_size": view.stock_size,
            "hand_size": view.hand_sizes[1],
            "opponent": stored.bots[0],
            "opponent_hand_size": view.hand_sizes[0],
            "place": stored.record.outcome.places[1],
            "won": stored.record.outcome.loser == 0,
        }


@pytest.mark.parametrize("table", ["rounds", "decisions"])
def test_both_formats_hold_the_same_in_any_number_of_batches(cup, tmp_path, monkeypatch, table):
    monkeypatch.setattr(table_files, "ROWS_AT_ONCE", 7)
    parquet = written(cup, table, tmp_path / "t.parquet")
    csv = written(cup, table, tmp_path / "t.csv")
    assert len(csv) > 7
    assert parquet.to_csv() == csv.to_csv()


@in_process
def test_a_larger_table_leaves_out_the_referees_moves_and_keeps_a_name_as_text(home, tmp_path):
    (tmp_path / "007.py").write_text(SECOND_TURN_FAILS)
    rules = contest.Rules.parse("perevodnoy,players=3,points_to_win=1")
    settings = contest.Settings(series=6, seed="three", rules=rules)
    contest.match(home, tmp_path / "007.py", "lowest", "random", settings=settings)
    rounds = written(home, "rounds", tmp_path / "r.csv", "match-1", None)
    assert (rounds.bot_0[0], rounds.fault_0[0], rounds.place_0[0]) == ('="007"', "crash", 3)
    decisions = written(home, "decisions", tmp_path / "d.parquet", "match-1", None)
    assert decisions[decisions.bot == "007"].id.value_counts().max() == 1
    assert decisions.legal_moves.str.contains("transfer:").any()
    assert (decisions.legal_moves.str.split().str.len() == decisions.choices).all()


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["cup", "--out", "old.xlsx"], "must end in .csv or .parquet"),
        (["cup", "--out", ""], "must end in .csv or .parquet"),
        (["cup", "--out", "nowhere/t.csv"], "There is no folder nowhere"),
        (["cap", "--out", "old.parquet"], "Did you mean cup?"),
        (["cup", "--out", "old.parquet"], "pip install '.[parquet]'"),
    ],
)
def test_a_refusal_leaves_the_folder_as_it_was(cup, cli, tmp_path, monkeypatch, words, said):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    (tmp_path / "old.parquet").write_text("kept")
    assert said in cli("export", *words, exits=1).stderr
    assert sorted(each.name for each in tmp_path.iterdir()) == ["home", "old.parquet"]
    assert (tmp_path / "old.parquet").read_text() == "kept"

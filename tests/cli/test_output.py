"""What the commands print of a played tournament, and the shapes that scripts rely on."""

import csv
import json
import logging
import subprocess
import sys
from collections import Counter
from datetime import datetime

import pytest

from arena.cli.options import duration
from arena.durak.decks import Decks
from arena.user_files.spreadsheet import as_text
from tests.in_process import in_process

COUNTS = ["rank", "version", "rounds_won", "rounds_lost", "series_won", "series_lost", "faults"]
COUNTS += ["rank_best", "rank_worst"]


@pytest.fixture
def exported(cup, cli):
    return [json.loads(line) for line in cli("export", "cup").stdout.splitlines()]


def test_rankings_as_json_are_a_list_best_first(cup, cli):
    ranked = json.loads(cli("rankings", "--json").stdout)
    assert [(each["rank"], each["name"], each["version"]) for each in ranked] == [
        (1, "lowest", 0),
        (2, "mine", 1),
        (3, "random", 0),
    ]
    assert ranked[0]["mu"] > ranked[1]["mu"] > ranked[2]["mu"]
    for each in ranked:
        assert {type(each[key]) for key in COUNTS} == {int}
        assert 0 < each["sigma"] < 25 / 3
        assert each["series_won"] + each["series_lost"] == 48
    assert json.loads(cli("rankings", "--tournament", "CUP", "--json").stdout) == ranked


@pytest.mark.parametrize("more", [[], ["--details"]])
def test_rankings_as_csv_hold_what_the_json_holds(cup, cli, more):
    rows = list(csv.DictReader(cli("rankings", "--csv", *more).stdout.splitlines()))
    ranked = json.loads(cli("rankings", "--json", *more).stdout)
    for each in ranked:
        each |= {f"faults_{why}": count for why, count in each.pop("faults_by_reason").items()}
        each["place"] = each["rank"]
    assert rows == [
        {key: "" if value is None else str(value) for key, value in each.items()} for each in ranked
    ]


def test_answer_times_which_differ_from_run_to_run_come_only_with_details(cup, cli):
    assert "answer" not in cli("rankings", "--json").stdout
    for each in json.loads(cli("rankings", "--json", "--details").stdout):
        assert 0 < each["answer_median_ms"] <= each["answer_p99_ms"] <= each["answer_worst_ms"]


@pytest.mark.parametrize("name", ["1-2", "007", "1E5", "=x", "-a", "@a", "mar-1", "3pm", "TRUE"])
def test_a_name_that_a_spreadsheet_would_misread_is_kept_as_text(name):
    assert as_text(name) == f'="{name}"'


@pytest.mark.parametrize("name", ["", "ann", "bot-2", "e1", "2pac", "may", "marvin1", "Дурак"])
def test_an_ordinary_name_is_written_as_it_is(name):
    assert as_text(name) == name


@pytest.mark.parametrize("words", [["rankings"], ["bots"], ["tournament", "list"]])
def test_a_new_home_gives_an_empty_list_or_a_hint(cli, words):
    assert json.loads(cli(*words, "--json").stdout) == []
    done = cli(*words)
    assert done.stdout == ""
    assert "with: arena " in done.stderr


def test_an_export_has_the_contracts_fields(exported):
    first = exported[0]
    assert set(first) == {
        *("rules", "hands", "stock", "leader", "moves", "loser"),
        *("id", "series", "round", "dealer", "bots", "fault"),
    }
    assert first["rules"] == {"max_attacks": None, "throw_in_after_take": False, "draws": False}
    assert (first["id"], first["bots"], first["fault"]) == ("cup:1:1", ["mine", "lowest"], None)
    assert first["moves"][0][0] == first["leader"]


def test_an_export_is_in_schedule_order(exported):
    lengths = Counter(each["series"] for each in exported)
    assert [(each["series"], each["round"]) for each in exported] == [
        (series, number + 1) for series in range(1, 73) for number in range(lengths[series])
    ]


def test_exported_deals_come_from_the_seed_and_are_mirrored(exported):
    openings = [each for each in exported if each["round"] == 1]
    for meeting, (one, mirror) in enumerate(zip(openings[::2], openings[1::2], strict=True), 1):
        assert (one["hands"], one["bots"]) == (mirror["hands"], mirror["bots"][::-1])
        deck = Decks("cup", meeting).deck(1)
        assert one["stock"] == [*deck[13:], deck[12]]


def test_the_rankings_count_the_exported_rounds(exported, cli):
    won = Counter(each["bots"][1 - each["loser"]] for each in exported)
    lost = Counter(each["bots"][each["loser"]] for each in exported)
    for each in json.loads(cli("rankings", "--json").stdout):
        assert (each["rounds_won"], each["rounds_lost"]) == (won[each["name"]], lost[each["name"]])


def test_an_export_verifies_on_standard_input(cup, cli, arena):
    records = cli("export", "cup").stdout
    done = arena("verify", "-", input=records)
    assert done.stdout == f"{len(records.splitlines()):,} rounds verified.\n"


def test_show_adds_the_cross_table_to_the_ranking(exported, cli):
    shown = cli("tournament", "show", "cup").stdout
    assert cli("rankings").stdout in shown
    met = [each for each in exported if "random" not in each["bots"]]
    share = sum(each["bots"][each["loser"]] == "mine" for each in met) / len(met)
    [row] = [line.split() for line in shown.splitlines() if line.startswith("1") and "(" in line]
    assert row[:4] == ["1", "lowest", "-", f"{share * 100:.0f}"]


def test_show_as_json_lists_the_cells_of_the_cross_table(exported, cli):
    shown = json.loads(cli("tournament", "show", "cup", "--json").stdout)
    assert [each["name"] for each in shown["standings"]] == ["lowest", "mine", "random"]
    assert shown["tournament"]["seed"] is None
    first, *others = shown["cross_table"]["cells"]
    losers = [it["bots"][it["loser"]] for it in exported if "random" not in it["bots"]]
    assert (first["row"], first["column"], first["rounds"], len(others)) == (0, 1, len(losers), 5)
    assert first["low"] < first["share"] == losers.count("mine") / len(losers) < first["high"]


def test_resuming_a_finished_tournament_changes_nothing(cup, cli):
    before = cli("rankings").stdout
    assert cli("tournament", "resume", "cup").stdout.endswith(before)


def test_bots_and_tournaments_are_listed(cup, cli):
    assert cli("bots").stdout.splitlines()[2].split()[:2] == ["mine", "1"]
    assert cli("tournament", "list").stdout.split()[-5:] == ["finished", "3", "72", "of", "72"]
    [listed] = json.loads(cli("tournament", "list", "--json").stdout)
    assert (listed["name"], listed["is_finished"], listed["is_rated"]) == ("cup", True, True)
    assert datetime.fromisoformat(listed["created_at"]).isoformat() == listed["created_at"]
    assert listed["seed"] is None


@in_process
def test_home_may_come_before_or_after_the_command(cli, home, tmp_path):
    (tmp_path / "bot.py").write_text("def play(view): return view.legal_moves[0]")
    assert cli("--home", "other", "submit", "bot.py").stdout == "Submitted bot@1.\n"
    assert "already bot@1" in cli("submit", "bot.py", "--home", "other").stdout
    assert not home.path.exists()


@pytest.mark.parametrize(
    ("text", "seconds"), [("500ms", 0.5), ("1.5 S", 1.5), (".5s", 0.5), ("1m30s", 90)]
)
def test_a_duration_is_a_number_and_a_unit(text, seconds):
    assert duration(text) == seconds


def test_a_closed_standard_output_is_no_error(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    assert cli("bots", "--json").stderr == ""
    sys.stdout.close()


def test_what_the_library_logs_reaches_standard_error_once_and_safe_to_show(cli, capfd):
    cli("--version")
    cli("--version")
    logging.getLogger("arena.server").info("Hello, %s", "\x1b[2J")
    assert capfd.readouterr() == ("", "Hello, \\x1b[2J\n")


def test_help_waits_for_no_database_and_no_grpc():
    command = [sys.executable, "-X", "importtime", "-m", "arena", "--help"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"sqlalchemy", "sqlmodel", "alembic", "grpc"}


def test_listing_bots_waits_for_nothing_but_the_database(cup):
    command = [sys.executable, "-X", "importtime", "-m", "arena", "bots"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)
    assert "sqlmodel" in done.stderr
    heavy = ("numpy", "grpc", "fastapi", "alembic", "distributed")
    assert [name for name in heavy if f" {name}\n" in done.stderr] == []

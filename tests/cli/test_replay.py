"""A round told bout by bout."""

import json
import re

from arena import contest

UNRULY = "[red]:smile:\x1b[2J\x07"
UNRULY_SHOWN = r"[red]:smile:\x1b[2J\x07"


def test_a_replay_tells_every_move_and_the_durak(cup, cli):
    stored = contest.find_round(cup, "cup:2:1")
    told = cli("replay", "cup:2:1").stdout
    verbs = {"takes": "take", "passes": "pass"}
    moves = re.findall(r"^ +\d+ (\w+) .*?(\w+)$", told, re.MULTILINE)
    assert [(bot, verbs.get(word, word)) for bot, word in moves] == [
        (stored.bots[seat], move) for seat, move in stored.record.moves
    ]
    assert "Bout 1, 24 cards in the stock\n  lowest holds " in told
    assert told.endswith(f"{stored.bots[stored.record.outcome.loser]} is the durak.\n")
    assert "\x1b" not in told


def test_a_record_in_a_file_replays_like_the_stored_round(cup, cli, tmp_path):
    (tmp_path / "cup.jsonl").write_text(cli("export", "cup").stdout)
    from_file = cli("replay", "cup.jsonl", "--line", 2).stdout
    assert from_file.splitlines()[1:] == cli("replay", "cup:1:2").stdout.splitlines()[1:]


def test_cards_are_coloured_in_a_terminal(cup, cli, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    told = cli("replay", "cup:1:1").stdout
    assert re.search(r"31m[6-9TJQKA]H", told)
    assert re.search(r"32m[6-9TJQKA]C", told)


def test_control_characters_and_markup_in_a_record_stay_text(cup, cli, tmp_path):
    record = contest.find_round(cup, "cup:1:1").to_json() | {"bots": [UNRULY, "[/b]"]}
    (tmp_path / "r").write_text(json.dumps(record))
    told = cli("replay", "r").stdout
    assert f"{UNRULY_SHOWN} attacks" in told
    assert "[/b] attacks" in told


def test_control_characters_and_markup_in_an_error_stay_text(cli):
    assert f"called {UNRULY_SHOWN}." in cli("export", UNRULY, exits=1).stderr

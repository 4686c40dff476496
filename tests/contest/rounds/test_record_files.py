"""Files of round records, as tools and editors save them."""

import json

import pytest

from arena import contest


@pytest.fixture
def rounds(cup):
    return [each.to_json() for each in contest.export(cup, "cup", series=1)][:3]


def lines(rounds, end="\n"):
    return end.join(map(json.dumps, rounds))


SAVED_AS = {
    "no last line end": lambda rounds: lines(rounds).encode(),
    "Windows": lambda rounds: lines(rounds, "\r\n").encode("utf-8-sig"),
    "PowerShell": lambda rounds: lines(rounds, "\r\n").encode("utf-16"),
    "UTF-16 without a mark": lambda rounds: lines(rounds).encode("utf-16-be"),
    "blank lines": lambda rounds: lines(rounds, "\n \n").encode(),
    "array": lambda rounds: json.dumps(rounds, indent=2).encode(),
    "jq": lambda rounds: "\n".join(json.dumps(each, indent=2) for each in rounds).encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_records_verify_however_they_were_saved(rounds, tmp_path, form):
    (tmp_path / "r").write_bytes(SAVED_AS[form](rounds))
    assert contest.verify(tmp_path / "r") == 3


def test_a_spoiled_record_is_refused_by_line_and_move(rounds, tmp_path, cli):
    moves = rounds[1]["moves"]
    rounds[1]["moves"] = [*moves[:2], (moves[2][0], moves[0][1]), *moves[3:]]
    (tmp_path / "r").write_text(lines(rounds, "\n\n"))
    done = cli("verify", "r", exits=1)
    assert done.stderr.startswith("Error: r, line 3: move 3: ")
    assert done.stdout == ""


def test_a_file_that_was_cut_short_is_refused_at_its_last_line(rounds, tmp_path):
    (tmp_path / "r").write_text(lines(rounds)[:-40] + "\n")
    with pytest.raises(contest.ArenaError, match="line 3: not JSON"):
        contest.verify(tmp_path / "r")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no round records"),
        (b"null", "line 1: a round record must be an object"),
        (b"\x1f\x8b\x08\x00\xff", "line 1: not JSON"),
        (b'{"a":' * 100_000, "line 1: not JSON"),
        (b"9" * 5000, "line 1: not JSON"),
    ],
    ids=["empty", "null", "gzip", "deep", "long number"],
)
def test_a_file_of_something_else_is_refused(tmp_path, content, cause):
    (tmp_path / "r").write_bytes(content)
    with pytest.raises(contest.ArenaError, match=cause):
        contest.verify(tmp_path / "r")


def test_one_round_can_be_read_from_beyond_a_spoiled_one(rounds, tmp_path, cup):
    (tmp_path / "r").write_text(lines([{}, *rounds[1:]]))
    stored = contest.read_round(tmp_path / "r", line=2)
    record, bots = stored.record, list(stored.bots)
    assert (record, bots) == (contest.find_round(cup, "cup:1:2").record, ["mine", "lowest"])

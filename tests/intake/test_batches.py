"""A folder of many hand-ins."""

import pytest

from arena.errors import ArenaError
from arena.intake import hand_ins
from tests.intake.making import BOT, Link, folder, name_of, read, zipped


def test_all_is_listed_but_junk_and_links(tmp_path):
    files = dict.fromkeys(("ann.py", "Bob/bot.py", "cy.zip", "rules.pdf", ".DS_Store"), BOT)
    path = folder(tmp_path / "in", files | {"__MACOSX/x": b"", "out": Link("..")})
    assert [each.name for each in hand_ins(path)] == ["ann.py", "Bob", "cy.zip", "rules.pdf"]


def test_a_moodle_download_gives_each_author_a_bot(tmp_path):
    packed = zipped(tmp_path / "a", {"bot.py": BOT}).read_bytes()
    files = {
        "course/Ann Lee_17_assignsubmission_file_/bot.zip": packed,
        "course/Иван_18_assignsubmission_file/mine.py": BOT,
    }
    paths = hand_ins(folder(tmp_path / "in", files))
    assert [name_of(path) for path in paths] == ["Ann-Lee", "Иван"]
    assert [read(path, alone=True) for path in paths] == [{"bot.py": BOT}] * 2


def test_a_canvas_download_keeps_each_authors_files_together(tmp_path):
    files = {
        "leeann_1234_567890_bot-1.py": BOT,
        "leeann_1234_567891_aid.py": b"",
        "roebob_LATE_1235_567892_mine.py": BOT,
    }
    paths = hand_ins(folder(tmp_path / "in", files))
    assert {name_of(path): read(path, alone=True) for path in paths} == {
        "leeann": {"bot.py": BOT, "aid.py": b""},
        "roebob": {"bot.py": BOT},
    }


def test_a_single_hand_in_is_not_taken_apart(tmp_path):
    path = folder(tmp_path / "in", {"ann/main.py": BOT, "ann/aid.py": b""})
    assert hand_ins(path) == [path / "ann"]


def test_an_archive_of_hand_ins_must_be_unpacked(tmp_path):
    with pytest.raises(ArenaError, match="unpack it first"):
        hand_ins(zipped(tmp_path / "all", {"ann.py": BOT}))

"""A folder of many hand-ins."""

import pytest

from arena.errors import ArenaError
from arena.intake import hand_ins, label_for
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


@pytest.mark.parametrize(
    ("name", "sender", "author"),
    [
        ("Ann Lee_17_assignsubmission_file_bot.py", "moodle:17", "Ann Lee"),
        ("Participant_9_assignsubmission_file/bot.py", "moodle:9", "Participant"),
        ("leeann_7_12_bot.py", "canvas:7", "leeann"),
        ("leeann_LATE_21070000000012345_567890_bot.py", "canvas:21070000000012345", "leeann"),
        ("group12_1234_567890_bot.py", "canvas:1234", "group12"),
        ("team_1_1234_567890_1_2_bot.py", "canvas:1234", "team_1"),
        ("LATE_anon_aB3x9_567890_bot.py", "canvas-anonymous:aB3x9", "anon"),
        ("anon_48213_567890_bot.py", "canvas-anonymous:48213", "anon"),
        ("HW 1_je001_attempt_2027-01-31-23-59-00_bot.py", "blackboard:je001", "je001"),
        ("39-255 - Mary-Ann Li - Sep 24, 2024 926 PM - bot.py", "brightspace:39", "Mary-Ann Li"),
        ("39-255 - Jo Li - 24 sept. 2024 2126/bot.py", "brightspace:39", "Jo Li"),
        ("hw-1-submissions/hw-1-Ann-Lee/bot.py", "github:ann-lee", "Ann-Lee"),
        ("run_2027_01_15_bot.py", "file:run_2027_01_15_bot", "run_2027_01_15_bot"),
    ],
)
def test_each_platform_s_name_gives_the_sender_and_the_bot(tmp_path, name, sender, author):
    extra = {"hw-1-submissions/hw-1-zoe/bot.py": BOT} if "github" in sender else {}
    path, *_ = hand_ins(folder(tmp_path / "in", {name: BOT} | extra))
    label = label_for(path)
    assert (label.sender, label.author, label.late) == (sender, author, "LATE" in name)
    assert read(path, alone=True) == {"bot.py": BOT}


def test_numbers_in_the_names_of_ordinary_files_are_no_ids(tmp_path):
    names = ["ann.py", "mcts_50_2_new.py", "mcts_50_3_new.py"]
    paths = hand_ins(folder(tmp_path / "in", dict.fromkeys(names, BOT)))
    assert [f"{name_of(path)}.py" for path in paths] == names


@pytest.mark.parametrize(
    ("opened", "handed_in", "stored"),
    [
        ('"weights-2.json"', ["weights-2.json"], ["weights-2.json"]),
        ('"weights-2.json"', ["weights-2-1.json"], ["weights-2.json"]),
        ('"weights.json"', ["weights-2.json"], ["weights.json"]),
        ('f"weights-{2}.json"', ["weights-2.json"], ["weights-2.json"]),
        ("name", ["a-1.json", "a-2.json"], ["a-1.json", "a-2.json"]),
    ],
)
def test_only_the_number_that_canvas_added_is_taken_off(tmp_path, opened, handed_in, stored):
    files = {f"leeann_1234_56789{at}_{name}": b"[]" for at, name in enumerate(handed_in)}
    files["leeann_1234_567899_bot-3.py"] = f"open({opened})\n".encode() + BOT
    (path,) = hand_ins(folder(tmp_path / "in", files))
    assert set(read(path, alone=True)) == {"bot.py", *stored}


@pytest.mark.parametrize("later", ["1234_567899_bot-1.py", "LATE_1234_567899_mine.py"])
def test_two_canvas_attempts_in_one_folder_are_not_taken_for_one(tmp_path, later):
    files = dict.fromkeys(("leeann_1234_567890_bot.py", f"leeann_{later}"), BOT)
    (path,) = hand_ins(folder(tmp_path / "in", files))
    with pytest.raises(ArenaError, match="unpacked over another"):
        read(path, alone=True)


def test_attempts_come_in_order_of_time_without_what_the_platform_adds(tmp_path):
    head = "HW_1_ann_lee_attempt_2027-01-31-23-59-00"
    files = {
        "1-2 - Jo Li - Oct 1, 2024 1205 AM - bot.py": BOT + b"# third",
        "1-2 - Jo Li - Sep 30, 2024 1159 PM - bot.py": BOT + b"# second",
        "1-2 - Jo Li - Sep 30, 2024 926 AM - bot.py": BOT + b"# first",
        "index.html": b"",
        f"{head}.txt": b"Name: Ann Lee (ann_lee)\r\nAssignment: HW_1\r\n",
        f"{head}_bot.py": BOT + b"# ann",
        "Zoe_3_assignsubmission_file/bot.py": BOT + b"# zoe",
        "Zoe_3_assignsubmission_onlinetext/onlinetext.html": b"",
    }
    paths = hand_ins(folder(tmp_path / "in", files))
    ends = [b"# first", b"# second", b"# third", b"# ann", b"# zoe"]
    assert [read(path, alone=True) for path in paths] == [{"bot.py": BOT + it} for it in ends]
    assert label_for(paths[3])[:3] == ("blackboard", "ann_lee", "Ann Lee")


def test_gradescope_s_index_says_whose_each_folder_is(tmp_path):
    index = """submission_7:
  :submitters:
  - {":name": Bo, ":sid": '002', ":email": Bo@example.org}
  - :name: Ann
    :email: ann@example.org
  :created_at: 2027-01-31 23:59:00.123456000 Z
"""
    files = {"export/submission_7/bot.py": BOT, "export/submission_metadata.yml": index.encode()}
    (path,) = hand_ins(folder(tmp_path / "in", files))
    label = label_for(path)
    assert label.sender == "gradescope:ann@example.org bo@example.org"
    assert f"{label.sent_at:%d %H:%M %z}" == "31 23:59 +0000"
    files["export/submission_metadata.yml"] = b"submission_7: [cut"
    with pytest.raises(ArenaError, match="does not say who handed in what"):
        hand_ins(folder(tmp_path / "cut", files))

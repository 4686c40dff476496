"""TOML and text files as editors save them."""

import pytest

from arena.errors import ArenaError
from arena.user_files.toml_file import read_text, read_toml

KEYS = {"run": (str, list), "move_time": float, "series": int}


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "a.toml").write_bytes(text.encode(encoding))
        return read_toml(tmp_path / "a.toml", KEYS, "a.toml")

    return read


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1251"]
)
def test_any_encoding_and_line_ending_reads_the_same(read, encoding, ending):
    text = f'run = "node игрок.js"{ending}series = 2{ending}'
    assert read(text, encoding) == {"run": "node игрок.js", "series": 2}


def test_western_accents_are_not_taken_for_cyrillic(read):
    assert read('run = "node größe_é.js"', "cp1252") == {"run": "node größe_é.js"}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("\u201cnode bot.js\u201d", "node bot.js"),
        ('"node bot.js\u201d', "node bot.js"),
        ("\u2018node bot.js\u2019 # it's", "node bot.js"),
        ("[\xabnode\xbb, \u201ebot.js\u201c]", ["node", "bot.js"]),
        ('\xa0"node\xa0bot.js"\u200b', "node bot.js"),
        ('"echo \u201chi\u201d"', "echo \u201chi\u201d"),
        (r'"C:\Users\me\bot.exe"', r"C:\Users\me\bot.exe"),
        (r'"bin\new.exe"', r"bin\new.exe"),
        (r'"src\bot.py"', r"src\bot.py"),
        (r'".\target"', r".\target"),
        (r'"C:\bots\"', "C:\\bots\\"),
        (r'"src\\bot.py"', r"src\bot.py"),
        (r'"make\nnode \"a.js\" \u00e9"', 'make\nnode "a.js" é'),
        ('"""\nmake \\\n  all"""', "make all"),
    ],
)
def test_a_value_is_read_as_its_author_meant(read, written, meant):
    assert read(f"run = {written}\n") == {"run": meant}


def test_a_pasted_markdown_fence_is_passed_over(read):
    assert read("```toml\nseries = 2\n```\n") == {"series": 2}


def test_keys_may_have_capitals_and_dashes(read):
    assert read('RUN = "a"\nMove-Time = 1') == {"run": "a", "move_time": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("series = 1\nrun = node bot.js", "a.toml, line 2: .*node bot.js.*quotes"),
        ('series = 1\nrun = "node', "line 2"),
        ("\nseris = 1", "line 2: there is no setting seris. Did you mean series?"),
        ("colour = 1", "The settings are run, move_time, series"),
        ('[bot]\nrun = "a"', r"Remove the line \[bot\]"),
        ('series = "2"', 'series must be a whole number, not the text "2"'),
        ("series = true", "series must be a whole number, not true"),
        ("run = 1", "run must be text in quotes or a list"),
        ("series = 1\nSeries = 2", "line 2: series is set twice"),
        ("series = 1\nseries = 2", "line 2: .*set twice"),
        ("{\\rtf1 run", "not plain text"),
        ("#" * (1 << 21), "too long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_refused_with_its_place_and_cure(read, text, message):
    with pytest.raises(ArenaError, match=message):
        read(text)


def test_requirements_written_by_powershell_are_read(tmp_path):
    (tmp_path / "r.txt").write_bytes("numpy==2\r\nscipy\r\n".encode("utf-16"))
    assert read_text(tmp_path / "r.txt") == "numpy==2\nscipy\n"


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(ArenaError, match="Cannot read"):
        read_text(tmp_path / "none.txt")

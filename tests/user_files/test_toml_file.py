"""TOML files as editors save them."""

import tomllib

import pytest
from typing_extensions import TypedDict

from arena.errors import ArenaError
from arena.user_files.text_file import EncodingNotice
from arena.user_files.toml_file import as_windows_path, read_toml


class Keys(TypedDict, total=False):
    run: str | list[object]
    move_time: float
    series: int


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", named=None, quiet=True):
        (tmp_path / "a.toml").write_bytes(text.encode(encoding))
        return read_toml(tmp_path / "a.toml", Keys, "a.toml", named, quiet)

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


@pytest.mark.parametrize(
    "written",
    [r'"make\nrun.sh"', r'"src\bot.py"', r'".\target"', '"a\xa0b\u200b"', '"ÉÈ"', "'''\n```\n'''"],
)
def test_valid_toml_is_read_as_toml_says(read, written):
    assert read(f"run = {written}") == tomllib.loads(f"run = {written}")


def test_a_slip_on_one_line_changes_no_other(read):
    assert read('run = ["make\\nrun.sh", \u201ca\u201d]', "utf-8-sig") == {
        "run": ["make\nrun.sh", "a"]
    }


@pytest.mark.parametrize("path", [r"bin\new.exe", r"src\bot.py", r".\target"])
def test_a_path_gets_its_backslashes_back(read, path):
    assert as_windows_path(read(f'run = "{path}"')["run"]) == path


def test_a_guessed_encoding_is_announced_and_can_be_overruled(read):
    with pytest.warns(EncodingNotice, match="a.toml is not UTF-8. It was read as cp1251"):
        read('run = "игрок"', "cp1251", quiet=False)
    assert read('run = "żółw"', "cp1250", named="cp1250") == {"run": "żółw"}
    assert read("run = \u201cżółw\u201d", "cp1250", named="cp1250") == {"run": "żółw"}

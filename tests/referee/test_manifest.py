"""What bot.toml may say."""

import json
import os
import subprocess
import sys

import pytest

from arena.errors import ArenaError
from arena.referee.manifest import Manifest, read_manifest


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "bot.toml").write_text(text, encoding="utf-8")
        return read_manifest(tmp_path)

    return read


def test_without_the_file_the_sdk_plays_bot_py(tmp_path):
    assert read_manifest(tmp_path) == Manifest(run=None, build=None, python="bot.py")


def test_commands_are_kept_as_written(read):
    manifest = read("build = 'make && strip bot'\nrun = './bot my\\ file'")
    assert manifest == Manifest(run="./bot my\\ file", build="make && strip bot")


def test_a_list_of_words_is_joined_for_the_shell(read):
    quoted = '"my bot.js"' if os.name == "nt" else "'my bot.js'"
    assert read('run = ["node", "my bot.js", 3]').run == f"node {quoted} 3"


def test_an_empty_command_is_none(read):
    assert read('build = " "\nrun = []') == Manifest()


def test_windows_paths_work_on_any_system(read, tmp_path):
    (tmp_path / "src").mkdir()
    manifest = read('run = "node src\\bot.js .\\a"\npython = ".\\src\\bot.py"')
    assert manifest.run == "node src/bot.js ./a".replace("/", os.sep)
    assert manifest.python == "src/bot.py"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('biuld = "make"', "Did you mean build"),
        ('python = "3.12"', "must name a .py file"),
        ('python = "../bot.py"', "inside the bot's folder"),
        ('python = "/bot.py"', "inside the bot's folder"),
        ('run = [["node"]]', "list of words"),
        ('build = ["npm ci", "npm run build"]', "words of one command"),
    ],
)
def test_a_mistake_is_refused(read, text, message):
    with pytest.raises(ArenaError, match=message):
        read(text)


@pytest.mark.parametrize(
    "command",
    ["make\nrun.sh", "cd src\nrun.sh", "cmake .\nmake", "make\r\nrun.sh", "cut\tdata.txt"],
)
def test_newlines_and_tabs_are_as_toml_says(read, tmp_path, command):
    (tmp_path / "src").mkdir()
    assert read(f"build = {json.dumps(command)}").build == command


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r'"bin\run.exe"', "bin/run.exe"),
        (r'"bin\new.exe"', "bin/new.exe"),
        (r'"python src\bot.py"', "python src/bot.py"),
        (r'".\target"', "./target"),
        (r'"node src\test.js bin\notes"', "node src/test.js bin/notes"),
        ('"node\xa0bot.js\u200b"', "node bot.js"),
    ],
)
def test_valid_toml_that_only_works_as_its_author_meant_it_still_works(
    read, tmp_path, written, meant
):
    for folder in ("bin", "src"):
        (tmp_path / folder).mkdir()
    (tmp_path / "src" / "test.js").touch()
    assert read(f"run = {written}").run == meant.replace("/", os.sep)


def test_a_python_file_never_has_escapes(read):
    assert read(r'python = "src\new\bot.py"').python == "src/new/bot.py"


def test_a_bot_without_the_file_does_not_wait_for_pydantic(tmp_path):
    code = (
        "import sys, pathlib; from arena.referee.manifest import read_manifest;"
        "read_manifest(pathlib.Path()); assert 'pydantic' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def test_a_bot_may_read_lines_at_many_tables(read):
    manifest = read('run = "./bot"\nprotocol = " Lines"\ntables = 64')
    assert (manifest.reads_lines, manifest.tables) == (True, 64)
    assert read('protocol = "gRPC"') == Manifest()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('run = "./bot"\nprotocol = "stdin"', 'protocol must be "lines" or "grpc", not \'stdin\''),
        ('protocol = "lines"', "needs a command"),
        ('run = "./bot"\ntables = 2', 'tables is only for protocol = "lines"'),
        ('run = "./bot"\nprotocol = "lines"\ntables = 0', "tables must be 1 or more, not 0"),
    ],
)
def test_a_mistake_about_lines_is_refused(read, text, said):
    with pytest.raises(ArenaError, match=said):
        read(text)

"""However a bot is packed, the same files come out."""

import struct
import sys
import unicodedata
import zipfile
import zlib

import pytest

from arena.errors import ArenaError
from arena.intake import open_upload
from arena.sdk.loading import load_bot
from tests.intake.making import BOT, Link, folder, name_of, read, tarball, zipped

RUN = b'run = "node bot.js"\n'


def test_wrappers_and_junk_are_left_out(pack):
    files = {
        "a/b/Bot.PY": BOT,
        "a/report.pdf": b"%PDF",
        "__MACOSX/a/b/._Bot.PY": b"\0",
        "a/.DS_Store": b"",
        "a/b/.git/HEAD": b"",
        "a/b/node_modules/x/index.js": b"",
        "a/b/my env/pyvenv.cfg": b"",
        "a/b/my env/lib/x/bot.py": BOT,
        "a/b/my env/bin/python": Link("/outside/python3"),
        "a/b/home/arena.db": b"",
        "a/b/home/locks/upgrade": b"",
    }
    path = pack(files)
    assert read(path) == {"bot.py": BOT}
    assert name_of(path) == "my-bot"


def test_names_are_made_usual(pack):
    files = {
        "x\\BOT.py": BOT,
        "x\\Aid.PY": b"",
        "x\\Requirements.TXT": b"",
        "x\\d\\\u0438\u0306": b"",
    }
    assert set(read(pack(files))) == {"bot.py", "Aid.py", "requirements.txt", "d/\u0439"}


def test_a_lone_python_file_becomes_bot_py(pack):
    assert read(pack({"игрок 2.py": BOT, "w.json": b"1"})) == {"bot.py": BOT, "w.json": b"1"}


@pytest.mark.parametrize(
    ("files", "entry"),
    [
        ({"main.py": BOT, "aid.py": b"", "test_main.py": BOT}, "main.py"),
        ({"v2.py": b"import v1\n" + BOT, "v1.py": BOT}, "v2.py"),
        ({"b.py": b"class B:\n def play(s): 1", "m.py": b"import b\nclass M(b.B): 1"}, "m.py"),
        ({"src/bot.py": BOT, "src/old/bot.py": BOT, "requirements.txt": b""}, "src/bot.py"),
    ],
)
def test_an_entry_among_helpers_is_named_in_a_new_bot_toml(pack, files, entry):
    assert read(pack(files)) == files | {"bot.toml": f'python = "{entry}"\n'.encode()}


def test_a_bot_toml_in_a_subfolder_marks_the_bot(pack):
    files = {"notes.txt": b"", "js/Bot.toml.txt": RUN, "js/bot.js": b""}
    assert read(pack(files)) == {"bot.toml": RUN, "bot.js": b""}


def test_a_file_keeps_the_name_that_a_command_uses(pack):
    assert read(pack({"bot.toml": b'run = "python Bot.PY"', "Bot.PY": BOT}))["Bot.PY"] == BOT


def test_a_build_is_kept_when_the_entry_is_found(pack):
    files = read(pack({"bot.toml": b'build = "make"', "main.py": BOT}))
    assert files["bot.toml"] == b'build = "make"\npython = "main.py"\n'


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"w/a.py": BOT, "w/b.py": BOT}, "any of w/a.py, w/b.py could be the bot"),
        ({"a/bot.py": BOT, "b/c/mine.py": BOT}, "a/bot.py, b/c/mine.py"),
        ({"w/Bot.PY": b"\ndef play(:"}, "w/Bot.PY, line 2: syntax error"),
        ({"mine.py": b"def play(:", "aid.py": b""}, "mine.py, line 1: syntax error"),
        ({"bot.py": b"import random\nfrom arena.sdk import View"}, "bot.py has no play"),
        ({"bot.py": b"while True: input()"}, 'protocol = "lines" and run = "python bot.py"'),
        ({"a.py": b"", "b.py": b""}, "no play was found in a.py, b.py"),
        ({"bot.js": b""}, "needs a bot.toml"),
        ({"bot.toml": b"", "bot.js": b""}, "has no run"),
        ({"bot.toml": b'python = "mian.py"', "main.py": BOT}, "Did you mean main.py"),
        ({".DS_Store": b""}, "empty"),
    ],
)
def test_what_cannot_play_is_refused(pack, files, message):
    with pytest.raises(ArenaError, match=message):
        read(pack(files))


@pytest.mark.parametrize(
    "source",
    [
        b"from elsewhere import Clever",
        b"from random import choice as play",
        b"globals()['pl' + 'ay'] = min",
        b"from arena.kit import Base\nclass Mine(Base): pass",
    ],
)
def test_a_bot_that_may_get_its_play_elsewhere_is_left_to_the_trial(tmp_path, source):
    assert read(folder(tmp_path, {"bot.py": source})) == {"bot.py": source}


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1251", "utf-8-sig"])
@pytest.mark.parametrize("first_line", ["#", "# coding: utf-8", "#!/usr/bin/python"])
@pytest.mark.filterwarnings("ignore:.* is not UTF-8")
def test_python_in_any_encoding_runs(tmp_path, monkeypatch, encoding, first_line):
    monkeypatch.setattr("sys.path", [*sys.path])
    monkeypatch.setitem(sys.modules, "bot", None)
    text = f"{first_line}\r\ndef play(view):\r\n    return 'дурак'\r\n"
    stored = folder(
        tmp_path / "out", read(folder(tmp_path / "in", {"a.py": text.encode(encoding)}))
    )
    assert load_bot(stored / "bot.py").make().play(None) == "дурак"


@pytest.mark.filterwarnings("ignore:.* is not UTF-8")
def test_scripts_are_mended_and_data_is_not(pack):
    same = {"bot.toml": RUN, "data.csv": b"\xef\xbb\xbfa\r\n", "jar": b"#!/bin/sh\n\0\r\n"}
    files = {"run": b"\xef\xbb\xbf#!/bin/sh\r\nls\r\n", "make.SH": "ls\r\n".encode("utf-16")}
    assert read(pack(same | files)) == same | {"run": b"#!/bin/sh\nls\n", "make.SH": b"ls\n"}


@pytest.mark.filterwarnings("ignore:.* is not UTF-8")
def test_the_ignore_file_keeps_checkpoints_out(pack):
    files = {
        "w/.arenaignore": "runs\\\r\n*.pt\r\n!best.pt\r\n".encode("utf-16"),
        "w/runs/out": Link("/outside"),
        **dict.fromkeys(("w/bot.py", "w/old.pt", "w/best.pt", "w/runs/log"), BOT),
    }
    assert set(read(pack(files))) == {"bot.py", "best.pt"}


def test_links_within_the_upload_become_files(pack):
    files = {"bot.py": Link("v/2.py"), "v/2.py": BOT, "w": Link("v"), "v/up": Link("..")}
    assert read(pack(files | {"gone": Link("none")})) == dict.fromkeys(
        ("bot.py", "v/2.py", "w/2.py"), BOT
    )


@pytest.mark.parametrize("compression", ["bz2", "xz"])
def test_an_archive_beside_a_report_is_opened(pack, tmp_path, compression):
    inner = tarball(tmp_path / "inner", {"./bot.py": BOT}, compression)
    assert read(pack({inner.name: inner.read_bytes(), "report.pdf": b""})) == {"bot.py": BOT}


@pytest.mark.parametrize("encoding", ["cp866", "utf-8"])
def test_cyrillic_names_in_an_unmarked_zip_are_read(tmp_path, encoding):
    raw = "данные".encode(encoding)
    path = zipped(tmp_path / "a", {"bot.py": BOT, "x" * len(raw): b""})
    path.write_bytes(path.read_bytes().replace(b"x" * len(raw), raw))
    assert set(read(path)) == {"bot.py", "данные"}


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("größe.txt", "cp850"), ("données.npz", "cp850"), ("веса.npz", "cp866")]
    + [(it, "utf-8") for it in ("donne\u0301es.txt", "мои\u0306_bot.txt", "模型.pt", "é")],
)
def test_other_names_in_an_unmarked_zip_are_read(tmp_path, name, encoding):
    raw = name.encode(encoding)
    path = zipped(tmp_path / "a", {"bot.py": BOT, "x" * len(raw) + ".1": b""})
    path.write_bytes(path.read_bytes().replace(b"x" * len(raw) + b".1", raw + b".1"))
    assert set(read(path)) == {"bot.py", unicodedata.normalize("NFC", f"{name}.1")}


@pytest.mark.parametrize(
    ("version", "checked", "name"),
    [(1, b"__.pt", "模型.pt"), (1, b"renamed since", "__.pt"), (2, b"__.pt", "__.pt")],
)
def test_a_zips_unicode_path_is_the_name_unless_it_is_stale(tmp_path, version, checked, name):
    field = struct.pack("<BL", version, zlib.crc32(checked)) + "模型.pt".encode()
    info = zipfile.ZipInfo("__.pt")
    info.extra = struct.pack("<HHxHH", 0xCAFE, 1, 0x7075, len(field)) + field
    with zipfile.ZipFile(path := zipped(tmp_path / "a", {"bot.py": BOT}), "a") as archive:
        archive.writestr(info, b"weights")
    assert read(path) == {"bot.py": BOT, name: b"weights"}


def test_an_author_is_told_which_encoding_was_guessed(pack):
    with pytest.warns(UserWarning, match="bot.py is not UTF-8. It was read as cp1252"):
        read(pack({"bot.py": "# stratégie\n".encode("cp1252") + BOT}))


def test_unpacked_files_go_when_the_upload_is_closed(tmp_path):
    with open_upload(zipped(tmp_path / "a", {"bot.py": BOT})) as upload:
        assert upload.files["bot.py"].exists()
    assert not upload.files["bot.py"].exists()

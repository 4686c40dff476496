"""Uploads that are too large, broken, or lead out of their folder."""

import gzip
import tarfile

import pytest

from arena.errors import ArenaError
from arena.intake import ignored_files, limits
from tests.intake.making import BOT, Link, folder, read, tarball, zipped


def refusal(path):
    with pytest.raises(ArenaError) as caught:
        read(path)
    return str(caught.value)


@pytest.mark.parametrize("make", [zipped, tarball])
@pytest.mark.parametrize("name", ["../x", "a/../../x", "/x", "..\\x", "C:\\x"])
def test_a_path_out_of_the_folder_is_refused(tmp_path, make, name):
    assert "leaves the bot's folder" in refusal(make(tmp_path / "a", {"bot.py": BOT, name: b""}))


@pytest.mark.parametrize("name", ["data", "bot.toml"])
@pytest.mark.parametrize("target", ["..", "../secret", "{}/secret"])
def test_a_link_out_of_the_folder_is_refused(pack, tmp_path, name, target):
    (tmp_path / "secret").write_text("canary")
    path = pack({"bot.py": BOT, name: Link(target.format(tmp_path))})
    assert f"the link {name} leaves" in refusal(path)


@pytest.mark.parametrize(
    ("kind", "size", "message"),
    [
        (tarfile.CHRTYPE, 0, "is a device"),
        (tarfile.LNKTYPE, 0, "leaves the bot's folder"),
        (tarfile.REGTYPE, 3 << 30, "pass 2 GB"),
        (tarfile.GNUTYPE_LONGNAME, 1 << 30, "index is too large"),
        (tarfile.XHDTYPE, 1 << 30, "index is too large"),
    ],
)
def test_a_tarball_is_refused_from_a_header_alone(tmp_path, kind, size, message):
    info = tarfile.TarInfo("x")
    info.type, info.size, info.linkname = kind, size, "../secret"
    (tmp_path / "a.tgz").write_bytes(gzip.compress(info.tobuf() + bytes(1024)))
    assert message in refusal(tmp_path / "a.tgz")


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("MAX_FILES", 2, "over 2 files"),
        ("MAX_UNPACKED_BYTES", 100, "files pass"),
        ("MAX_DEPTH", 1, "folders deep"),
        ("MAX_LISTED_ENTRIES", 2, "entries"),
    ],
)
def test_an_upload_past_a_limit_is_refused(pack, monkeypatch, limit, value, message):
    monkeypatch.setattr(limits, limit, value)
    assert message in refusal(pack({"bot.py": BOT, "a/b/c": bytes(100), "d": b""}))


def test_a_virtual_environment_does_not_count(pack, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 1)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100)
    files = {"bot.py": BOT, "e/Lib/site-packages/big": bytes(1000), "e/pyvenv.cfg": b""}
    assert read(pack(files)) == {"bot.py": BOT}


def test_archives_nest_three_deep_and_no_more(tmp_path):
    path = zipped(tmp_path / "a", {"bot.py": BOT})
    for _ in range(2):
        zipped(path, {"a.zip": path.read_bytes()})
    assert read(path) == {"bot.py": BOT}
    assert "over 3 deep" in refusal(zipped(path, {"a.zip": path.read_bytes()}))


@pytest.mark.parametrize("make", [zipped, tarball])
def test_an_archive_that_is_cut_short_is_refused(tmp_path, make):
    path = make(tmp_path / "a", {"bot.py": BOT})
    path.write_bytes(path.read_bytes()[:60])
    assert "broken" in refusal(path)


def test_a_tarball_with_a_wrong_checksum_is_refused(tmp_path):
    path = tarball(tmp_path / "a", {"bot.py": BOT})
    data = bytearray(path.read_bytes())
    data[-8] ^= 1
    path.write_bytes(data)
    assert "broken" in refusal(path)


def test_an_encrypted_zip_is_refused(tmp_path):
    path = zipped(tmp_path / "a", {"bot.py": BOT})
    data = bytearray(path.read_bytes())
    data[data.index(b"PK\x01\x02") + 8] |= 1
    path.write_bytes(data)
    assert "without a password" in refusal(path)


def test_a_name_cannot_be_both_file_and_folder(tmp_path):
    assert "both a folder" in refusal(zipped(tmp_path / "a", {"a": b"1", "a/bot.py": BOT}))


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.rar", b"Rar!\x1a\x07", "does not read RAR archives. Pack"),
        ("a.zip", b"7z\xbc\xaf", "does not read 7z"),
        ("a.zip", b"", "broken"),
        ("a.pdf", b"%PDF", "a.pdf is not a bot"),
        ("a.ipynb", b"{}", "Export it"),
        ("mine.py", b"x = 1\nif x", "mine.py, line 2: syntax error"),
        ("mine.py", b"play = 1\nreturn 1", "mine.py, line 2: syntax error"),
        ("mine.py", b"\0\0\0\1\2", "not Python source"),
    ],
)
def test_a_file_that_is_no_bot_gets_its_cure(tmp_path, name, data, message):
    assert message in refusal(folder(tmp_path, {name: data}) / name)


def test_a_costly_ignore_file_is_refused(pack, monkeypatch):
    assert "line 2" in refusal(pack({"bot.py": BOT, ".arenaignore": b"a\n*a*a*a*b"}))
    monkeypatch.setattr(ignored_files, "MAX_IGNORE_SECONDS", -1)
    assert "too long to apply" in refusal(pack({"bot.py": BOT, ".arenaignore": b"*a*a*b"}))


def test_a_missing_path_is_refused(tmp_path):
    assert refusal(tmp_path / "none").startswith("There is no file or folder")


def test_a_name_cannot_command_the_terminal(tmp_path):
    assert "\\x1b[2J" in refusal(zipped(tmp_path / "a", {"\x1b[2J": b""}))

"""Bots' files by content hash."""

import pytest

from arena.store.files import Files, digest_of


@pytest.fixture
def files(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text(name)
    return Files(tmp_path / "bots")


def test_the_digest_goes_by_names_and_contents_and_not_by_order(files, tmp_path):
    a, b = tmp_path / "a", tmp_path / "b"
    assert digest_of({"x": a, "y": b}) == digest_of({"y": b, "x": a})
    others = [{"x": a, "y": b}, {"x": b, "y": a}, {"x": a, "z": b}, {"x": a}]
    assert len(set(map(digest_of, others))) == 4


def test_a_stored_file_does_not_follow_its_source(files, tmp_path):
    digest = files.add({"data/a": tmp_path / "a"})
    (tmp_path / "a").write_text("edited")
    assert (files.folder(digest) / "data" / "a").read_text() == "a"


def test_a_file_that_two_bots_have_is_stored_once(files, tmp_path):
    first = files.add({"weights": tmp_path / "a"})
    second = files.add({"weights": tmp_path / "a", "bot.py": tmp_path / "b"})
    assert first != second
    assert (files.folder(first) / "weights").samefile(files.folder(second) / "weights")

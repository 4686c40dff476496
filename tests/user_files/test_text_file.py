"""Bytes become the text that their author saw."""

import pytest

from arena.errors import ArenaError
from arena.user_files.text_file import EncodingNotice, decode, read_text

SHORT_FILES = ["# {}\nnumpy>=2\n", "{}/\n*.pt\n", 'name = "{}"\n', "numpy  # {}\n"]
WORDS = {"cp1251": ["игрок", "данные", "Кубок весны"], "cp1252": ["größe", "stratégie", "niño"]}


@pytest.mark.parametrize("form", SHORT_FILES)
@pytest.mark.parametrize("word", ["a", "żółw", "模型", *WORDS["cp1251"], *WORDS["cp1252"]])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_short_unicode_files_are_read_rightly(form, word, encoding):
    text, notice = decode(form.format(word).encode(encoding), "a.txt")
    assert text == form.format(word)
    assert (notice is None) == encoding.startswith("utf-8")


@pytest.mark.parametrize(("encoding", "word"), [(it, word) for it in WORDS for word in WORDS[it]])
def test_a_code_page_is_read_and_named_with_an_example(tmp_path, encoding, word):
    (tmp_path / "a").write_bytes(f"numpy>=2  # {word}\r\n".encode(encoding))
    said = f"a.txt is not UTF-8. It was read as {encoding}, which gives `{word.split()[0]}`"
    with pytest.warns(EncodingNotice, match=said):
        assert read_text(tmp_path / "a", "a.txt") == f"numpy>=2  # {word}\n"


def test_a_named_encoding_overrules_the_guess():
    assert decode("Αθηνά\r".encode("cp1253"), "a.txt", "Windows-1253") == ("Αθηνά\n", None)
    assert decode(b"\xef\xbb\xbfa", "a.txt", "utf8").text == "a"


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("utf-8", "a.txt is not in utf-8")]
    + [(name, "There is no encoding") for name in ("klingon", "", "hex", "a\0")],
)
def test_a_wrong_encoding_is_refused(encoding, cause):
    with pytest.raises(ArenaError, match=cause):
        decode(b"caf\xe9", "a.txt", encoding)


def test_bytes_that_no_candidate_reads_are_refused():
    with pytest.raises(ArenaError, match="not plain text"):
        decode(b"\x98\x81\xff", "a.txt")


def test_requirements_written_by_powershell_are_read(tmp_path, recwarn):
    (tmp_path / "r.txt").write_bytes("numpy==2\r\nscipy\r\n".encode("utf-16"))
    assert read_text(tmp_path / "r.txt", "r.txt", quiet=True) == "numpy==2\nscipy\n"
    assert not recwarn


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(ArenaError, match="Cannot read"):
        read_text(tmp_path / "none.txt", "none.txt")

"""What one Python file brings from beside it."""

import pytest

from arena.errors import ArenaError
from tests.intake.making import BOT, Link, folder, name_of, read


@pytest.mark.parametrize("name", ["Mine.PY", "Mine.py.txt", "Mine"])
def test_a_file_that_needs_nothing_comes_alone_as_bot_py(tmp_path, name):
    source = b"import random\n" + BOT
    folder(tmp_path, {name: source, "random.py": BOT, "bot.py": BOT, "notes.txt": b""})
    assert read(tmp_path / name) == {"bot.py": source}
    assert name_of(tmp_path / name) == "Mine"


def test_imports_and_named_data_come_too(tmp_path):
    wanted = {
        "mine.py": b"import aid\nfrom loose import one\nopen('w.json')\n" + BOT,
        "aid.py": b"from pack.a import b\nimport pack\nHERE / 'data' / 'book.bin'\n'.', '../up'",
        "pack/__init__.py": b"",
        "pack/a.py": b"import deep",
        "deep.py": b"",
        "loose/one.py": b"from . import two",
        "loose/two.py": b"",
        "w.json": b"",
        "data/book.bin": b"",
    }
    others = {"other.py": BOT, "data/big.bin": b"", "loose/three.py": b"", "../up": b""}
    path = folder(tmp_path / "in", wanted | others) / "mine.py"
    assert read(path) == wanted | {"bot.toml": b'python = "mine.py"\n'}
    assert read(path, alone=True) == {"bot.py": wanted["mine.py"]}


def test_a_helper_with_an_upper_case_suffix_is_found(tmp_path):
    folder(tmp_path, {"bot.py": b"import aid\n" + BOT, "aid.PY": b""})
    assert set(read(tmp_path / "bot.py")) == {"bot.py", "aid.py"}


@pytest.mark.parametrize(
    ("beside", "comes"),
    [
        ({"requirements.txt": b"rich\nNumPy>=2"}, True),
        ({"requirements.txt": b"django"}, False),
        ({"requirements.txt": b"numpy", "other.py": b""}, False),
    ],
)
def test_requirements_come_only_if_plainly_its_own(tmp_path, beside, comes):
    folder(tmp_path, {"bot.py": b"import numpy\n" + BOT} | beside)
    assert ("requirements.txt" in read(tmp_path / "bot.py")) == comes


def test_a_named_link_out_of_the_folder_is_refused(tmp_path):
    files = {"bot.py": b"open('w')\n" + BOT, "w": Link("../secret"), "../secret": b""}
    with pytest.raises(ArenaError, match="the link w leaves"):
        read(folder(tmp_path / "in", files) / "bot.py")

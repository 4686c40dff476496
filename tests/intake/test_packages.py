"""A bot in a package finds its imports, however its project is laid out and handed in."""

import sys

import pytest

from arena.referee.manifest import read_manifest
from arena.sdk.loading import load_bot
from tests.intake.making import BOT, folder, read

PICK = b"def pick():\n    return 'picked'\n"
PROJECT = {"pyproject.toml": b"", "tests/test_bot.py": b"from mybot.bot import play\n"}


def bot(imports):
    return f"{imports}\ndef play(view):\n    return pick()\n".encode()


def package(at, imports, first_file=b""):
    files = {"bot.py": bot(imports), "strategy.py": PICK, "__init__.py": first_file}
    return {at + name: data for name, data in files.items() if data is not None}


@pytest.fixture
def plays(tmp_path, monkeypatch):
    """Return whether an upload plays from a folder that has only what is stored of it."""
    monkeypatch.setattr(sys, "path", sys.path[:])

    def plays(upload):
        stored = folder(tmp_path.resolve() / "stored", read(upload))
        return load_bot(stored / read_manifest(stored).python, stored).make().play(None) == "picked"

    yield plays
    for name in list(sys.modules):
        if name.partition(".")[0] in ("bot", "_bot", "mybot", "src", "common", "strategy"):
            del sys.modules[name]


IMPORTS = [
    "from mybot.strategy import pick",
    "from .strategy import pick",
    "from . import strategy\npick = strategy.pick",
    "from mybot import (\n    strategy)\npick = strategy.pick",
    "import mybot.strategy\npick = mybot.strategy.pick",
]


@pytest.mark.parametrize("imports", IMPORTS)
@pytest.mark.parametrize("first_file", [b"from .bot import play\n", None])
@pytest.mark.parametrize("handed_in", ["", "src", "src/mybot", "src/mybot/bot.py"])
def test_any_part_of_a_project_that_holds_the_bot_plays(
    plays, tmp_path, imports, first_file, handed_in
):
    project = folder(tmp_path / "mybot", PROJECT | package("src/mybot/", imports, first_file))
    assert plays(project / handed_in)


LAYOUTS = {
    "flat": PROJECT | package("mybot/", IMPORTS[0]),
    "only the package": package("mybot/", IMPORTS[0]),
    "only its files": package("", IMPORTS[1]),
    "src as a package": package("src/mybot/", "from src.mybot.strategy import pick"),
    "a package called bot": PROJECT | package("bot/", "from bot.strategy import pick"),
    "a package called random": PROJECT | package("random/", IMPORTS[1]),
    "a module called as its package": package("mybot/", IMPORTS[0]) | {"mybot/mybot.py": b""},
    "a module called as one of Python's": PROJECT
    | package("mybot/", IMPORTS[1] + "\nfrom wave import open")
    | {"mybot/wave.py": b""},
    "modules as scripts": PROJECT | package("mybot/", "from strategy import pick", b"1 / 0"),
    "both kinds of import": package("mybot/", "from .middle import pick")
    | {"mybot/middle.py": IMPORTS[0].encode()},
    "a subpackage": {"mybot/bots/bot.py": bot("from ..strategy import pick")}
    | {"mybot/strategy.py": PICK},
    "play in __init__": PROJECT | {"mybot/__init__.py": bot(IMPORTS[1]), "mybot/strategy.py": PICK},
    "a bot above src": {"bot.py": bot(IMPORTS[0]), "src/mybot/strategy.py": PICK},
    "a helper above the bot": {"src/bot.py": bot("from common import pick"), "common.py": PICK},
    "a copy that pip built": package("mybot/", IMPORTS[0]) | package("build/lib/mybot/", ""),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_other_layouts_play(plays, pack, layout):
    assert plays(pack(LAYOUTS[layout]))


@pytest.mark.parametrize("name", ["numpy", "random", "helper"])
def test_a_folder_that_only_shares_its_name_with_an_import_is_no_package(pack, name):
    files = {"bot.py": f"import {name}\n".encode() + BOT, "helper.py": b""}
    assert read(pack({f"{name}/{file}": data for file, data in files.items()})) == files


def test_the_requirements_of_a_package_stay_at_the_top(pack):
    files = package("mybot/", IMPORTS[0]) | {"mybot/requirements.txt": b""}
    assert "requirements.txt" in read(pack(files))


@pytest.mark.parametrize("imports", ["from ...secret import pick", "import outer.secret"])
def test_imports_alone_take_no_file_from_above_a_lone_files_folder(tmp_path, imports):
    files = {"a/b/bot.py": bot(imports + "\n'key.txt'"), "secret.py": PICK, "key.txt": b""}
    assert list(read(folder(tmp_path / "outer", files) / "a/b/bot.py")) == ["bot.py"]


def test_a_bot_that_falls_back_on_plain_imports_stays_beside_its_data(pack):
    imports = f"try:\n    {IMPORTS[0]}\nexcept ImportError:\n    from strategy import pick"
    assert read(pack(package("mybot/", imports))) == package("", imports)

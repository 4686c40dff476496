"""Which object in a file is the bot."""

import sys

import pytest

from arena.sdk.loading import MAX_TABLES, NoBotError, load_bot

FUNCTION = "def play(view): ...\n"


def playing_class(name, base=""):
    return f"class {name}({base}):\n    def play(self, view): ...\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])

    def load(source):
        (tmp_path / "bot.py").write_text(source)
        return load_bot(tmp_path / "bot.py")

    yield load
    for name in ("bot", "brains"):
        sys.modules.pop(name, None)


def test_a_function_plays_every_table(load):
    bot = load(FUNCTION + playing_class("Unused"))
    assert bot.make() is bot.make() is sys.modules["bot"]
    assert bot.max_tables == MAX_TABLES


@pytest.mark.parametrize(
    ("source", "chosen"),
    [
        (playing_class("Mine"), "Mine"),
        (playing_class("Base") + playing_class("Mine", "Base"), "Mine"),
        (playing_class("Other") + playing_class("Bot"), "Bot"),
        ("from arena.durak import Round\n" + playing_class("Mine"), "Mine"),
        ("from arena.durak import Round\nfrom brains import Clever", "Clever"),
    ],
)
def test_the_class_that_plays_is_found(load, tmp_path, source, chosen):
    (tmp_path / "brains.py").write_text(playing_class("Clever"))
    assert type(load(source).make()).__name__ == chosen


@pytest.mark.parametrize(
    ("source", "tables"),
    [
        (FUNCTION + "max_tables = 3", 3),
        (playing_class("Bot") + "max_tables = 3", 3),
        (playing_class("Bot") + "    max_tables = 1", 1),
        (FUNCTION + "max_tables = 10**12", MAX_TABLES),
    ],
)
def test_max_tables_is_read_from_the_class_or_the_module(load, source, tables):
    assert load(source).max_tables == tables


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("play = 3", "bot.py has no play"),
        (playing_class("One") + playing_class("Two"), "One and Two each have a play method"),
        (FUNCTION + "max_tables = 0", "max_tables must be a whole number from 1, not 0"),
        (FUNCTION + "max_tables = 'all'", "max_tables must be a whole number from 1, not 'all'"),
    ],
)
def test_a_file_without_one_clear_bot_is_refused(load, source, message):
    with pytest.raises(NoBotError, match=message):
        load(source)

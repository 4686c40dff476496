"""Parameters after a bot's name."""

import pytest

from arena.contest import ArenaError
from arena.contest.roster.parameters import split


@pytest.mark.parametrize(
    ("text", "bot", "variants"),
    [
        ("mine", "mine", [""]),
        (r"C:\bots\a=b.py", r"C:\bots\a=b.py", [""]),
        (r"C:\bots\mine.py:depth=3", r"C:\bots\mine.py", ["depth=3"]),
        ("mine@2:risk=0.5, depth=3", "mine@2", ["depth=3,risk=0.5"]),
        ("mine:n=9..11", "mine", ["n=9", "n=10", "n=11"]),
        ("mine:n=0.1..0.35..0.1", "mine", ["n=0.1", "n=0.2", "n=0.3"]),
        ("mine:a=0..1,b=x", "mine", ["a=0,b=x", "a=1,b=x"]),
        ("mine:style=calm|wild", "mine", ["style=calm", "style=wild"]),
    ],
)
def test_each_variant_is_spelt_one_way(text, bot, variants):
    assert split(text) == (bot, variants)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("mine:depth=", "write parameters as in mine:depth=3"),
        ("mine:a=1,a=2", "each name once"),
        ("mine:a=x||y", "each option once"),
        ("mine:a=3..1", "not a range"),
        ("mine:a=1..2..0", "not a range"),
        ("mine:a=1..999999999", "more than 1,000"),
        ("mine:a=1..40,b=1..40", "more than 1,000"),
    ],
)
def test_nonsense_is_refused_with_the_cause(text, cause):
    with pytest.raises(ArenaError, match=cause):
        split(text)

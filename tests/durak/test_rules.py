"""Rule sets, their spelling, and the mixes that cannot be played."""

from dataclasses import asdict
from itertools import product

import pytest

from arena.durak import Rules

BASIC = {
    "max_attacks": None,
    "throw_in_after_take": False,
    "draws": False,
    "transfer": False,
    "beat_any_suit": False,
    "points_to_win": 5,
    "players": 2,
    "teams": False,
}
PODKIDNOY = BASIC | {"max_attacks": 6, "throw_in_after_take": True, "draws": True}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("basic", BASIC),
        ("podkidnoy", PODKIDNOY),
        ("perevodnoy", PODKIDNOY | {"transfer": True}),
        ("basic,max_attacks=6", BASIC | {"max_attacks": 6}),
        ("podkidnoy,max_attacks=none,draws=no", BASIC | {"throw_in_after_take": True}),
        (" Basic , Beat-Any-Suit = TRUE ", BASIC | {"beat_any_suit": True}),
        ("basic,draws", BASIC | {"draws": True}),
        ("points_to_win=3", BASIC | {"points_to_win": 3}),
        ("basic,teams=yes,players=4", BASIC | {"players": 4, "teams": True}),
    ],
)
def test_a_rule_set_is_read_with_its_changes(text, options):
    assert asdict(Rules.parse(text)) == options


def test_the_default_is_basic():
    assert asdict(Rules()) == BASIC


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("basic,draws=no", "basic"),
        ("basic,max_attacks=6,draws,throw_in_after_take", "podkidnoy"),
        ("podkidnoy,transfer", "perevodnoy"),
        ("podkidnoy,max_attacks=none", "podkidnoy,max_attacks=none"),
        ("basic,players=3,max_attacks=1", "basic,max_attacks=1,players=3"),
    ],
)
def test_rules_are_spelled_from_the_nearest_rule_set(text, spelling):
    assert str(Rules.parse(text)) == spelling


def test_every_mix_of_options_reads_back_from_its_spelling():
    flags = [(False, True)] * 5
    for values in product((None, 1, 6), *flags[:4], (1, 5), (2, 4), flags[4]):
        options = dict(zip(BASIC, values, strict=True))
        if not options["teams"] or (options["players"] == 4 and not options["transfer"]):
            assert Rules.parse(str(Rules(**options))) == Rules(**options)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "unknown rule set ''"),
        ("poker", "unknown rule set 'poker': choose from basic, podkidnoy, perevodnoy"),
        ("basic,jokers=2", "unknown option 'jokers': choose from max_attacks"),
        ("basic,draws=maybe", "draws must be true or false"),
        ("basic,draws=1", "draws must be true or false"),
        ("basic,max_attacks", "max_attacks must be a whole number"),
        ("basic,max_attacks=0", "max_attacks must be a whole number from 1"),
        ("basic,max_attacks=-1", "max_attacks must be a whole number from 1"),
        ("basic,points_to_win=0", "points_to_win must be a whole number from 1"),
        ("basic,points_to_win=none", "points_to_win must be a whole number"),
        ("basic,players=1", "players must be a whole number from 2 to 5"),
        ("basic,players=6", "players must be a whole number from 2 to 5"),
        ("basic,teams", "need 4 players, not 2"),
        ("basic,teams,players=5", "need 4 players, not 5"),
        ("perevodnoy,teams,players=4", "teams cannot play with transfers"),
    ],
)
def test_impossible_rules_are_refused_with_the_cause(text, message):
    with pytest.raises(ValueError, match=message):
        Rules.parse(text)

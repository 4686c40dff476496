"""Lists the kinds of tournament. A new one is a subclass of `Format`, and a line here."""

from arena.contest.formats.duel import Duel
from arena.contest.formats.gauntlet import Gauntlet
from arena.contest.formats.interface import Format
from arena.contest.formats.knockout import KnockoutFormat
from arena.contest.formats.ladder import Ladder
from arena.contest.formats.match import Match
from arena.contest.formats.pass_mark import PassMark
from arena.contest.formats.round_robin import RoundRobin
from arena.contest.formats.swiss import SwissFormat
from arena.contest.formats.tuning import Tuning

FORMATS: dict[str, Format] = {
    each.name: each
    for each in (
        RoundRobin(),
        Gauntlet(),
        Match(),
        Duel(),
        Ladder(),
        Tuning(),
        PassMark(),
        KnockoutFormat(),
        SwissFormat(),
    )
}
RUNG_FORMATS = [name for name, each in FORMATS.items() if each.is_rung]

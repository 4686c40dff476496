"""What is shown of a wide field is bounded, and what programs get is whole."""

import json
import pickle
import random
from collections import defaultdict
from dataclasses import asdict
from datetime import datetime
from itertools import combinations

import numpy as np
import pytest

from arena import contest
from arena.contest.roster.entrants import Entrant
from arena.contest.rounds.records import lost_rounds
from arena.contest.tournament.catalog import find, played_meetings
from arena.ratings import fit, normal
from arena.ratings.circles import circles
from arena.ratings.share import Share
from arena.server.html import bodies
from arena.store.home import database_of
from tests.bench.ratings import world
from tests.contest.ranking.test_ranking import store


def made_up(home, bots, lineups):
    coin = random.Random(1)

    def series():
        return " ".join(coin.choices(["12", "21", "11"], [5, 4, 1], k=coin.randint(1, 4)))

    entrants = [Entrant(f"bot{number}", 1, str(number)) for number in range(bots)]
    return store(home, entrants, *(f"{series()}|{series()}" for _ in lineups), lineups=lineups)


@pytest.fixture
def wide(home):
    """Each of 110 bots meets the next five."""
    return made_up(
        home, 110, [(bot, (bot + gap) % 110) for bot in range(110) for gap in range(1, 6)]
    )


def test_the_terminal_shows_the_best_and_says_how_to_get_the_rest(wide, cli):
    shown = cli("tournament", "show", wide).stdout
    assert len(shown.splitlines()) < 280
    assert f"first 100 of 110 bots. For all: arena rankings --tournament {wide} --all" in shown
    assert f"For every pairing: arena tournament show {wide} --json" in shown
    assert "\n101 " not in cli("rankings", "--details").stdout
    assert cli("rankings", "--details", "--all").stdout.count("\n110 ") == 3


def test_a_page_ranks_everyone_and_crosses_the_best_without_making_every_cell(wide, home):
    report = contest.report(home, wide)
    html = bodies.tournament(report)
    assert html.count('<th scope="row">') == 110 + 100
    assert "the first 100 of 110 bots" in html
    assert "cells" not in vars(report.cross_table)


def test_the_corner_of_a_gauntlet_has_the_opponents_that_its_rows_met(home, cli):
    entrants = [Entrant(f"bot{number}", 1, str(number)) for number in range(40)]
    name = store(home, entrants, *["12|21"] * 39, lineups=[(bot, 0) for bot in range(1, 40)])
    shown = cli("tournament", "show", name).stdout
    assert "v 40" in shown and shown.count("100 (") == 12


@pytest.mark.parametrize("lineups", [[], [(0, 1), (2, 1), (1, 0), (3, 0)]])
def test_streamed_json_is_the_whole_report(home, cli, lineups):
    entrants = [Entrant(f"bot{number}", 1, str(number)) for number in range(5)]
    name = made_up(home, 5, lineups) if lineups else store(home, entrants, None)
    report = contest.report(home, name)
    whole = asdict(report)
    whole["cross_table"]["cells"] = [
        {"row": row, "column": column, **cell._asdict()}
        for (row, column), cell in sorted(report.cross_table.cells.items())
    ]
    expected = json.dumps(whole, indent=2, default=datetime.isoformat)
    assert cli("tournament", "show", name, "--json").stdout == expected + "\n"


def test_cells_and_first_losses_are_those_of_a_plain_count(home):
    name = made_up(home, 6, [*combinations(range(6), 2), *combinations(range(5, 0, -1), 2)] * 2)
    report = pickle.loads(pickle.dumps(contest.report(home, name)))
    shares, losses, place = defaultdict(Share), {}, report.entry_order
    with database_of(home).reading() as session:
        for meeting, results in played_meetings(session, find(session, name)):
            one, other = (place[bot] for bot in meeting.lineup)
            lost = [(place[bot], round_) for bot, round_ in lost_rounds(name, meeting, results)]
            losses = dict(reversed(lost)) | losses
            behind, ahead = (sum(bot == it for bot, _ in lost) for it in (one, other))
            drawn = sum(map(len, results)) - len(lost)
            shares[one, other].add(ahead, drawn, behind)
            shares[other, one].add(behind, drawn, ahead)
    cells = {pair: (it.value, *it.interval(), it.rounds) for pair, it in shares.items()}
    assert report.cross_table.row(2) == {column: cells[2, column] for column in (0, 1, 3, 4, 5)}
    assert report.cross_table == contest.CrossTable(cells=cells, circles=[])
    assert report.first_losses == [losses[bot] for bot in range(6)]


def test_the_fit_does_not_depend_on_its_blocks_or_its_damping(monkeypatch):
    rng = np.random.default_rng(0)
    evidence = world.play(rng, world.field(rng, 12, world.WIDE), world.all_pairings(12, 2))
    whole = fit.fit(evidence, 12, world.ENVIRONMENT)
    monkeypatch.setattr(fit, "_BLOCK", 7)
    monkeypatch.setattr(fit, "_UNDAMPED_FROM_PAIRINGS", 0)
    for one, other in zip(whole, fit.fit(evidence, 12, world.ENVIRONMENT), strict=True):
        assert one == pytest.approx(other, abs=1e-8)


def test_the_tabled_v_is_the_exact_one():
    x = np.random.default_rng(0).uniform(-30, 30, 10_000)
    assert np.abs(normal.after_win(x, 0 * x)[0] - normal.pdf(x) / normal.cdf(x)).max() < 1e-11


def test_a_field_full_of_upsets_gives_the_first_few_of_its_shortest_circles():
    upper = np.triu(np.random.default_rng(0).random((200, 200)) < 0.5, 1)
    beats = upper | np.tril(~upper.T, -1)
    found = circles(beats)
    assert len(found) == 20 and found == sorted(found)
    assert all(beats[a, b] and beats[b, c] and beats[c, a] for a, b, c in found)

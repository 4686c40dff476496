"""Rankings, from results that are written down here instead of played."""

import pytest
from sqlmodel import select

from arena import contest
from arena.contest.catalog import Plan, create, find
from arena.contest.entrants import Entrant
from arena.ratings.model import Environment, Game, rate_in_order
from arena.store.home import database_of
from arena.store.tables import EntrantRow, MeetingRow

ANN, BOB, CY = (Entrant(name, 1, name) for name in ("ann", "bob", "cy"))
SHORT = contest.Rules(points_to_win=1)
FIRST_WINS_BOTH = "12|21"


def store(home, entrants, *results, rules=SHORT, seed=None, kind="round-robin", benched=None):
    """A tournament of two bots, with each meeting's results in their stored form."""
    settings = contest.Settings(seed=seed, rules=rules)
    plan = Plan(format=kind, entrants=entrants, lineups=[(0, 1)] * len(results), settings=settings)
    name = create(home, plan, None)
    with database_of(home).writing() as session:
        row = find(session, name)
        for meeting in session.exec(select(MeetingRow).where(MeetingRow.tournament_id == row.id)):
            meeting.results = results[meeting.number - 1]
        if benched is not None:
            session.get_one(EntrantRow, (row.id, benched)).benched_after = 2
    return name


def records(standings):
    return [(each.label, each.rounds_won, each.rounds_lost) for each in standings]


def test_a_new_home_ranks_nobody(home):
    assert contest.rankings(home) == []


def test_the_overall_ranking_pools_tournaments(home):
    first = store(home, [ANN, BOB], FIRST_WINS_BOTH)
    store(home, [BOB, CY], FIRST_WINS_BOTH)
    assert records(contest.rankings(home)) == [("ann", 2, 0), ("bob", 2, 2), ("cy", 0, 2)]
    assert records(contest.rankings(home, first)) == [("ann", 2, 0), ("bob", 0, 2)]


def test_each_rule_set_has_its_own_ranking_and_the_latest_is_the_default(home, cli):
    store(home, [ANN, BOB], FIRST_WINS_BOTH)
    store(home, [CY, ANN], FIRST_WINS_BOTH, rules=contest.Rules(points_to_win=1, max_attacks=6))
    assert records(contest.rankings(home)) == [("cy", 2, 0), ("ann", 0, 2)]
    assert records(contest.rankings(home, rules=SHORT)) == [("ann", 2, 0), ("bob", 0, 2)]
    assert contest.rankings(home, rules=contest.Rules()) == []
    assert "--rules: basic,points_to_win=1\n" in cli("rankings").stderr


def test_a_repeated_series_counts_once_however_the_bots_were_named(home):
    store(home, [ANN, BOB], FIRST_WINS_BOTH, seed="s")
    once = contest.rankings(home)
    store(home, [ANN, BOB], FIRST_WINS_BOTH, seed="s")
    store(home, [BOB, ANN], "21|12", seed="s")
    assert contest.rankings(home) == once


def test_other_deals_between_the_same_bots_count(home):
    store(home, [ANN, BOB], FIRST_WINS_BOTH, seed="s")
    store(home, [ANN, BOB], FIRST_WINS_BOTH, FIRST_WINS_BOTH, seed="s")
    store(home, [ANN, BOB], FIRST_WINS_BOTH, seed="t")
    assert records(contest.rankings(home)) == [("ann", 6, 0), ("bob", 0, 6)]


def test_matches_are_not_ranked(home):
    store(home, [ANN, BOB], FIRST_WINS_BOTH)
    before = contest.rankings(home)
    store(home, [CY, ANN], FIRST_WINS_BOTH, kind="match")
    store(home, [CY, ANN], None, kind="match", rules=contest.Rules())
    assert contest.rankings(home) == before


def test_each_version_has_its_own_rating(home):
    store(home, [ANN._replace(version=2, digest="new"), ANN], FIRST_WINS_BOTH)
    assert records(contest.rankings(home)) == [("ann@2", 2, 0), ("ann@1", 0, 2)]


def test_a_drawn_round_is_counted_and_rated_as_a_draw(home):
    store(home, [ANN, BOB], "11 12|21", rules=contest.Rules(points_to_win=1, draws=True))
    games = [Game(((0,), (1,)), places) for places in ((1, 1), (1, 2), (1, 2))]
    ann = contest.rankings(home)[0]
    assert (ann.rounds_won, ann.rounds_drawn, ann.series_won, ann.series_drawn) == (2, 1, 2, 0)
    assert (ann.mu, ann.sigma) == rate_in_order(games, 2, Environment())[0]


def test_a_benched_bot_is_last_and_beating_it_earns_nothing(home):
    store(home, [ANN, BOB], FIRST_WINS_BOTH)
    before = contest.rankings(home)
    for _ in range(2):
        store(home, [BOB, CY], "12,1:timeout|21,0:timeout", seed="s", benched=1)
    *others, cy = contest.rankings(home)
    assert others == before
    assert (cy.name, cy.rounds_lost, cy.faults) == ("cy", 2, 2)
    assert "timeout" in cy.benched


def test_an_unfinished_tournament_ranks_what_was_played(home, cli):
    name = store(home, [ANN, BOB], FIRST_WINS_BOTH, None)
    assert records(contest.rankings(home)) == [("ann", 2, 0), ("bob", 0, 2)]
    shown = cli("tournament", "show", name)
    assert "2 of 4 series" in shown.stdout
    assert f"arena tournament resume {name}" in shown.stderr


def test_ratings_are_trueskill_over_the_exported_rounds_in_order(cup):
    names = ["mine", "lowest", "random"]
    games = [
        Game(tuple((names.index(bot),) for bot in each.bots), each.record.outcome.places)
        for each in contest.export(cup, "cup")
    ]
    expected = rate_in_order(games, 3, Environment(draw_probability=0.0))
    for each in contest.rankings(cup):
        assert (each.mu, each.sigma) == pytest.approx(expected[names.index(each.name)])

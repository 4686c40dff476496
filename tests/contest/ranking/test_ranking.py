"""Rankings, from results that are written down here instead of played."""

import csv
import json
from itertools import combinations

import pytest
from sqlmodel import select

from arena import contest
from arena.contest.formats import FORMATS
from arena.contest.formats.interface import Plan
from arena.contest.lifecycle.creating import create
from arena.contest.ranking.standings import standings
from arena.contest.ranking.tally import Tally, overall_tally
from arena.contest.roster.entrants import Entrant
from arena.contest.tournament.catalog import find
from arena.ratings.model import Environment, RatedRound, rate_in_order
from arena.referee.job import Meeting
from arena.referee.results import time_bucket
from arena.store.home import database_of
from arena.store.results import read_results
from arena.store.tables import EntrantRow, MeetingRow

ANN, BOB, CY = (Entrant(name, 1, name) for name in ("ann", "bob", "cy"))
SHORT = contest.Rules(points_to_win=1)
FIRST_WINS_BOTH = "12|21"


def store(home, entrants, *results, kind="round-robin", benched=None, lineups=None, **settings):
    """A tournament, by default of two bots, with each meeting's results in their stored form."""
    settings = contest.Settings(**{"rules": SHORT} | settings)
    lineups = lineups or [(0, 1)] * len(results)
    plan = Plan(format=FORMATS[kind], entrants=entrants, lineups=lineups, settings=settings)
    name = create(home, plan, None)
    with database_of(home).writing() as session:
        row = find(session, name)
        for meeting in session.exec(select(MeetingRow).where(MeetingRow.tournament_id == row.id)):
            text = results[meeting.number - 1]
            meeting.results = None if text is None else read_results(text)
        if benched is not None:
            session.get_one(EntrantRow, (row.id, benched)).benched_after = 2
    return name


def records(ranked):
    return [(each.label, each.rounds_won, each.rounds_lost) for each in ranked]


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
    games = [RatedRound(((0,), (1,)), places) for places in ((1, 1), (1, 2), (1, 2))]
    ann = contest.rankings(home, method="classic")[0]
    assert (ann.rounds_won, ann.rounds_drawn, ann.series_won, ann.series_drawn) == (2, 1, 2, 0)
    assert (ann.mu, ann.sigma) == pytest.approx(tuple(rate_in_order(games, 2, Environment())[0]))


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


def test_classic_ratings_are_trueskill_over_the_exported_rounds_in_order(cup):
    names = ["mine", "lowest", "random"]
    games = [
        RatedRound(tuple((names.index(bot),) for bot in each.bots), each.record.outcome.places)
        for each in contest.export(cup, "cup")
    ]
    expected = rate_in_order(games, 3, Environment(draw_probability=0.0))
    for each in contest.rankings(cup, method="classic"):
        assert (each.mu, each.sigma) == pytest.approx(tuple(expected[names.index(each.name)]))


def test_the_fit_does_not_depend_on_the_order_of_play_and_classic_does(home):
    results = ["12|21"] * 6 + ["21|12"] * 3
    for method in ("fit", "classic"):
        one, other = (
            contest.rankings(home, store(home, [ANN, BOB], *order, method=method))
            for order in (results, results[::-1])
        )
        assert (one == other) == (method == "fit")


def test_a_tournament_is_not_rated_by_another_method_than_its_own(home, cli):
    name = store(home, [ANN, BOB], FIRST_WINS_BOTH)
    refusal = cli("rankings", "--tournament", name, "--method", "classic", exits=1).stderr
    assert "fixed at its start" in refusal
    assert "classic" in cli("rankings", "--method", "elo", exits=2).stderr


def test_spans_and_words_say_which_places_are_too_close_to_call(home, cli):
    store(home, [ANN, BOB], *[FIRST_WINS_BOTH] * 20)
    store(home, [BOB, CY], *["12|21", "21|12"] * 10, FIRST_WINS_BOTH)
    spans = [(each.rank_best, each.rank_worst) for each in contest.rankings(home)]
    assert spans == [(1, 1), (2, 3), (2, 3)]
    assert "Too close to call: neighbours in places 2-3." in cli("rankings").stdout


def test_bots_that_never_met_are_not_comparable(home, cli):
    dee, eve = Entrant("dee", 1, "dee"), Entrant("eve", 1, "eve")
    store(home, [CY, dee], *[FIRST_WINS_BOTH] * 20)
    store(home, [ANN, BOB], *[FIRST_WINS_BOTH] * 30)
    store(home, [ANN, eve], None)
    ranked = [(it.name, it.group, it.rank_best, it.rank_worst) for it in contest.rankings(home)]
    assert ranked == [
        *(("ann", 1, 1, 4), ("bob", 1, 2, 5), ("cy", 2, 1, 4), ("dee", 2, 2, 5)),
        ("eve", None, 1, 5),
    ]
    assert "Not comparable: the bots listed 1-2 and 3-4" in cli("rankings").stdout


def test_a_tally_of_some_bots_has_their_results_among_themselves(home):
    new = Entrant("new", 1, "new")
    store(home, [ANN, BOB], FIRST_WINS_BOTH)
    store(home, [BOB, CY], FIRST_WINS_BOTH)
    with database_of(home).reading() as session:
        tally = overall_tally(session, SHORT, only=[new, CY, BOB])
    bots, scores, _ = tally.counts.evidence()
    assert tally.entrants == [new, CY, BOB]
    assert (bots.tolist(), scores.tolist()) == ([[2, 1]], [[2, 0, 0]])


def test_standings_need_no_database(home):
    results, lineups = ["12|21", "12,1:crash"], [(0, 1), (0, 2)]
    name = store(home, [ANN, BOB, CY], *results, lineups=lineups, benched=2)
    meetings = zip(map(Meeting, (1, 2), lineups), map(read_results, results), strict=True)
    tally = Tally.of(SHORT, [ANN, BOB, CY], meetings, {2})
    ranked = list(standings(tally, "fit", Environment(draw_probability=0.0)).values())
    assert ranked == contest.rankings(home, name)
    assert (ranked[2].series_lost, ranked[2].series_drawn, ranked[2].faults) == (1, 0, 1)


def test_a_table_of_three_is_ranked_by_places(home):
    rules = contest.Rules(points_to_win=1, players=3)
    name = store(home, [ANN, BOB, CY], *["123|231|312"] * 20, lineups=[(0, 1, 2)] * 20, rules=rules)
    report = contest.report(home, name)
    assert records(report.standings) == [("ann", 60, 0), ("bob", 0, 0), ("cy", 0, 60)]
    assert [(it.rank_best, it.rank_worst) for it in report.standings] == [(1, 1), (2, 2), (3, 3)]
    assert report.rounds_ahead == [[0, 60, 60], [0, 0, 60], [0, 0, 0]]


def test_the_bot_whose_team_always_wins_is_surely_first(home):
    rules = contest.Rules(points_to_win=1, players=4, teams=True)
    lineups = [(0, 1, 2, 3), (0, 2, 1, 3), (0, 1, 3, 2)] * 10
    entrants = [ANN, BOB, CY, Entrant("dee", 1, "dee")]
    store(home, entrants, *["1212|2121|1212|2121"] * 30, lineups=lineups, rules=rules)
    ann, *others = contest.rankings(home)
    assert (ann.name, ann.rounds_won, ann.rank_worst) == ("ann", 120, 1)
    assert [(it.rounds_won, it.rank_best, it.rank_worst) for it in others] == [(40, 2, 4)] * 3


def test_the_cross_table_points_out_a_circle(home, cli):
    lineups = [(0, 1), (1, 2), (2, 0)] * 10
    name = store(home, [ANN, BOB, CY], *[FIRST_WINS_BOTH] * 30, lineups=lineups)
    shown = cli("tournament", "show", name).stdout
    assert "ann beats bob beats cy beats ann" in shown
    assert ["1", "ann", "-", "100", "(83-100)", "0", "(0-17)"] in map(str.split, shown.splitlines())


def test_thirty_bots_are_shown_in_80_columns(home, cli):
    entrants = [Entrant(f"contestant-{number}", 1, str(number)) for number in range(30)]
    lineups = list(combinations(range(30), 2))
    name = store(home, entrants, *[FIRST_WINS_BOTH] * len(lineups), lineups=lineups)
    _, *lines = cli("tournament", "show", name).stdout.splitlines()
    assert max(map(len, lines)) <= 80
    assert "".join(lines).count("(") == 30 * 29


def test_details_give_times_faults_by_reason_and_versions(home, cli):
    store(home, [ANN._replace(version=2, digest="new"), ANN], "12,1:timeout|21,0:crash")
    with database_of(home).writing() as session:
        answers = {time_bucket(1 / 1024): 98, time_bucket(1 / 8): 2}
        session.get_one(EntrantRow, (1, 1)).timings = {"answers": answers, "slowest": 0.4}
    lines = [" ".join(line.split()) for line in cli("rankings", "--details").stdout.splitlines()]
    assert "2 ann@1 1 timeout, 1 crash 0.977 125.0 400.0" in lines
    assert [line.split()[0] for line in lines[-2:]] == ["ann@1", "ann@2"]
    new, old = json.loads(cli("rankings", "--details", "--json").stdout)
    assert (new["answer_p99_ms"], old["answer_p99_ms"]) == (None, 125)
    assert (old["faults_by_reason"]["crash"], old["faults_by_reason"]["memory"]) == (1, 0)


def test_a_name_that_looks_like_a_number_stays_text_in_csv(home, cli):
    store(home, [ANN._replace(name="007"), BOB._replace(parameters="depth=3")], FIRST_WINS_BOTH)
    rows = csv.DictReader(cli("rankings", "--csv").stdout.splitlines())
    assert [(row["name"], row["parameters"]) for row in rows] == [
        ('="007"', ""),
        ("bob", "depth=3"),
    ]

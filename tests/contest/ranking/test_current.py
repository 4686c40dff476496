"""The ranking of the current versions, from results that are written down."""

import csv
import json

import pytest

from arena import contest
from arena.contest.ranking import tally
from arena.contest.roster.entrants import Entrant
from arena.contest.roster.status import status_of
from arena.hosting.access import CONSOLE
from arena.hosting.organiser import organising
from arena.hosting.public.board import board
from arena.hosting.public.history import record_ratings
from arena.server.html import bodies
from tests.contest.ranking.test_ranking import FIRST_WINS_BOTH, SHORT, store
from tests.server.browsing import stored_version
from tests.server.serving import GOOD_BOT

WINS = [FIRST_WINS_BOTH] * 20


def upload(home, name, mark=""):
    version = stored_version(home, name, f"{GOOD_BOT}# {name}{mark}\n")
    return Entrant(name, version, status_of(home, name).digest)


@pytest.fixture
def field(home):
    """Cy has beaten bob, and bob ann."""
    home.path.mkdir(exist_ok=True)
    (home.path / "arena.toml").write_text('rules = "points_to_win=1"')
    ann, bob, cy = (upload(home, name) for name in ("ann", "bob", "cy"))
    store(home, [cy, bob], *WINS)
    store(home, [bob, ann], *WINS)
    return ann, bob, cy


def places(home):
    return [(it.label, it.place, it.rank_best, it.rank_worst) for it in board(home).standings]


def test_a_replaced_version_still_links_its_opponents_but_takes_no_place(home, field):
    before = {it.name: it.mu for it in board(home).standings}
    upload(home, "bob", "2")
    now = board(home)
    assert places(home) == [("cy", "1", 1, 2), ("ann", "2", 2, 3), ("bob", "-", 1, 3)]
    assert [it.mu for it in now.standings[:2]] == pytest.approx([before["cy"], before["ann"]])
    said = f"Version 2 has no rated rounds yet. Version 1 is rated {before['bob']:.2f}."
    assert now.bots["bob"].why_unrated == said
    assert now.leader == "cy"


def test_the_weakest_bot_is_not_crowned_while_its_betters_await_their_ratings(home, field, cli):
    upload(home, "bob", "2")
    upload(home, "cy", "2")
    assert places(home)[0] == ("ann", "1", 1, 3)
    page = bodies.ranking(board(home))
    assert "In the lead" not in page and "medal" not in page
    assert "ahead of the next" not in cli("rankings", "--site").stdout


def test_a_withdrawn_bots_rounds_count_and_a_disqualified_ones_do_not(home, field):
    def bobs_record():
        opponents = board(home).bots["bob"].record.opponents
        return {it.name: (it.rounds_ahead, it.rounds_behind) for it in opponents}

    contest.withdraw(home, "bob")
    assert places(home) == [("cy", "1", 1, 1), ("ann", "2", 2, 2)]
    assert bobs_record() == {"cy": (0, 40), "ann": (40, 0)}
    organising.set_disqualified(home, CONSOLE, "bob", True)
    assert [place for _, place, *_ in places(home)] == ["-", "-"]
    assert "only bots that are benched, disqualified" in board(home).bots["cy"].why_unrated
    assert bobs_record() == {"cy": (0, 40), "ann": (40, 0)}


def test_a_benched_bot_has_no_place_and_its_page_has_its_record(home, field):
    store(home, [field[0], upload(home, "dee")], *WINS, benched=1)
    now = board(home)
    assert (now.standings[-1].name, now.standings[-1].place) == ("dee", "-")
    page = bodies.bot(now, now.bots["dee"])
    assert ">benched<" in page and page.count("0\N{EN DASH}40") == 2 and "Place" not in page


def test_a_bot_that_the_ladder_benched_keeps_its_other_rounds_and_is_marked(home, field, cli):
    store(home, field[:2], *WINS, benched=1, kind="ladder")
    now = board(home)
    assert now.bots["bob"].standing.place == "2" and ">benched<" in bodies.ranking(now)
    assert "bob: Version 1 kept faulting" in cli("rankings", "--site").stderr


def test_a_bots_chart_marks_a_change_of_rules(home, field):
    now = board(home)
    record_ratings(home, now.standings, contest.Rules())
    now = now.with_history(record_ratings(home, now.standings, SHORT))
    assert "v1, new rules" in bodies.bot(now, now.bots["ann"])


def test_only_the_latest_unlisted_players_are_fitted_and_records_stay_whole(
    home, field, monkeypatch
):
    monkeypatch.setattr(tally, "MOST_UNLISTED", 1)
    store(home, [field[0], upload(home, "bob", "2")], *WINS)
    upload(home, "bob", "3")
    now = board(home)
    assert [it.name for it in now.standings if it.group] == ["ann"]
    assert "long replaced" in now.bots["cy"].why_unrated
    assert "Version 2 is rated" in now.bots["bob"].why_unrated
    (bob,) = now.bots["ann"].record.opponents
    assert (bob.name, bob.rounds_ahead, bob.rounds_behind) == ("bob", 40, 40)


def test_the_command_points_to_the_sites_ranking_when_it_differs_and_shows_it(home, field, cli):
    plain = cli("rankings")
    assert "every version that has played" in plain.stderr and "--site" not in plain.stderr
    assert cli("rankings", "--json").stdout == cli("rankings", "--site", "--json").stdout
    upload(home, "cy", "2")
    plain, site = cli("rankings", "--json"), cli("rankings", "--site", "--json")
    assert "arena rankings --site" in plain.stderr
    assert json.loads(plain.stdout)[0]["name"] == "cy"
    shown = [(it["name"], it["rank"], it["mu"]) for it in json.loads(site.stdout)]
    assert shown == [(it.name, it.rank, it.mu) for it in board(home).standings]
    assert [name for name, *_ in shown] == ["bob", "ann", "cy"]
    assert "cy: Version 2 has no rated rounds yet." in cli("rankings", "--site").stderr
    assert "own rules" in cli("rankings", "--site", "--rules=basic", exits=2).stderr


def test_under_new_rules_no_bot_has_a_place_but_each_keeps_a_rank_for_scripts(home, field, cli):
    (home.path / "arena.toml").unlink()
    assert "--site" in cli("rankings").stderr
    shown = cli("rankings", "--site")
    lines = shown.stdout.splitlines()
    assert [line.split()[0] for line in lines if "unrated" in line] == ["-"] * 3
    assert "The rules in force are basic, so" in " ".join(shown.stderr.split())
    rows = csv.DictReader(cli("rankings", "--site", "--csv").stdout.splitlines())
    assert [(row["rank"], row["place"]) for row in rows] == [("1", ""), ("2", ""), ("3", "")]
    for name in ("ann", "bob", "cy"):
        upload(home, name, "2")
    assert board(home).starts_afresh


def test_a_broken_configuration_does_not_stop_the_overall_ranking(home, field, cli):
    (home.path / "arena.toml").write_text("rules = ")
    assert "cy" in cli("rankings").stdout
    assert "arena.toml" in cli("rankings", "--site", exits=1).stderr

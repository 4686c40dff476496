"""An audit passes a true export, and names what was changed in any other."""

import copy
import json
from dataclasses import asdict

import pytest

from arena import contest
from arena.contest.lifecycle import changing
from arena.durak.decks import seed_hash
from arena.hosting.access import CONSOLE
from arena.hosting.organiser import organising
from tests.in_process import in_process

SEED, HASH = "cup", seed_hash("cup")


@pytest.fixture
def rounds(cup):
    return [json.loads(json.dumps(stored.to_json())) for stored in contest.export(cup, "cup")]


@pytest.fixture
def audit(tmp_path):
    def run(rounds, ranking=None, seed=SEED, published=HASH):
        (tmp_path / "export").write_text("\n".join(map(json.dumps, rounds)))
        (tmp_path / "ranking").write_text(json.dumps(ranking))
        rankings = ranking and tmp_path / "ranking"
        return contest.audit(tmp_path / "export", seed, published, rankings=rankings)

    return run


def published(home, name="cup"):
    return [asdict(standing) for standing in contest.rankings(home, name)]


def of_series(rounds, *numbers):
    return [each for each in rounds if each["series"] in numbers]


def without(rounds, dropped):
    return [each for each in rounds if each not in dropped]


def test_a_true_export_gives_the_published_standings(cup, rounds, audit):
    found = audit(rounds, published(cup))
    assert (found.rounds, found.series, found.fewest_series) == (len(rounds), 72, 24)
    assert contest.report(cup, "cup").tournament.seed_hash == HASH


def test_another_seed_fails_on_its_hash_or_on_the_deals(rounds, audit):
    with pytest.raises(contest.ArenaError, match="not the published one"):
        audit(rounds, seed="other")
    with pytest.raises(contest.ArenaError, match="Series 1, round 1 is not the deal"):
        audit(rounds, seed="other", published=seed_hash("other"))


def test_each_kind_of_tampering_is_named(rounds, audit):
    third = of_series(rounds, 3)
    borrowed = [each | {"series": 1} for each in third]
    unmirrored = [each | {"bots": rounds[0]["bots"]} for each in of_series(rounds, 2)]
    other_move = copy.deepcopy(rounds)
    other_move[1]["moves"][0][1] = "pass"
    tamperings = {
        "Series 1, round 1 is not the deal": borrowed,
        "Series 3, round 2 is missing": without(rounds, third[1:2]),
        f"Series 3, round {len(third)} is missing": without(rounds, third[-1:]),
        "Series 3 is missing": without(rounds, of_series(rounds, 3, 4)),
        "Series 4 is missing": without(rounds, of_series(rounds, 4)),
        "Series 2 does not mirror series 1": of_series(rounds, 1) + unmirrored,
        "has the wrong dealer": [rounds[0] | {"dealer": 1 - rounds[0]["dealer"]}],
        "plays itself": [rounds[0] | {"bots": ["mine", "mine"]}],
        "comes series 1": rounds + of_series(rounds, 1),
        "at the start has no series number": [rounds[0] | {"series": None}],
        "line 2: move 1": other_move,
    }
    for cause, tampered in tamperings.items():
        with pytest.raises(contest.ArenaError, match=cause):
            audit(tampered)


def test_changed_standings_are_named(cup, rounds, audit):
    first, second, third = published(cup)
    tamperings = {
        "the mu": [first | {"mu": first["mu"] + 0.1}, second, third],
        "the rank 3, not 2": [first, second | {"rank": 3}, third | {"rank": 2}],
        "random the rank 1, not 3": [first, second, third | {"rank": 1}],
        "random the rank_best 1": [first, second, third | {"rank_best": 1}],
        "random the mu_high": [first, second, third | {"mu_high": 30}],
        "whether random was benched": [first, second, third | {"benched": "20 faults"}],
        "under another name": [first | {"name": "random"}, second, third],
        "'random' twice": [first, second, third | {"rank": 1}, third],
        "leaves out random": [first, second],
        "not what `arena rankings --json` prints": [{"name": "mine"}],
    }
    for cause, ranking in tamperings.items():
        with pytest.raises(contest.ArenaError, match=cause):
            audit(rounds, ranking)


@in_process
def test_a_benching_explains_missing_series(home, tmp_path, audit):
    (tmp_path / "broken.py").write_text("def play(view):\n    return 1 / 0\n")
    settings = contest.Settings(series=8, seed=SEED, rules=contest.Rules(points_to_win=4))
    bots = [tmp_path / "broken.py", "lowest", "thrifty"]
    seen = []
    run = contest.Run(workers=1, on_progress=seen.append)
    contest.run_tournament(home, bots, name="t", settings=settings, run=run)
    assert (seen[-1].series_done, seen[-1].series_dropped) == (24, 10)
    rounds = [stored.to_json() for stored in contest.export(home, "t")]
    found = audit(rounds, published(home, "t"))
    assert (found.series, found.standings[-1].label) == (5 + 8, "broken")
    assert found.standings[-1].benched
    assert (found.fewest_series, found.most_series) == (8, 8)


def test_an_entrant_who_never_played_is_in_the_true_standings(cup, rounds, audit):
    changing.add_to(cup, "cup", ["thrifty"], series=0, budget=None)
    contest.wrap_up(cup, "cup")
    last = audit(rounds, published(cup)).standings[-1]
    assert (last.label, last.rank, last.group) == ("thrifty", 4, None)
    *others, late = published(cup)
    with pytest.raises(contest.ArenaError, match="gives thrifty the mu 40"):
        audit(rounds, [*others, late | {"mu": 40}])


def test_a_staff_bot_takes_no_place_and_a_disqualified_one_no_part(cup, rounds, audit, cli):
    organising.set_staff(cup, CONSOLE, "mine", True)
    places = {it.name: (it.rank, it.rank_best, it.rank_worst) for it in contest.rankings(cup)}
    assert places == {"mine": (0, 0, 0), "lowest": (1, 1, 1), "random": (2, 2, 2)}
    assert "staff" in cli("tournament", "show", "cup").stdout
    assert audit(rounds, published(cup)).standings[-1].rank == 2

    organising.set_staff(cup, CONSOLE, "mine", False)
    organising.set_disqualified(cup, CONSOLE, "mine", True)
    lowest, random, mine = contest.rankings(cup)
    assert (mine.name, mine.benched, mine.group) == ("mine", "disqualified", None)
    assert (lowest.rounds_won, lowest.series_won + lowest.series_lost) == (random.rounds_lost, 24)
    assert lowest.mu + random.mu == pytest.approx(50)
    assert audit(rounds, published(cup)).standings[-1].benched == "disqualified"

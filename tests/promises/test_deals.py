"""Promises 1 and 2, secrecy and fair deals, as seen by a bot that snoops on both seats."""

import json
import os
from collections import defaultdict
from pathlib import Path

import pytest

from arena import contest
from arena.durak.decks import Decks
from tests.referee.jobs import AMPLE_SECONDS, BAD_BOTS, needs_sandbox

SEED = "the organiser's secret"


@pytest.fixture(scope="module", params=[pytest.param("required", marks=needs_sandbox), "off"])
def sandbox(request):
    return request.param


@pytest.fixture(scope="module")
def home_folder(tmp_path_factory, sandbox):
    return tmp_path_factory.mktemp("private")


@pytest.fixture(scope="module")
def rounds(home_folder, sandbox):
    limits = contest.Limits(move_time=AMPLE_SECONDS)
    rules = contest.Rules(points_to_win=2)
    settings = contest.Settings(series=4, seed=SEED, rules=rules, limits=limits)
    bot, run = BAD_BOTS / "prying/snoops.py", contest.Run(workers=1, keep_prints=True)
    with pytest.MonkeyPatch.context() as patch, contest.Home(home_folder, "") as home:
        patch.setenv("ARENA_HOME", str(home_folder))
        patch.setenv("ARENA_SANDBOX", sandbox)
        patch.setenv("SOME_PASSWORD", SEED)
        report = contest.match(home, bot, bot, settings=settings, run=run)
        assert not report.faults
        return list(contest.export(home, report.tournament.name))


def findings(rounds):
    """Each round, a seat, and what that seat's process printed at its first turn."""
    found = [
        (stored, stored.record.moves[move][0], json.loads(printed))
        for stored in rounds
        for move, printed in stored.prints.items()
    ]
    assert len(found) == 2 * len(rounds)
    return found


def deck_of(stored):
    return stored.record.deal.hands, stored.record.deal.stock


def test_nothing_in_a_bots_process_leads_to_the_seed_or_the_home(rounds, home_folder):
    for _, _, found in findings(rounds):
        assert SEED not in str(found)
        assert home_folder.name not in str(found)
        assert found["files"] == ["bot.py"]
        inherited = {
            name for name, value in os.environ.items() if found["environment"].get(name) == value
        }
        harmless = ("PATH", "LANG", "LD_LIBRARY_PATH", "PYTHON", "GRPC_", "LC_", "SHLVL")
        assert [name for name in inherited if not name.startswith(harmless)] == []


def test_decks_come_from_the_seed_the_meeting_and_the_round(rounds):
    for stored in rounds:
        deck = Decks(SEED, (stored.series + 1) // 2).deck(stored.round)
        assert stored.record.deal.hands == (tuple(deck[:6]), tuple(deck[6:12]))


def test_the_mirror_keeps_the_cut_the_decks_and_the_random_seeds_with_the_seats(rounds):
    series = defaultdict(list)
    for stored, seat, found in findings(rounds):
        series[stored.series].append((deck_of(stored), stored.dealer, seat, found["seed"]))
    assert series[1] == series[2]
    assert series[3] == series[4]
    assert not {deck for deck, *_ in series[1]} & {deck for deck, *_ in series[3]}
    assert len({seed for *_, seed in series[1] + series[3]}) == len(series[1] + series[3])


def test_no_process_sees_a_deck_twice_or_from_two_seats(rounds):
    sightings = [(found["process"], deck_of(stored)) for stored, _, found in findings(rounds)]
    assert len(set(sightings)) == len(sightings)


def test_nothing_that_a_process_writes_outlives_it(rounds, sandbox):
    for _, _, found in findings(rounds):
        assert not found["found_a_note"]
        notes = [Path(note) for note in found["written"]]
        if sandbox == "off":
            assert [note.parent.exists() for note in notes] == [False] * 3
        else:  # its own folder is read-only, and its /tmp is not ours
            assert [(note.parent, note.exists()) for note in notes] == [(Path("/tmp"), False)] * 2


def test_every_process_hashes_strings_alike(rounds):
    assert len({found["hash"] for _, _, found in findings(rounds)}) == 1

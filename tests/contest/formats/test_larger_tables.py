"""Three to five players and teams, from the schedule to the audit, with real bots."""

import json
from dataclasses import replace

import pytest

from arena import contest
from arena.contest import ArenaError, Limits, Rules, Settings
from arena.contest.roster.declarations import declared
from arena.durak.decks import seed_hash
from tests.in_process import in_process

FIRST = "def play(view):\n    return view.legal_moves[0]\n"
SOMETIMES_FAILS = FIRST.replace("    return", "    assert view.rng.random() > 0.01\n    return")


def settings(rules):
    rules = Rules.parse(f"{rules},points_to_win=1")
    return Settings(series=1, seed="s", rules=rules, limits=Limits(move_time=30))


@pytest.mark.parametrize(
    ("rules", "series"),
    [("perevodnoy,players=3", 6), ("podkidnoy,players=4,teams", 24), ("players=5", 20)],
)
def test_a_tournament_with_faults_exports_replays_and_passes_its_audit(
    home, cli, tmp_path, rules, series, request
):
    (tmp_path / "shaky.py").write_text(SOMETIMES_FAILS)
    chosen = settings(rules)
    if chosen.rules.players > 3:  # the same messages, without a process for each seat and rotation
        request.getfixturevalue("_in_process")
    bots = [tmp_path / "shaky.py", "counter", "lowest", "thrifty", "random"][: chosen.rules.players]
    report = contest.run_tournament(home, bots, name="t", settings=chosen)
    assert (report.tournament.series, report.tournament.method) == (series, "classic")
    assert {each.name for each in report.standings if each.faults} == {"shaky"}

    (tmp_path / "t.jsonl").write_text(cli("export", "t").stdout)
    (tmp_path / "t.json").write_text(cli("rankings", "--json").stdout)
    rounds = [json.loads(line) for line in (tmp_path / "t.jsonl").read_text().splitlines()]
    audit = contest.audit(tmp_path / "t.jsonl", "s", seed_hash("s"), rankings=tmp_path / "t.json")
    assert audit.rounds == len(rounds)

    faulted = next(each for each in rounds if each["faults"])
    (fault,) = faulted["faults"]
    assert faulted["places"][fault["seat"]] == max(faulted["places"])
    assert len(faulted["moves"]) > fault["move"]
    assert "shaky forfeits: crash" in cli("replay", faulted["id"]).stdout
    assert contest.rankings(home, rules=replace(chosen.rules, players=2, teams=False)) == []


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--teams", "--players=3"], "they need 4 players"),
        (["--teams", "--rules=perevodnoy"], "cannot play with transfers"),
        (["--players=6"], "less than or equal to 5"),
    ],
)
def test_an_impossible_mix_is_refused_with_the_reason(cli, flags, reason):
    said = cli("tournament", "run", *flags, exits=2).stderr
    assert reason in " ".join(said.replace("│", " ").split())


@pytest.mark.parametrize(
    ("line", "rules"),
    [('plays: list[str] = ["podkidnoy"]', ["podkidnoy"]), ('plays = ["pass", 0]', [])],
)
def test_only_a_list_of_texts_is_a_declaration_and_it_may_be_annotated(tmp_path, line, rules):
    (tmp_path / "bot.py").write_text(f"{line}\n{FIRST}")
    assert list(map(str, declared(tmp_path))) == rules


@in_process
def test_a_bot_plays_only_the_rules_that_it_declares(home, tmp_path):
    (tmp_path / "picky.py").write_text(
        f'plays = ["podkidnoy"]\n{FIRST}'.replace(
            "    return", "    assert view.rules.draws\n    return"
        )
    )
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "bot.py").write_text(FIRST)
    (tmp_path / "other" / "bot.toml").write_text('plays = ["basic,players=3"]')
    contest.submit(home, tmp_path / "picky.py")
    with (
        pytest.warns(contest.LeftOutWarning, match="picky"),
        pytest.raises(ArenaError, match="has 0"),
    ):
        contest.run_tournament(home, settings=settings("basic"))
    with pytest.raises(ArenaError, match=r"other does not play .* only basic,players=3"):
        contest.match(home, "picky", tmp_path / "other", settings=settings("podkidnoy"))
    assert contest.match(home, "picky", "lowest", settings=settings("podkidnoy")).faults == []

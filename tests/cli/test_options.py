"""How the shared options reach a command."""

import os

import pytest

from arena import contest
from arena.cli.options import Options
from arena.cli.remote import login
from arena.contest.configuration import sandbox_choice
from arena.durak import Rules
from arena.units import parse_time_bank


@pytest.mark.parametrize(
    "words",
    [
        ["--home", "named", "bots"],
        ["bots", "--home", "named"],
        ["--home", "overruled", "bots", "--home", "named"],
        ["--home", "named", "tournament", "list"],
    ],
)
def test_home_may_come_before_the_command_or_after_it(cli, tmp_path, words):
    assert cli(*words).stderr.endswith(" --home named\n")
    assert [each.name for each in tmp_path.iterdir()] == ["named"]
    assert "--home" not in cli("bots").stderr


def test_the_named_home_gives_the_settings_and_the_login(cli, tmp_path):
    with contest.Home(tmp_path / "named") as named:
        login.save(named, login.Login(url="http://127.0.0.1", address="127.0.0.1:1"))
    assert "needs --local" in cli("rankings", "--rules", "basic", "--home", "named", exits=2).stderr
    (named.path / "arena.toml").write_text("move_time = 'soon'")
    assert "arena.toml" in cli("play", "lowest", "--home", "named", exits=1).stderr


def test_no_option_is_left_in_the_environment(cli, monkeypatch):
    before, seen = {key: os.getenv(key) for key in ("ARENA_HOME", "ARENA_SANDBOX")}, []

    def resume(home, *_, **__):
        seen.append((home.path.name, sandbox_choice(home), {key: os.getenv(key) for key in before}))
        raise contest.ArenaError("Seen.")

    monkeypatch.setattr(contest, "resume", resume)
    cli("tournament", "resume", "cup", "--home", "named", "--require-sandbox", exits=1)
    assert seen == [("named", "required", before)]


@pytest.mark.parametrize(
    ("text", "bank", "increment"), [("10s", 10, 0), ("0s+50ms", 0, 0.05), ("none", 0, 0)]
)
def test_a_time_bank_replaces_the_one_that_was_set_with_its_increment(text, bank, increment):
    base = contest.Settings(limits=contest.Limits(time_bank=3, time_increment=1))
    limits = Options(time_bank=parse_time_bank(text)).settings(base).limits
    assert limits == contest.Limits(time_bank=bank, time_increment=increment)


def test_options_change_only_the_settings_that_they_name():
    limits = contest.Limits(move_time=3, tables=2)
    base = contest.Settings(seed="kept", rules=Rules().seating(4, teams=True), limits=limits)
    assert Options().settings(base) == base
    changed = Options(series=8, tables=1, rules=Rules.parse("basic,max_attacks=3")).settings(base)
    assert (changed.seed, changed.series) == ("kept", 8)
    assert changed.limits == contest.Limits(move_time=3, tables=1)
    assert (changed.rules.max_attacks, changed.rules.players, changed.rules.teams) == (3, 4, True)


@pytest.mark.parametrize("words", ["", "tournament", "tournament run", "scheduler"])
def test_help_shows_no_type_after_a_flag(cli, words):
    shown = cli(*words.split(), "--help").stdout
    assert "--help" in shown and "bool" not in shown

import json

import pytest
from sqlmodel import select

from arena import contest
from arena.cli.remote import login
from arena.contest.reports.fault_logs import summaries
from arena.contest.roster.entrants import enter
from arena.contest.roster.status import fit_for_ladder, status_of, statuses
from arena.durak import Rules
from arena.hosting.access import CONSOLE
from arena.hosting.contestant import entries
from arena.hosting.organiser import organising
from arena.store.home import database_of
from arena.store.tables import IncidentRow
from tests.in_process import in_process
from tests.postgresql import on_both_databases
from tests.server.browsing import stored_version
from tests.server.calling import service_alone, token_of
from tests.server.serving import BAD_BOT, GOOD_BOT, joined

pytestmark = in_process


def play(home, *bots, series=4):
    settings = contest.Settings(series=series, seed="status", limits=contest.Limits(move_time=30))
    contest.run_tournament(home, bots, settings=settings)


@pytest.fixture
def benched(home):
    home.path.mkdir()
    stored_version(home, "mine", BAD_BOT)
    play(home, "mine", "lowest")
    return home


@on_both_databases
def test_each_bot_has_one_status_which_the_ladder_and_the_commands_go_by(benched, cli):
    for name in ("fine", "gone", "cheat"):
        stored_version(benched, name)
    stored_version(benched, "other", f"plays = ['basic,players=3']\n{GOOD_BOT}")
    contest.withdraw(benched, "gone")
    organising.set_disqualified(benched, CONSOLE, "cheat", True)

    assert {it.name: (it.state, it.final) for it in statuses(benched).values()} == {
        "cheat": ("disqualified", None),
        "fine": ("playing", 1),
        "gone": ("withdrawn", None),
        "mine": ("benched", 1),
        "other": ("left out", None),
    }
    assert contest.logs(benched, "mine").forfeits == {1: 20}
    assert status_of(benched, "nobody").state == "nothing accepted"
    listed = {it["name"]: it["status"] for it in json.loads(cli("bots", "--json").stdout)}
    assert listed == {it.name: it.state for it in statuses(benched).values()}
    assert "mine: Version 1 kept faulting, mostly by crash" in cli("bots").stdout
    assert "It is disqualified" in cli("restore", "cheat").stdout
    field = enter(benched, ["cheat", "fine", "mine", "lowest"])
    assert [it.name for it in fit_for_ladder(benched, field, Rules())] == ["fine", "lowest"]


def test_benching_is_of_one_version_under_one_set_of_rules(benched, cli, tmp_path):
    assert status_of(benched, "mine", Rules.parse("perevodnoy")).state == "playing"
    stored_version(benched, "mine")
    status = status_of(benched, "mine")
    assert (status.state, status.benched_versions) == ("playing", {1})

    (tmp_path / "mine.py").write_text(BAD_BOT)
    assert "already mine@1. Version 1 kept faulting" in cli("submit", "mine.py").stdout


def test_a_pinned_version_that_does_not_declare_the_rules_is_named(home):
    member = joined(home, "ada", "mine")
    stored_version(home, "mine", f"plays = ['basic,players=3']\n{GOOD_BOT}")
    entries.choose_final(home, member.person, 1)
    stored_version(home, "mine")
    status = status_of(home, "mine")
    assert (status.state, status.final) == ("playing", None)
    assert status.about_final == "You chose mine@1, which does not declare the final's rules."


def test_logs_say_whose_the_faults_are_and_how_many_they_leave_out(benched, cli):
    with database_of(benched).writing() as session:
        for row in session.exec(select(IncidentRow).offset(7)).all():
            session.delete(row)
    stored_version(benched, "mine")
    play(benched, "mine", "lowest", series=2)

    found = contest.logs(benched, "mine")
    assert (found.version, found.forfeits) == (2, {1: 20})
    assert [fault.version for fault in found.faults] == [1] * 7
    assert list(summaries(found, 10).values()) == [
        "Version 2 has had no faults.",
        "Version 1 has lost 20 rounds by a fault. Listed here: 7 of 20."
        " No details were kept of the others.",
    ]
    said = cli("logs", "mine", "--limit", 2).stdout
    assert said.count("By version 1, in play that began at 20") == 2
    assert "Listed here: 2 of 20. The list ends at 2 faults." in said
    assert cli("logs", "mine@2").stdout == "mine@2 has had no faults.\n"


def test_a_server_tells_its_contestant_the_same(home, cli, tmp_path, monkeypatch):
    joined(home, "ada", "mine")
    stored_version(home, "mine", BAD_BOT)
    play(home, "mine", "lowest")
    with service_alone(home) as (site, _), contest.Home(tmp_path / "laptop") as laptop:
        address, token = f"127.0.0.1:{site.serving.grpc_port}", token_of(home, "ada")
        login.save(laptop, login.Login(url="http://127.0.0.1", address=address, token=token))
        commands = (["bots"], ["logs", "mine", "--limit", 2])
        in_its_home = [cli(*words).stdout for words in commands]
        monkeypatch.setenv("ARENA_HOME", str(laptop.path))
        assert [cli(*words).stdout for words in commands] == in_its_home
        said = cli("final").stdout
    assert "is off the ladder. Fix its faults" in said
    assert "would take mine@1, which is benched" in said

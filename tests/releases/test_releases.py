"""Programs and data from each release work with this code. A release's folder never changes."""

import csv
import json
import pickle
import pkgutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from arena import contest
from arena.hosting import terms
from arena.hosting.access import CONSOLE
from arena.hosting.contestant import uploads
from arena.hosting.identity import accounts
from arena.hosting.organiser import log
from arena.hosting.public import brackets
from tests.releases.filling import SEED
from tests.releases.surface import surface
from tests.releases.values import ENDGAME, public_classes, tools
from tests.server.serving import PASSWORD, yes

HERE = Path(__file__).parent
RELEASES = sorted(HERE.glob("*.*.*"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda it: it.name)
each_release_from_0_2 = pytest.mark.parametrize("release", RELEASES[1:], ids=lambda it: it.name)
USED_OUTSIDE_THE_SURFACE = [
    "arena.kit.solver:LOSS",
    "arena.kit.solver:WIN",
    "arena.sdk.__main__:main",
    "arena.store.migrations.draft:main",
    "arena.v1.bot_pb2:BotMessage",
]


@pytest.fixture
def old_home(release, home):
    with tarfile.open(release / "home.tar.gz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(home.path)
    return home


def lines(path):
    return path.read_text(encoding="utf-8").splitlines()


def assert_holds(new, old):
    """A later release may add fields."""
    if isinstance(old, dict):
        for key in old:
            assert_holds(new[key], old[key])
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == (pytest.approx(old, abs=1e-3) if isinstance(old, float) else old)


def assert_same_rounds(home, name, release):
    old = [json.loads(line) for line in lines(release / "export.jsonl")]
    for record in old:
        record["id"] = record["id"].replace("cup", name)
    assert_holds(json.loads(json.dumps([it.to_json() for it in contest.export(home, name)])), old)


def rounds_with_notes(home, name):
    return [(it.record, contest.find_round(home, it.id).notes) for it in contest.export(home, name)]


@each_release
def test_its_home_opens_whole(release, old_home, cli):
    for words, shown in json.loads((release / "shown.json").read_text()).items():
        assert_holds(json.loads(cli(*words.split(), "--json").stdout), shown)
    assert_same_rounds(old_home, "cup", release)
    assert accounts.sign_in(old_home, "contestant", PASSWORD)
    assert terms.terms(old_home).title == "Весенний кубок"
    assert [each.version for each in uploads.uploads(old_home, CONSOLE)] == [2, 1]
    assert log.acts(old_home, CONSOLE)


@each_release
def test_its_unfinished_tournament_goes_on_as_it_would_have(release, old_home):
    contest.resume(old_home, "unfinished")
    assert_same_rounds(old_home, "unfinished", release)


@each_release_from_0_2
@pytest.mark.parametrize("name", ["knockout", "swiss"])
def test_its_unfinished_ties_go_on_as_they_would_have(release, old_home, name):
    contest.resume(old_home, twin := f"unfinished-{name}")
    old = rounds_with_notes(old_home, name)
    assert rounds_with_notes(old_home, twin) == old
    assert any(notes for _, notes in old)
    assert contest.tie_report(old_home, twin).places == contest.tie_report(old_home, name).places


@each_release_from_0_2
def test_its_grades_and_secrets_stand_and_its_last_act_can_be_undone(release, old_home, cli):
    grades = csv.DictReader(cli("contest", "gradebook", "one").stdout.splitlines())
    assert_holds(list(grades), list(csv.DictReader(lines(release / "gradebook.csv"))))
    assert brackets.bracket(old_home, "knockout").revealed == 2
    assert terms.terms(old_home).frozen
    log.undo(old_home, CONSOLE, log.acts(old_home, CONSOLE)[0].number, yes)
    assert not terms.terms(old_home).frozen


@each_release
def test_its_export_passes_an_audit(release, cli):
    cup = json.loads((release / "shown.json").read_text())["tournament list"][0]
    assert contest.verify(release / "export.jsonl") == len(lines(release / "export.jsonl"))
    cli("audit", release / "export.jsonl", "--seed", SEED, "--hash", cup["seed_hash"])


@each_release
def test_its_bots_are_accepted(release, cli):
    for bot in {release / "bot", *release.glob("*-bot")}:
        assert "veteran" in cli("submit", bot, "--name", "veteran").stdout


@each_release
def test_its_protocol_is_not_broken(release):
    buf = Path(sys.executable).with_name("buf")
    command = [buf, "breaking", HERE.parents[1] / "proto", "--against", release / "proto"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@each_release
def test_its_pickles_load(release):
    classes, values = pickle.loads((HERE / "pickles" / f"{release.name}.pickle").read_bytes())
    public = public_classes()
    assert classes == {name: public[name] for name in classes}
    for value in values:
        assert type(value) in classes.values()
        assert repr(value)  # it reads every field, so a new one needs a default


@each_release
def test_its_pickled_solver_and_environments_go_on(release):
    file = HERE / "pickles" / f"{release.name}-tools.pickle"
    (solver, env, unused), (new_solver, new_env, _) = pickle.loads(file.read_bytes()), tools()
    assert solver.values(ENDGAME) == new_solver.values(ENDGAME) is not None
    for _ in range(2):
        assert env.view(env.agent_selection) == new_env.view(new_env.agent_selection)
        env.reset()
        new_env.reset()
    unused.reset()
    assert unused.state() in unused.state_space


@pytest.mark.parametrize("name", USED_OUTSIDE_THE_SURFACE)
def test_a_name_that_released_docs_or_bots_used_still_imports(name):
    pkgutil.resolve_name(name)


def test_the_public_surface_is_what_was_promised():
    promised = {line for listing in HERE.rglob("surface.txt") for line in lines(listing)}
    assert sorted(promised - surface()) == [], "these were released, and must stay"
    assert sorted(surface() - promised) == [], "if these are meant, list them in surface.txt here"

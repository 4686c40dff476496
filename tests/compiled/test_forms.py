"""The compiled and the interpreted engine play alike, and the arena says which it runs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from arena import compiled

needs_a_build = pytest.mark.skipif(
    bool(compiled.why_interpreted()), reason=f"it needs a C compiler: {compiled.why_interpreted()}"
)


@pytest.fixture
def checkout(tmp_path):
    """A copy of the package, which `python -m` finds before the installed one."""
    for folder in ("arena", "sample_bots"):
        shutil.copytree(Path(compiled.ROOT, folder), tmp_path / folder)
    return tmp_path


@needs_a_build
def test_both_forms_export_the_same_rounds(arena, cli):
    exports = []
    for form in ("compiled", "interpreted"):
        words = ["random", "thrifty", "counter", "--players=3", "--series=1", "--seed=forms"]
        words += ["--rules=perevodnoy,points_to_win=1", "--move-time=30s", f"--home={form}"]
        played = arena("tournament", "run", *words, env=os.environ | {"ARENA_ENGINE": form})
        assert "interpreted" not in played.stderr
        exports.append(cli("export", "tournament-1", f"--home={form}").stdout)
    assert exports[0] == exports[1] != ""


@needs_a_build
def test_a_build_of_other_source_is_not_used_and_that_is_said(checkout, arena):
    assert "interpreted" not in arena("doctor").stdout
    engine = checkout / "arena/durak/engine.py"
    engine.write_text(engine.read_text() + "\nprint('edited')\n")
    said = arena("doctor").stdout
    assert said.startswith("edited")
    assert "its build is of other source" in said


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a compiler that CC chooses")
def test_with_no_compiler_the_arena_plays_and_says_once_why_it_is_slower(checkout, arena):
    for build in (checkout / "arena/compiled").glob("build-*"):
        shutil.rmtree(build)
    environment = os.environ | {"CC": "no-such-compiler", "ARENA_ENGINE": ""}
    command = [sys.executable, "-m", "arena.compiled"]
    assert subprocess.run(command, cwd=checkout, env=environment).returncode == 1
    said = arena("match", "random", "lowest", "--move-time=30s", env=environment).stderr
    assert said.count("The engine is interpreted") == 1
    assert "no-such-compiler" in said


@needs_a_build
@pytest.mark.parametrize("spoil", ["lose a binary", "change the options"])
def test_the_kit_says_once_that_it_has_no_build_that_fits(checkout, spoil):
    folder = checkout / "arena/compiled"
    if spoil == "lose a binary":
        next(Path(folder, Path(compiled.build_folder()).name).iterdir()).unlink()
        calls = "from arena.kit.learning import SelfPlay; SelfPlay(1); SelfPlay(2)"
    else:
        builder = folder / "building.py"
        builder.write_text(builder.read_text().replace("-O2", "-O1"))
        calls = (
            "from arena.kit import *; view = position('6C 7C | 8C', trump='S').view(0);"
            " evaluate(view, 1); ismcts(view, iterations=1)"
        )
    ran = subprocess.run(
        [sys.executable, "-c", calls], cwd=checkout, capture_output=True, text=True, check=True
    )
    assert ran.stderr.count("The engine is interpreted") == 1

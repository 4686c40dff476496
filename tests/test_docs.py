"""Runs the examples in the README and the manual, and checks where their links and paths lead.

Each page is a test of its own, in a fresh folder and home. docs/contributors/manual.md says which
blocks are saved and which are run.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
FRONT_PAGE = ROOT / "docs" / "README.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]
NOT_ABOUT_PROCESSES = {
    *("audit", "course", "formats", "hand-ins", "larger-tables", "parameters", "ratings"),
    *("finals", "records", "rules", "site", "storage", "tables", "tournaments", "tuning"),
    "projector",
}
"""These pages need only that rounds are played, so their bots play in the test's process."""


def text_of(file):
    return file.read_text(encoding="utf-8")


def blocks(page):
    return re.findall(r"^```(python|sh|toml)\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL)


def commands(page, folder):
    for language, code in blocks(page):
        if named := re.match(r"# ([\w/-]+\.(?:py|toml|txt))\n", code):
            (folder / named[1]).parent.mkdir(exist_ok=True)
            (folder / named[1]).write_text(code, encoding="utf-8")
        elif language == "python":
            yield [sys.executable, "-c", code]
        elif language == "sh":
            yield from filter(None, code.replace("\\\n", "").splitlines())


def without_a_shell(command):
    """A match for a plain `arena` command, and for any file that its output goes to."""
    plain = r'arena (?P<words>[\w\s.,:=/@"+-]+)(> (?P<file>[\w.]+))?'
    return isinstance(command, str) and re.fullmatch(plain, command)


def run(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command,
        shell=isinstance(command, str),
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(language != "toml" for language, _ in blocks(page))],
    ids=lambda page: page.stem,
)
def test_the_examples_run(page, tmp_path, cli, request):
    """The README's go through the installed command. Others skip its start-up where they can."""
    (tmp_path / "bot.py").write_text("def play(view):\n    return view.legal_moves[0]\n")
    if page.stem in NOT_ABOUT_PROCESSES:
        request.getfixturevalue("_in_process")
    for command in commands(page, tmp_path):
        if page != README and (plain := without_a_shell(command)):
            said = cli(*shlex.split(plain["words"])).stdout
            if plain["file"]:
                (tmp_path / plain["file"]).write_text(said, encoding="utf-8", newline="")
        else:
            run(command, tmp_path)


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", text_of(page), flags=re.MULTILINE | re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def links(page):
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", text_of(page))
    return [((page.parent / (file or page.name)).resolve(), anchor) for file, anchor in found]


def test_links_lead_to_files_and_headings():
    for page in PAGES:
        for target, anchor in links(page):
            assert target.exists(), f"{page.name} links to {target}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {target}#{anchor}"


def test_the_readme_leads_to_the_front_page_which_lists_every_page():
    assert (FRONT_PAGE.resolve(), "") in links(README)
    listed = {target for target, _ in links(FRONT_PAGE)}
    assert [page for page in PAGES if page != FRONT_PAGE and page.resolve() not in listed] == []


def source_paths(page):
    """Each path that starts at the top of the repository, or at a package of the arena."""
    top = {"arena", "docs", "proto", "sample_bots", "tests"}
    packages = {each.parent.name for each in ROOT.glob("arena/*/__init__.py")}
    for path, first in re.findall(r"(?<![\w./#-])((\w+)/[\w./-]*[\w/])(?=[`\s])", text_of(page)):
        if first in top | packages:
            yield path if first in top else f"arena/{path}"


def test_source_paths_in_the_manual_exist():
    made_when_needed = {"tests/releases/surface.txt"}
    named = {path for page in PAGES for path in source_paths(page)} - made_when_needed
    assert "arena/store/tables.py" in named
    missing = [path for path in sorted(named) if not (ROOT / path).exists()]
    assert [path for path in missing if not (ROOT / f"{path}.py").exists()] == []


def test_pages_that_the_source_mentions_exist():
    kinds = {".py", ".pyi", ".proto", ".html", ".js", ".cc", ".toml"}
    files = [file for top in ("arena", "proto", "sample_bots") for file in (ROOT / top).rglob("*")]
    files = [ROOT / "Makefile", *(file for file in files if file.suffix in kinds)]
    named = [(file, it) for file in files for it in re.findall(r"docs/[\w/-]+\.md", text_of(file))]
    assert named
    assert [(str(file), page) for file, page in named if not (ROOT / page).exists()] == []

"""Runs the examples in the README and the manual, a page at a time, in a fresh folder and home.

A block whose first line is `# name.py` (or `.toml`, `.txt`) is saved under that name. Any other
`python` block is run as a script, and each line of an `sh` block as a command.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page):
    text = page.read_text(encoding="utf-8")
    return re.findall(r"^```(python|sh|toml)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def commands(page, folder):
    for language, code in blocks(page):
        if named := re.match(r"# ([\w/-]+\.(?:py|toml|txt))\n", code):
            (folder / named[1]).parent.mkdir(exist_ok=True)
            (folder / named[1]).write_text(code, encoding="utf-8")
        elif language == "python":
            yield [sys.executable, "-c", code]
        elif language == "sh":
            yield from filter(None, code.replace("\\\n", "").splitlines())


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(language != "toml" for language, _ in blocks(page))],
    ids=lambda page: page.stem,
)
def test_the_examples_run(page, tmp_path):
    (tmp_path / "bot.py").write_text("def play(view):\n    return view.legal_moves[0]\n")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command in commands(page, tmp_path):
        done = subprocess.run(
            command,
            shell=isinstance(command, str),
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_links_lead_to_files_and_headings():
    for page in PAGES:
        links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text(encoding="utf-8"))
        for file, anchor in links:
            target = page.parent / (file or page.name)
            assert target.exists(), f"{page.name} links to {file}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {file}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"/{page.name})" not in readme] == []

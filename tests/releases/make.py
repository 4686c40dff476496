"""`python -m tests.releases.make` saves what later releases must keep of this one.

The release's folder must already hold a `bot` and a `lines-bot`. Run it once for a release.
"""

import json
import pickle
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from arena import contest
from tests.releases.filling import fill
from tests.releases.surface import surface
from tests.releases.values import pickled, tools

HERE = Path(__file__).parent
SHOWN = [
    *("bots", "tournament list", "rankings --rules basic"),
    *(f"tournament show {name}" for name in ("five", "tuning", "knockout", "swiss")),
]


def main():
    folder = HERE / version("durak-arena")
    if (folder / "home.tar.gz").exists():
        sys.exit(f"Release {folder.name} has its fixtures. Raise the version, and install it.")
    with tempfile.TemporaryDirectory() as scratch, contest.Home(f"{scratch}/home", "") as home:

        def arena(*words):
            command = [sys.executable, "-m", "arena", "--home", home.path, *words]
            return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout

        fill(home, folder)
        arena("backup", folder / "home.tar.gz")
        (folder / "export.jsonl").write_bytes(arena("export", "cup"))
        (folder / "gradebook.csv").write_bytes(arena("contest", "gradebook", "one"))
        shown = {words: json.loads(arena(*words.split(), "--json")) for words in SHOWN}
    (folder / "shown.json").write_text(json.dumps(shown) + "\n")
    (folder / "surface.txt").write_text("".join(f"{line}\n" for line in sorted(surface())))
    (HERE / "pickles" / f"{folder.name}.pickle").write_bytes(pickled())
    (HERE / "pickles" / f"{folder.name}-tools.pickle").write_bytes(pickle.dumps(tools()))
    shutil.copytree(HERE.parents[1] / "proto", folder / "proto", dirs_exist_ok=True)


if __name__ == "__main__":
    main()

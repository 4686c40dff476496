"""`python -m tests.releases.make` saves what later releases must keep of this one.

The release's folder must already hold a `bot`. Run it once, when the release is made.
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
from arena.hosting import terms
from arena.hosting.access import CONSOLE
from arena.hosting.contestant import uploads
from arena.hosting.identity import accounts
from arena.hosting.organiser import organising
from arena.hosting.queues import upload_queue
from tests.releases.surface import surface
from tests.releases.values import pickled, tools
from tests.server.serving import GOOD_BOT, joined

HERE = Path(__file__).parent
SEED = "the seed of a release"
SHOWN = ["bots", "tournament list", "rankings --rules basic", "tournament show five"]
FAULTY = "def play(view):\n    return view.legal_moves[0] if view.round_number < 2 else 'junk'\n"


class StopError(Exception):
    pass


def stop(_):
    raise StopError


def settings(rules="basic,points_to_win=2", **changes):
    limits = contest.Limits(move_time=30)
    return contest.Settings(rules=contest.Rules.parse(rules), limits=limits, **changes)


def populate(home, bot):
    terms.set_terms(
        home, CONSOLE, title="Весенний кубок", time_zone="Asia/Tokyo", deadline="", quota=5
    )
    joined(home, "organiser", hasher=accounts._HASHER)
    contestant = joined(home, "contestant", "Чайник", hasher=accounts._HASHER).person
    for source in (GOOD_BOT, f"{GOOD_BOT}# again\n"):
        uploads.receive(home, contestant, "bot.py", [source.encode()])
        upload_queue.judge_next(home)
    organising.add_sample_as_staff(home, CONSOLE, "counter")
    contest.submit(home, bot, "veteran")
    (faulty := home.path.parent / "faulty.py").write_text(FAULTY)

    field = ["veteran", "veteran:salt=1", "Чайник", "counter", faulty]
    contest.run_tournament(home, field, name="cup", settings=settings("basic", series=2, seed=SEED))
    contest.close(home, "cup")
    five = settings("perevodnoy,players=5,points_to_win=1", series=1)
    contest.run_tournament(home, field, name="five", settings=five)
    contest.duel(home, "counter", "random", settings=settings(series=4))
    contest.match(home, "veteran", "Чайник@1", settings=settings(series=2))
    try:
        again = settings("basic", series=2, seed=SEED)
        contest.run_tournament(
            home, field, name="unfinished", settings=again, run=contest.Run(on_progress=stop)
        )
    except StopError:
        return


def main():
    folder = HERE / version("durak-arena")
    with tempfile.TemporaryDirectory() as scratch, contest.Home(f"{scratch}/home", "") as home:

        def arena(*words):
            command = [sys.executable, "-m", "arena", "--home", home.path, *words]
            return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout

        populate(home, folder / "bot")
        arena("backup", folder / "home.tar.gz")
        (folder / "export.jsonl").write_bytes(arena("export", "cup"))
        shown = {words: json.loads(arena(*words.split(), "--json")) for words in SHOWN}
    (folder / "shown.json").write_text(json.dumps(shown) + "\n")
    (folder / "surface.txt").write_text("".join(f"{line}\n" for line in sorted(surface())))
    (HERE / "pickles" / f"{folder.name}.pickle").write_bytes(pickled())
    (HERE / "pickles" / f"{folder.name}-tools.pickle").write_bytes(pickle.dumps(tools()))
    shutil.copytree(HERE.parents[1] / "proto", folder / "proto", dirs_exist_ok=True)


if __name__ == "__main__":
    main()

"""A course of three students, with its bots and milestones."""

import csv
import io
from datetime import UTC, datetime

from arena import contest
from arena.hosting.access import CONSOLE
from arena.hosting.contestant import uploads
from arena.hosting.course import assessing
from arena.hosting.course.milestones_file import set_milestones
from arena.hosting.identity import people
from arena.hosting.identity.class_list import read_class_list
from arena.hosting.queues.upload_queue import judge_next
from tests.intake.making import folder
from tests.server.serving import yes

WINS = "def play(view):\n    return view.legal_moves[0]\n"
LOSES = "def play(view):\n    return view.legal_moves[-1]\n"
BROKEN = "def play(view:\n"
CANVAS = (
    'Student,ID,SIS Login ID,Section\n"Li, Jo",1234,jo,A\n"Ray, Bo",1235,bo,A\n"Wu, Al",1236,al,A\n'
)
JO, BO, AL = "lijo_1234_900001_bot.py", "raybo_1235_900002_bot.py", "wual_1236_900003_bot.py"
MARK = 'marks = [{ against = "loses.py", percent = 60, points = 10 }]'


def milestone(name, month, *lines, mark=MARK):
    deadline = f'deadline = "2020-{month:02}-01 12:00"'
    return "\n".join(["[[milestone]]", f'name = "{name}"', deadline, mark, *lines, ""])


ONE, TWO = milestone("one", 3, 'download = "1"'), milestone("two", 5, 'download = "2"')


class Course:
    def __init__(self, home, path):
        self.home, self.path = home, path
        folder(home.path, {"arena.toml": b'move_time = "30s"\nrules = "basic,points_to_win=2"\n'})
        (path / "loses.py").write_text(LOSES)

    def invite(self, text=CANVAS):
        people.invite(self.home, CONSOLE, read_class_list(text.encode()).invitees, yes)

    def set(self, *parts, series=2, most=2, consent=yes):
        file = self.path / "milestones.toml"
        file.write_text("\n".join([f"series = {series}\nmost_series = {most}", *parts]))
        set_milestones(self.home, CONSOLE, file, consent)

    def hand_in(self, download, sources):
        at = folder(self.path / download, {name: it.encode() for name, it in sources.items()})
        list(contest.submit_all(self.home, contest.hand_ins(at)))

    def upload(self, member, source, month, day=1):
        at = datetime(2020, month, day, 12, tzinfo=UTC).timestamp()
        uploads.receive(self.home, member.person, "bot.py", [source.encode()], received_at=at)

    def judge(self):
        while judge_next(self.home):
            pass

    def assess(self, name="one"):
        return assessing.assess(self.home, CONSOLE, name, contest.Run(workers=1))

    def results(self, name="one"):
        """Return them by login, with no play."""
        return {it.login: it for it in assessing.assessment(self.home, CONSOLE, name).results}

    def grades(self, name="one"):
        return {it.login: (it.points, it.status) for it in self.assess(name).results}


def rows(gradebook):
    return list(csv.reader(io.StringIO(gradebook.csv)))

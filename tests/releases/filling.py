"""Fills a home with a little of everything that this release can store."""

from contextlib import suppress

from arena import contest
from arena.hosting import terms
from arena.hosting.access import CONSOLE
from arena.hosting.contestant import uploads
from arena.hosting.identity import accounts
from arena.hosting.organiser import organising, revealing
from arena.hosting.queues import upload_queue
from tests.hosting.course.making import BO, BROKEN, JO, ONE, WINS, Course
from tests.server.serving import GOOD_BOT, joined, yes

SEED = "the seed of a release"
FAULTY = "def play(view):\n    return view.legal_moves[0] if view.round_number < 2 else 'junk'\n"


class StopError(Exception):
    pass


def stop(_):
    raise StopError


def settings(rules="basic,points_to_win=2", bank=0, **changes):
    limits = contest.Limits(move_time=30, time_bank=bank, time_increment=bank / 10)
    return contest.Settings(rules=contest.Rules.parse(rules), limits=limits, **changes)


def fill(home, release):
    """The folder `release` holds the bots that were written for it."""
    contest.submit(home, release / "bot", "veteran")
    contest.submit(home, release / "lines-bot", "reader")
    _host_a_contest(home)
    _play_tournaments(home)
    _play_ties(home)
    _teach_a_course(home)
    organising.set_frozen(home, CONSOLE, True, yes)


def _host_a_contest(home):
    terms.set_terms(
        home, CONSOLE, title="Весенний кубок", time_zone="Asia/Tokyo", deadline="", quota=5
    )
    joined(home, "organiser", hasher=accounts._HASHER)
    contestant = joined(home, "contestant", "Чайник", hasher=accounts._HASHER).person
    for source in (GOOD_BOT, f"{GOOD_BOT}# again\n"):
        uploads.receive(home, contestant, "bot.py", [source.encode()])
        upload_queue.judge_next(home)
    organising.add_sample_as_staff(home, CONSOLE, "counter")


def _play_and_stop_a_twin(home, name, twin, bots, **how):
    """The twin has the same seed, so once resumed it must have the same rounds."""
    contest.run_tournament(home, bots, name=name, **how)
    with suppress(StopError):
        contest.run_tournament(home, bots, name=twin, run=contest.Run(on_progress=stop), **how)


def _play_tournaments(home):
    (faulty := home.path.parent / "faulty.py").write_text(FAULTY)
    field = ["veteran", "veteran:salt=1", "Чайник", "counter", faulty]
    cup = settings("basic", series=2, seed=SEED)
    _play_and_stop_a_twin(home, "cup", "unfinished", field, settings=cup)
    contest.close(home, "cup")
    five = settings("perevodnoy,players=5,points_to_win=1", series=1)
    contest.run_tournament(home, field, name="five", settings=five)
    contest.duel(home, "counter", "random", settings=settings(series=4))
    contest.match(home, "veteran", "Чайник@1", settings=settings(series=2))
    contest.tune(home, "veteran:salt=1..3", "lowest", name="tuning", settings=settings(series=12))


def _play_ties(home):
    for name, format_, bots in (
        ("knockout", contest.Knockout(double=True), ["veteran", "reader", "counter"]),
        ("swiss", contest.Swiss(stages=2), ["veteran", "Чайник", "counter", "lowest", "random"]),
    ):
        short = settings("basic,points_to_win=1", bank=5, series=2, seed=f"{SEED}: {name}")
        twin = f"unfinished-{name}"
        _play_and_stop_a_twin(home, name, twin, bots, format=format_, settings=short)
    revealing.reveal(home, CONSOLE, "knockout", 2)


def _teach_a_course(home):
    course = Course(home, home.path.parent)
    course.invite()
    course.set(ONE)
    course.hand_in("1", {JO: WINS, BO: BROKEN})
    course.assess()

"""Makes the public values that a program might pickle."""

import inspect
import pickle
import tempfile
from dataclasses import replace
from pathlib import Path

from arena import contest, durak, kit, sdk
from arena.kit.environment import DurakEnv

BOTS = ["lowest", "random"]
ENDGAME = kit.position("6C 7D 9D 9H KS | 7C TD JH QC 8S", trump="S")


class Remembering:
    def play(self, view):
        self.view = view
        return view.legal_moves[0]

    def round_over(self, result):
        self.result = result


def public_classes():
    exported = (getattr(it, name) for it in (contest, durak, kit, sdk) for name in it.__all__)
    return {each.__name__: each for each in exported if inspect.isclass(each)}


def pickled():
    """Return a pickle of every public class, and of the values that the API gives."""
    with tempfile.TemporaryDirectory() as folder, contest.Home(Path(folder, "home"), "") as home:
        return pickle.dumps((public_classes(), [*_of_the_game(), *_of_a_contest(home)]))


def tools():
    """Return a solver and two environments, in the states that a checkpoint might hold."""
    solver, env = kit.Solver(nodes=2000), DurakEnv("podkidnoy")
    solver.value(ENDGAME, "6C")
    env.reset(seed=3)
    env.reset()
    for _ in range(5):
        env.step(env.last()[0]["action_mask"].argmax())
    return solver, env, DurakEnv()


def _of_the_game():
    bot = Remembering()
    record = kit.play_round([bot, Remembering])
    return [record, bot.view, bot.result, kit.review(record), kit.sample(bot.view)]


def _of_a_contest(home):
    settings = contest.Settings(series=2, seed="pickles", limits=contest.Limits(move_time=30))
    starter, progress = contest.new_bot(home.path.with_name("mine")), []
    yield settings
    yield contest.Run(workers=1)
    yield contest.check(home, starter, settings=settings)
    yield from contest.submit_all(home, [starter, starter / "missing.py"], settings=settings)
    yield from contest.bots(home)
    run = contest.Run(on_progress=progress.append)
    yield contest.run_tournament(home, BOTS, name="cup", settings=settings, run=run)
    yield progress[-1]
    yield from contest.tournaments(home)
    yield contest.logs(home, "random")
    yield (stored := next(contest.export(home, "cup")))
    yield next(contest.recorded_turns(stored, 0))
    yield contest.review_endgame(stored.record)
    yield contest.duel(home, *BOTS, settings=settings)
    yield contest.estimate(home, BOTS, settings=settings)
    yield contest.doctor(home)[0]
    yield contest.winning_chances(stored, 0)
    yield contest.analyse(home, "cup", "random", rounds=2, workers=1)
    budget = replace(settings, series=12)
    yield contest.tune(home, "lowest:unread=1..2", "random", settings=budget)
    for name, format_ in (("knockout", contest.Knockout()), ("swiss", contest.Swiss())):
        yield format_
        contest.run_tournament(home, BOTS, name=name, format=format_, settings=settings)
        yield contest.tie_report(home, name)

"""Gathers what a student is told of a result, which holds nothing of anyone else's."""

import os

from sqlmodel import col, select

from arena.contest.analysis.analysing import analyse
from arena.contest.analysis.findings import Analysis
from arena.contest.formats.pass_mark import Score, candidate
from arena.contest.reports.reporting import logged_fault
from arena.contest.submission.submitting import KEEPS_PLAYING
from arena.contest.tournament.catalog import find
from arena.durak import Reason
from arena.hosting.course.assessing import Result
from arena.store.home import Home, database_of
from arena.store.tables import IncidentRow


class Feedback:
    """This explains results. It looks for habits in `rounds`, and in the same files only once."""

    def __init__(self, home: Home, rounds: int = 0, workers: int | None = None) -> None:
        self._home, self._rounds, self._workers = home, rounds, workers
        self._analyses: dict[str, Analysis] = {}

    def habits(self, result: Result) -> Analysis | None:
        """Return the analysis of the bot's first rounds against the benchmark that it met most."""
        if not (self._rounds and result.scores and (digest := result.counted.digest)):
            return None
        if digest not in self._analyses:
            tournament = max(result.scores, key=lambda it: it.share.rounds).tournament
            bot, rounds = candidate(digest).name, self._rounds
            found = analyse(self._home, tournament, bot, rounds=rounds, workers=self._workers)
            self._analyses[digest] = found
        return self._analyses[digest]

    def faults(self, score: Score) -> list[tuple[Reason, str]]:
        """Return the reason and the explanation of each fault that differs from those before."""
        query = select(IncidentRow).filter_by(entrant=score.entrant).order_by(col(IncidentRow.id))
        different: dict[str, tuple[Reason, str]] = {}
        with database_of(self._home).reading() as session:
            played_in = find(session, score.tournament)
            for row in session.exec(query.filter_by(tournament_id=played_in.id)):
                it = logged_fault(row, "", 0, played_in)
                explanation = it.explanation.replace(str(self._home.path), "")
                different.setdefault(it.detail, (it.reason, explanation))
        return list(different.values())

    def refusal(self, result: Result) -> str:
        """Return why the last attempt was refused, without the paths of the teacher's machine."""
        if not (refused := result.counted.refused):
            return ""
        reason = refused.reason.replace(KEEPS_PLAYING, "")  # it may not, for a milestone
        if refused.owned:
            reason = reason.replace(refused.owned.hand_in.download + os.sep, "")
        return "\n".join(line for line in reason.splitlines() if str(self._home.path) not in line)

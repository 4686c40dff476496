from .configuration import UnconfinedWarning, default_settings
from .first_run.demonstration import demo
from .first_run.diagnosis import Finding, doctor
from .first_run.starters import new_bot
from .formats.duel import DuelResult, duel_result
from .lifecycle.changing import close, wrap_up
from .lifecycle.estimating import Estimate, estimate
from .lifecycle.starting import LadderResult, duel, extend, ladder, match, resume, run_tournament
from .lifecycle.tournament_files import TournamentFile, read_tournament_file
from .play.guests import Game
from .play.runner import Progress, Run
from .ranking.cross_table import CrossTable, HeadToHead
from .ranking.standings import Standing, rankings
from .reports.fault_logs import Logs, logs
from .reports.reporting import LoggedFault, Report, report
from .roster.declarations import LeftOutWarning
from .roster.submitted import Bot, Submission, bots, restore, withdraw
from .rounds.auditing import Audit, audit
from .rounds.debugging import RecordedTurn, python_file, recorded_turns
from .rounds.record_files import read_round, verify
from .rounds.records import StoredRound, export, fault_details, find_round
from .rounds.reviewing import EndgameReview, review_endgame
from .settings import Settings
from .submission.submitting import Refusal, submit, submit_all
from .submission.trials import Trial, check
from .tournament.catalog import Tournament, tournaments
from .values import ArenaError, Home, Limits, Rules, Sprt, hand_ins

__all__ = [
    "ArenaError",
    "Audit",
    "Bot",
    "CrossTable",
    "DuelResult",
    "EndgameReview",
    "Estimate",
    "Finding",
    "Game",
    "HeadToHead",
    "Home",
    "LadderResult",
    "LeftOutWarning",
    "Limits",
    "LoggedFault",
    "Logs",
    "Progress",
    "RecordedTurn",
    "Refusal",
    "Report",
    "Rules",
    "Run",
    "Settings",
    "Sprt",
    "Standing",
    "StoredRound",
    "Submission",
    "Tournament",
    "TournamentFile",
    "Trial",
    "UnconfinedWarning",
    "audit",
    "bots",
    "check",
    "close",
    "default_settings",
    "demo",
    "doctor",
    "duel",
    "duel_result",
    "estimate",
    "export",
    "extend",
    "fault_details",
    "find_round",
    "hand_ins",
    "ladder",
    "logs",
    "match",
    "new_bot",
    "python_file",
    "rankings",
    "read_round",
    "read_tournament_file",
    "recorded_turns",
    "report",
    "restore",
    "resume",
    "review_endgame",
    "run_tournament",
    "submit",
    "submit_all",
    "tournaments",
    "verify",
    "withdraw",
    "wrap_up",
]

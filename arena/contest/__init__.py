"""The use cases of Durak Arena, as a Python API. Only the names listed here are public."""

from arena.contest.auditing import Audit, audit
from arena.contest.catalog import Tournament, tournaments
from arena.contest.configuration import UnconfinedWarning, default_settings
from arena.contest.cross_table import CrossTable, HeadToHead
from arena.contest.debugging import RecordedTurn, python_file, recorded_turns
from arena.contest.declarations import LeftOutWarning
from arena.contest.demonstration import demo
from arena.contest.diagnosis import Finding, doctor
from arena.contest.estimating import Estimate, estimate
from arena.contest.fault_logs import Logs, logs
from arena.contest.formats.duel import DuelResult, duel_result
from arena.contest.guests import Game
from arena.contest.lifecycle import close, wrap_up
from arena.contest.playing import LadderResult, duel, extend, ladder, match, resume, run_tournament
from arena.contest.ranking import Standing, rankings
from arena.contest.record_files import read_round, verify
from arena.contest.records import StoredRound, export, fault_details, find_round
from arena.contest.reporting import LoggedFault, Report, report
from arena.contest.reviewing import EndgameReview, review_endgame
from arena.contest.roster import Bot, Submission, bots, restore, withdraw
from arena.contest.runner import Progress, Run
from arena.contest.settings import Settings
from arena.contest.starters import new_bot
from arena.contest.submitting import Refusal, submit, submit_all
from arena.contest.tournament_files import TournamentFile, read_tournament_file
from arena.contest.trials import Trial, check
from arena.contest.upload import hand_ins
from arena.durak import Rules
from arena.errors import ArenaError
from arena.ratings.sprt import Sprt
from arena.referee.job import Limits
from arena.store.home import Home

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

from .auditing import Audit, audit
from .catalog import Tournament, tournaments
from .configuration import UnconfinedWarning, default_settings
from .cross_table import CrossTable, HeadToHead
from .debugging import RecordedTurn, python_file, recorded_turns
from .declarations import LeftOutWarning
from .demonstration import demo
from .diagnosis import Finding, doctor
from .estimating import Estimate, estimate
from .fault_logs import Logs, logs
from .formats.duel import DuelResult, duel_result
from .guests import Game
from .homes import Home
from .lifecycle import close, wrap_up
from .playing import LadderResult, duel, extend, ladder, match, resume, run_tournament
from .ranking import Standing, rankings
from .record_files import read_round, verify
from .records import StoredRound, export, fault_details, find_round
from .reporting import LoggedFault, Report, report
from .reviewing import EndgameReview, review_endgame
from .roster import Bot, Submission, bots, restore, withdraw
from .runner import Progress, Run
from .settings import Settings
from .starters import new_bot
from .submitting import Refusal, submit, submit_all
from .tournament_files import TournamentFile, read_tournament_file
from .trials import Trial, check
from .upload import hand_ins
from .values import ArenaError, Limits, Rules, Sprt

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

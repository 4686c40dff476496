"""The use cases of Durak Arena, as a Python API. Only the names listed here are public."""

from arena.contest.catalog import Tournament, tournaments
from arena.contest.demonstration import demo
from arena.contest.playing import match, resume, run_tournament
from arena.contest.ranking import Standing, rankings
from arena.contest.record_files import read_round, verify
from arena.contest.records import StoredRound, export, fault_details, find_round
from arena.contest.reporting import LoggedFault, Report, report
from arena.contest.roster import Bot, Submission, bots, restore, withdraw
from arena.contest.submitting import Refusal, submit, submit_all
from arena.contest.trials import Trial, check
from arena.contest.upload import hand_ins
from arena.contest.fault_logs import Logs, logs
from arena.contest.starters import new_bot
from arena.contest.diagnosis import Finding, doctor
from arena.contest.configuration import UnconfinedWarning, default_settings
from arena.contest.runner import Progress, Run
from arena.contest.settings import Settings
from arena.durak import Rules
from arena.errors import ArenaError
from arena.referee.job import Limits
from arena.store.home import Home

__all__ = [
    "ArenaError",
    "Bot",
    "Home",
    "Limits",
    "LoggedFault",
    "Progress",
    "Report",
    "Rules",
    "Run",
    "Settings",
    "Standing",
    "StoredRound",
    "Submission",
    "Tournament",
    "bots",
    "demo",
    "export",
    "fault_details",
    "find_round",
    "match",
    "rankings",
    "read_round",
    "report",
    "resume",
    "run_tournament",
    "submit",
    "tournaments",
    "verify",
    "restore",
    "withdraw",
    "Refusal",
    "submit_all",
    "Trial",
    "check",
    "hand_ins",
    "Logs",
    "logs",
    "new_bot",
    "Finding",
    "doctor",
    "UnconfinedWarning",
    "default_settings",
]

"""Promise 3: a bot's fault costs that bot that round, by name, and never stops the others."""

from arena.durak import Reason
from arena.durak.decks import Decks, turn_seed
from arena.referee.confine.output import TAIL_BYTES
from arena.referee.tables.player import MAX_INCIDENTS
from tests.referee.jobs import bad, job_of, played, records, speaking_badly, written

SLIPS = {0: Reason.CRASH, 1: Reason.ILLEGAL_MOVE}
"""What the bot `sloppy` does, by its seed modulo 16."""
FAULTS = {
    "illegal": (Reason.ILLEGAL_MOVE, "is not in the hand", ""),
    "nonsense": (Reason.ILLEGAL_MOVE, "play returned None", ""),
    "raises": (Reason.CRASH, "ZeroDivisionError", "about to divide"),
    "exits": (Reason.CRASH, "exited with code 3", "goodbye"),
    "sleeps": (Reason.TIMEOUT, "did not reply within 300 ms", "asleep"),
    "dies_at_start": (Reason.STARTUP, "exited with code 1", "ImportError: no weights"),
    "junk": (Reason.PROTOCOL, "not a BotMessage", ""),
}


def test_each_bad_bot_loses_its_own_rounds_for_its_own_reason(tmp_path):
    bots = [(speaking_badly if name == "junk" else bad)(tmp_path, name) for name in FAULTS]
    job = job_of([written(tmp_path), *bots], move_time=0.3)
    result = played(job)
    assert result.conduct[0].incidents == []
    for meeting, (reason, detail, output) in zip(job.meetings, FAULTS.values(), strict=True):
        rounds = [record for series in result.played[meeting] for record in records(series)]
        assert [[fault[:2] for fault in each.faults] for each in rounds] == [
            [(1, reason)],
            [(0, reason)],
        ]
        assert [each.outcome.loser for each in rounds] == [1, 0]
        charged = [each for each in result.conduct[meeting.lineup[1]].incidents if each.series]
        assert [each.series for each in charged] == [meeting.series_number(at) for at in (0, 1)]
        assert all(detail in each.detail and output in each.output for each in charged), charged


def test_an_exception_or_an_illegal_move_costs_its_own_table_alone(tmp_path):
    result = played(job_of([written(tmp_path), bad(tmp_path, "sloppy")], meetings=60))
    reasons = []
    for meeting, both in result.played.items():
        for rotation, (record,) in enumerate(map(records, both)):
            seat, decks = 1 - rotation, Decks("test", meeting.number)
            turns = [at for at, (mover, _) in enumerate(record.moves) if mover == seat]
            turns += [fault.move for fault in record.faults]
            slips = [SLIPS.get(turn_seed(decks.seat_seed(1, seat), at) % 16) for at in turns]
            due = [(seat, slip, at) for at, slip in zip(turns, slips, strict=True) if slip]
            assert list(record.faults) == due
            reasons += [fault.reason for fault in record.faults]
    assert set(reasons) == set(SLIPS.values())
    assert len(reasons) > len(result.conduct[1].incidents) == MAX_INCIDENTS
    assert all(incident.series for incident in result.conduct[1].incidents)


def test_a_flood_of_prints_is_no_fault_and_only_its_tail_is_kept(tmp_path):
    conduct = played(job_of([written(tmp_path), bad(tmp_path, "floods")])).conduct[1]
    assert conduct.incidents == []
    assert conduct.output.endswith("chatter  the end\n")
    assert len(conduct.output) == TAIL_BYTES

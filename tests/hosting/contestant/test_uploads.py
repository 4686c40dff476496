import io
import re
import time
from datetime import UTC, datetime

import pytest

from arena.errors import ArenaError
from arena.hosting import terms
from arena.hosting.access import CONSOLE, ForbiddenError, OverLimitError
from arena.hosting.contestant import entries, uploads
from arena.hosting.identity import people
from arena.hosting.organiser import organising
from arena.hosting.queues.upload_queue import judge_next
from arena.referee.confine import sandbox
from tests.in_process import in_process
from tests.server.serving import GOOD_BOT, joined

DEADLINE = datetime(2020, 3, 1, 16, tzinfo=UTC).timestamp()

pytestmark = pytest.mark.skipif(bool(sandbox.problem()), reason="bubblewrap does not work here")


@pytest.fixture
def student(home):
    return joined(home, "student1", "mine").person


def set_terms(home, deadline="", quota=20):
    terms.set_terms(
        home, CONSOLE, title="Cup", time_zone="Europe/Berlin", deadline=deadline, quota=quota
    )


def send(home, person, **options):
    return uploads.receive(home, person, "bot.py", [GOOD_BOT.encode()], **options)


@in_process
def test_what_is_received_in_time_counts_though_it_is_judged_later(home, student):
    set_terms(home, "2020-03-01 17:00")
    (home.path / "arena.toml").write_text('move_time = "30s"\n')
    send(home, student, received_at=DEADLINE)
    with pytest.raises(ForbiddenError, match="deadline has passed"):
        send(home, student, received_at=DEADLINE + 1)
    assert judge_next(home)
    assert [it.submitted_at for it in entries.own_entry(home, student).versions] == [DEADLINE]
    with pytest.raises(ForbiddenError, match="deadline has passed"):
        entries.choose_final(home, student, 1)


def test_an_upload_whose_last_byte_is_late_is_refused(home, student, monkeypatch):
    set_terms(home, "2020-03-01 17:00")
    monkeypatch.setattr(time, "time", lambda: DEADLINE - 1)

    def slowly():
        yield GOOD_BOT.encode()
        monkeypatch.setattr(time, "time", lambda: DEADLINE + 1)

    with pytest.raises(ForbiddenError, match="deadline has passed"):
        uploads.receive(home, student, "bot.py", slowly())
    assert list((home.path / "uploads").iterdir()) == []


def test_an_extension_is_for_one_entry_until_the_freeze(home, student):
    other = joined(home, "student2", "theirs").person
    set_terms(home, "2020-03-01 17:00")
    with pytest.raises(ArenaError, match="must end after it"):
        organising.set_extension(home, CONSOLE, "student1", "2020-02-01 17:00")
    organising.set_extension(home, CONSOLE, "student1", "2100-03-01 17:00")
    assert send(home, student).state == "queued"
    with pytest.raises(ForbiddenError, match="deadline has passed"):
        send(home, other)
    organising.set_frozen(home, CONSOLE, True)
    with pytest.raises(ForbiddenError, match="frozen"):
        send(home, student)


@pytest.mark.parametrize(
    "text", ["2030-03-01", "01/03/2030 17:00", "2030-03-31 02:30", "2030-10-27 02:30"]
)
def test_a_deadline_that_could_mean_two_times_is_refused(home, text):
    with pytest.raises(ArenaError, match=r"not a time|clocks change"):
        set_terms(home, text)


def test_the_quota_counts_the_submissions_of_24_hours_and_no_checks(home, student):
    set_terms(home, quota=1)
    send(home, student, received_at=time.time() - 86401)
    sent = send(home, student, received_at=int(time.time()))
    returns = re.escape(terms.terms(home).local(sent.received_at + 86400))
    with pytest.raises(OverLimitError, match=f"its 1 submission of .* another at {returns}"):
        send(home, student)
    assert send(home, student, only_check=True).ahead == 2
    with pytest.raises(OverLimitError, match="3 uploads in the queue"):
        send(home, student, only_check=True)


@in_process
def test_a_check_hands_nothing_in(home, student):
    (home.path / "arena.toml").write_text('move_time = "30s"\n')
    number = send(home, student, only_check=True).id
    judge_next(home)
    assert uploads.upload(home, student, number).log.startswith("It passed.")
    assert entries.own_entry(home, student).versions == []


def test_without_a_sandbox_nothing_is_taken_or_judged(home, student, monkeypatch):
    send(home, student)
    monkeypatch.setattr(sandbox, "problem", lambda: "bubblewrap is not installed")
    with pytest.raises(ForbiddenError, match="no sandbox"):
        send(home, student)
    with pytest.raises(ArenaError, match="sandbox is required"):
        judge_next(home)
    assert [upload.state for upload in uploads.uploads(home, student)] == ["queued"]


def test_low_on_disk_nothing_is_taken(home, student, monkeypatch):
    monkeypatch.setattr(terms, "LEAST_FREE_BYTES", 2**70)
    with pytest.raises(OverLimitError, match="low on disk"):
        send(home, student)


def test_an_upload_in_the_queue_is_already_work_that_a_newcomer_would_see(home, student):
    send(home, student)
    team = [people.Invitee(login=it, team="Red") for it in ("student1", "student2")]
    with pytest.raises(ArenaError, match="student2 gets the source"):
        people.invite(home, CONSOLE, team)


@in_process
def test_the_servers_damage_is_named_as_its_own_and_the_same_upload_repairs_it(home, student):
    def log_of(queued):
        assert judge_next(home)
        return uploads.upload(home, student, queued.id).log

    (home.path / "arena.toml").write_text('move_time = "30s"\n')
    log_of(send(home, student))
    next(home.path.glob("bots/*/bot.py")).unlink()
    with pytest.raises(ArenaError, match=r"copy of mine .* is damaged"):
        entries.write_source(home, student, "mine", 1, io.BytesIO())
    queued = send(home, student)
    next(home.path.glob("uploads/*/bot.py")).write_text("def pl")
    assert "no fault of your bot" in log_of(queued)
    assert log_of(send(home, student)).endswith("is now repaired.")

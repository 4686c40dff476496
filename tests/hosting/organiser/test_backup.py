import os
import tarfile

from arena import contest
from arena.hosting.access import CONSOLE
from arena.hosting.contestant import uploads
from arena.hosting.organiser import backup
from arena.hosting.queues.upload_queue import judge_next
from arena.referee.confine import sandbox
from tests.postgresql import on_both_databases
from tests.server.serving import joined


@on_both_databases
def test_an_upload_that_is_judged_during_the_backup_is_still_in_it(home, tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "problem", lambda: None)  # it is refused before it runs
    uploads.receive(home, joined(home, "student1", "mine").person, "bot.py", [b"def play("])
    pack = backup._pack

    def judge_and_pack(*arguments):
        assert judge_next(home)
        pack(*arguments)

    monkeypatch.setattr(backup, "_pack", judge_and_pack)
    backup.back_up(home, tmp_path / "backup.tar.gz")
    with tarfile.open(tmp_path / "backup.tar.gz") as archive:
        archive.extractall(tmp_path / "restored")
    with contest.Home(tmp_path / "restored", "") as restored:
        assert judge_next(restored)
        assert "syntax error" in uploads.upload(restored, CONSOLE, 1).log


def test_a_backup_replaces_only_a_backup_and_needs_a_home(cli, tmp_path):
    assert "There is no home" in cli("backup", "backup.tar.gz", exits=1).stderr
    cli("contest", "invite", "student1")
    cli("backup", "backup.tar.gz")
    cli("backup", "backup.tar.gz")
    (tmp_path / "notes.txt").write_text("mine")
    assert "not an earlier backup" in cli("backup", "notes.txt", exits=1).stderr
    assert sorted(it.name for it in tmp_path.iterdir()) == ["backup.tar.gz", "home", "notes.txt"]


def test_a_folder_that_cannot_be_written_is_named(cli, tmp_path, monkeypatch):
    cli("contest", "invite", "student1")
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anywhere
    assert f"may not write in {tmp_path}." in cli("backup", "backup.tar.gz", exits=1).stderr

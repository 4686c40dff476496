"""A bot's build command: its limits, its log, what it reaches, and what it leaves."""

import json
import socket
import sys

import pytest

from arena.referee.building.bots import build, log_path
from arena.referee.building.step import LOG_BYTES, BuildError
from arena.referee.confine import sandbox
from arena.referee.host import Host
from arena.referee.job import Limits, Program
from arena.temp_folder import temp_folder
from tests.referee.jobs import needs_sandbox

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the commands are for sh")


@pytest.fixture
def built(tmp_path):
    """Builds a bot with this command, and gives the folder in which it would play."""

    def built(command, network=False, **limits):
        folder = tmp_path / "digest"
        folder.mkdir(exist_ok=True)
        (folder / "bot.toml").write_text(f"build = {json.dumps(command)}\nrun = 'true'")
        host = Host(
            caches=(tmp_path / "cache",), sandbox=not sandbox.problem(), build_network=network
        )
        return build(Program("bot", folder), host, Limits(**limits)).runnable.folder

    return built


def folders_in(cache):
    return [each.name for each in cache.iterdir() if each.is_dir()]


def test_a_build_runs_once_and_in_a_copy(built, tmp_path):
    command = "python -c 'import uuid; print(uuid.uuid4())' > made"
    first = (built(command) / "made").read_text()
    assert (built(command) / "made").read_text() == first != ""
    assert not (tmp_path / "digest" / "made").exists()


@pytest.mark.parametrize(
    ("command", "limits", "said"),
    [
        ("echo no such header >&2; exit 3", {}, "exit code 3.\nno such header"),
        ("sleep 60", {"build_time": 0.1}, "more than the limit of 0.1 s"),
        ("head -c 2000000 /dev/zero > a; sleep 60", {"build_size": 2**20}, "limit of 1 MB"),
        ("head -c 2000000 /dev/zero > $TMPDIR/a", {"build_size": 2**20}, "limit of 1 MB"),
        (f"mkdir -p {'a/' * 1200}", {}, "over 100 deep"),
    ],
    ids=["fails", "slow", "large", "large scratch", "deep"],
)
def test_a_failed_build_says_why_and_leaves_only_its_log(built, tmp_path, command, limits, said):
    with pytest.raises(BuildError, match=said):
        built(command, **limits)
    assert folders_in(tmp_path / "cache") == ["logs"]


def test_the_log_keeps_the_end_of_the_output_without_control_characters(built, tmp_path):
    built(r"yes | head -c 1000000; printf '\033[2Jdone'")
    log = log_path(tmp_path / "cache", "digest").read_text()
    assert log.endswith("y\n\\x1b[2Jdone\n")
    assert len(log) < LOG_BYTES + 100


def test_a_build_has_no_network_unless_the_organiser_gives_it(built):
    if problem := sandbox.problem():
        pytest.skip(problem)
    with socket.create_server(("127.0.0.1", 0)) as server:
        command = f'python -c "import socket; socket.create_connection({server.getsockname()})"'
        with pytest.raises(BuildError, match=r"(?s)with no network.*ConnectionRefusedError"):
            built(command)
        assert built(command, network=True).is_dir()


def test_a_build_leaves_only_files_that_its_user_can_read_and_delete(built):
    folder = built("umask 077; mkdir d; touch d/f run; chmod 0 d/f; chmod 500 d; chmod 6100 run")
    modes = {each.name: each.stat().st_mode & 0o7777 for each in folder.rglob("*")}
    assert modes == {"bot.toml": 0o755, "d": 0o700, "f": 0o600, "run": 0o700}


@needs_sandbox
def test_in_the_sandbox_the_user_the_group_and_the_host_have_names(built):
    code = "import getpass, socket as s; print(getpass.getuser(), s.gethostbyname(s.gethostname()))"
    folder = built(f"python -c '{code}' > names; id -gn >> names")
    assert (folder / "names").read_text().split() == ["bot", "127.0.0.1", "bot"]


@needs_sandbox
def test_a_build_with_the_network_reads_the_trusted_authorities_and_no_key(
    built, tmp_path, monkeypatch
):
    links = {
        "pki/tls/certs/fedora": "../../ca-trust/extracted/pem/bundle",
        "pki/tls/cert.pem": "../ca-trust/extracted/pem/bundle",
        "ssl/certs/arch": "../../ca-certificates/extracted/bundle",
        "ssl/cert.pem": "../ca-certificates/extracted/bundle",
        "ssl/certs/suse": "../../../var/lib/ca-certificates/bundle",
    }
    keys = {"pki/tls/certs/key": "../private/key", "ssl/certs/key": "../private/key"}
    for name, target in (links | keys).items():
        (link := tmp_path / "etc" / name).parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(target)
        link.resolve().parent.mkdir(parents=True, exist_ok=True)
        link.write_text("authority\n" if name in links else "key\n")
    monkeypatch.setattr(sandbox, "_ETC", tmp_path / "etc")
    monkeypatch.setattr(sandbox, "_system_folders", sandbox._system_folders.__wrapped__)
    command = f"(cd {tmp_path}/etc; cat {' '.join(links | keys)}) > read; true"
    assert (built(command, network=True) / "read").read_text() == "authority\n" * len(links)


def test_a_temp_folder_clears_away_those_of_the_dead_and_no_others(tmp_path):
    (tmp_path / "job-dead" / "locked").mkdir(parents=True)
    (tmp_path / "job-dead" / "locked" / "file").touch()
    (tmp_path / "job-dead" / "locked").chmod(0)
    (tmp_path / "job-dead.lock").touch()
    (tmp_path / "job-notes").mkdir()
    with temp_folder(tmp_path, "job-") as first, temp_folder(tmp_path, "job-") as second:
        assert set(folders_in(tmp_path)) == {first.name, second.name, "job-notes"}
    assert [each.name for each in tmp_path.iterdir()] == ["job-notes"]

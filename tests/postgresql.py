"""A private PostgreSQL server, which listens only on a socket in its own temporary folder."""

import itertools
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

on_both_databases = pytest.mark.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)
on_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


class PostgreSQL:
    """Runs for the length of a `with`. Skips the test if PostgreSQL or psycopg is missing."""

    def __init__(self):
        self._psycopg = pytest.importorskip("psycopg")
        self._initdb, self._postgres = _program("initdb"), _program("postgres")
        self._numbers = itertools.count(1)
        self._process = None

    def __enter__(self):
        # Not under pytest's folder: that is closed to other users, and too long for a socket.
        self.folder = Path(tempfile.mkdtemp(prefix="arena-postgresql-", dir="/tmp"))
        try:
            if user := _other_user():
                os.chown(self.folder, user["user"], user["group"])
            words = ["--username=arena", "--auth=trust", "--encoding=UTF8", "--locale=C"]
            assert self._spawn(self._initdb, *words, "--no-sync").wait(60) == 0, self.log()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        """Returns once it takes connections."""
        settings = ["listen_addresses=", "fsync=off", "shared_buffers=16MB"]
        words = [f"--{setting}" for setting in settings]
        self._process = self._spawn(self._postgres, "-k", self.folder, "-p", "5432", *words)
        deadline = time.monotonic() + 60
        while True:
            try:
                return self.execute("SELECT 1")
            except self._psycopg.OperationalError:
                assert self._process.poll() is None and time.monotonic() < deadline, self.log()
                time.sleep(0.02)

    def stop(self):
        """In immediate mode, as in a crash: open transactions are lost."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT)
            self._process.wait(60)
            self._process = None

    def restart(self):
        self.stop()
        self.start()

    def new_database(self, options=""):
        """The URL of a new database. `options` are those of CREATE DATABASE."""
        name = f"arena_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def url(self, name):
        return f"postgresql://arena@/{name}?host={self.folder}&port=5432"

    def execute(self, statement, url=None):
        """The rows of the answer, if it has any."""
        with self._psycopg.connect(url or self.url("postgres"), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def log(self):
        return (self.folder / "log").read_text()

    def _spawn(self, program, *words):
        command = [program, "-D", self.folder / "data", *words]
        with (self.folder / "log").open("a") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            return subprocess.Popen(command, cwd=self.folder, **streams, **_other_user())


def move_to_postgresql(home):
    """Moves the rows of the home's SQLite file to the empty database that it names."""
    from arena.store.home import Home, database_of
    from arena.store.snapshot import copy_rows
    from arena.store.tables import Row

    with Home(home.path, "") as old, database_of(old).reading() as source:
        copy_rows(source, database_of(home))
    with database_of(home).writing() as session:
        for name in [name for name, table in Row.metadata.tables.items() if "id" in table.c]:
            session.connection().exec_driver_sql(
                f"SELECT setval(pg_get_serial_sequence('{name}', 'id'), max(id)) FROM {name}"
            )
    for file in home.path.glob("arena.db*"):
        file.unlink()


def _program(name):
    """From PATH, or from the newest of Debian's folders."""
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda f: -float(f.parent.name))
    found = shutil.which(name) or shutil.which(name, path=os.pathsep.join(map(str, folders)))
    return found or pytest.skip(f"PostgreSQL's {name} is not installed")


def _other_user():
    """Arguments for `Popen`, since PostgreSQL refuses to run as root."""
    if os.geteuid() != 0:
        return {}
    import pwd

    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

"""A real cluster on loopback: separate processes, with separate homes."""

import contextlib
import json
import os
import re
import subprocess
import sys

import psutil

from arena import contest
from tests.referee.watching import alive, python_bots, wait_until

ARENA = [sys.executable, "-m", "arena"]


class Service:
    def __init__(self, folder, *words, **variables):
        self.home = folder / "home"
        folder.mkdir(exist_ok=True)
        self._log = folder / "log"
        clean = {name: it for name, it in os.environ.items() if not name.startswith("ARENA_")}
        with self._log.open("w") as log:
            self.process = psutil.Popen(
                [*ARENA, *map(str, words)],
                cwd=folder,
                env=clean | {"ARENA_HOME": str(self.home)} | variables,
                stdout=log,
                stderr=log,
            )

    def said(self):
        return self._log.read_text()

    def wait_to_say(self, pattern):
        def found():
            assert self.process.poll() is None, self.said()
            return re.search(pattern, self.said())

        return wait_until(found)

    def bots(self):
        return alive(python_bots(self.process.children(recursive=True)))

    def kill(self):
        with contextlib.suppress(psutil.NoSuchProcess):
            self.process.kill()
        self.process.wait()


class Cluster(contextlib.ExitStack):
    def __init__(self, folder, tls=None):
        super().__init__()
        self.folder, self.tls = folder, tls
        self.url = f"{'tls' if tls else 'tcp'}://127.0.0.1:0"

    @property
    def flags(self):
        return ["--tls", str(self.tls)] if self.tls else []

    def run(self, **how):
        return contest.Run(scheduler=self.url, tls=self.tls, **how)

    def start_scheduler(self):
        """On a free port, and after that on the same."""
        self.scheduler = self._start("scheduler", "scheduler", self.url)
        self.url = self.scheduler.wait_to_say(r"listens at (\S+)\n")[1]

    def start_worker(self, name, **variables):
        return self._start(name, "worker", self.url, "--workers", 1, **variables)

    def _start(self, name, *words, **variables):
        service = Service(self.folder / name, *words, *self.flags, **variables)
        self.callback(service.kill)
        return service


def new_key(path):
    """As the manual makes it."""
    words = [
        "req",
        "-x509",
        "-newkey",
        "ed25519",
        "-nodes",
        "-days",
        "1",
        "-subj",
        "/CN=arena-cluster",
    ]
    subprocess.run(["openssl", *words, "-keyout", path, "-out", path], check=True)
    return path


def exported(home, name="cup"):
    return [json.dumps(stored.to_json()) for stored in contest.export(home, name)]

"""Runs a script against this code or against release 0.1.0, so that one run can time both."""

import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
RELEASE_COMMIT = "acd75bc"


def here(script):
    """Return what the script prints when `arena` is this checkout's."""
    return _run(script, CHECKOUT)


def in_release(script):
    """Return what the script prints when `arena` is that of 0.1.0, taken from git's history."""
    return _run(script, _release().name)


def sample_of_release(name):
    """Return the folder of a sample bot of 0.1.0."""
    return Path(_release().name, "sample_bots", name)


def _run(script, folder):
    return subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True)


@cache
def _release():
    folder = tempfile.TemporaryDirectory()
    command = ["git", "archive", RELEASE_COMMIT, "arena", "sample_bots"]
    files = subprocess.check_output(command, cwd=CHECKOUT)
    subprocess.run(["tar", "-x", "-C", folder.name], input=files, check=True)
    return folder

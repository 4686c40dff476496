"""A short run of the champion's training, stopped and resumed as a user would."""

import importlib.util
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

from arena.samples import SAMPLES

FOLDER = SAMPLES["champion"]


@pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="PyTorch is not installed")
def test_training_shows_progress_resumes_after_a_stop_and_writes_a_network(tmp_path):
    weights, checkpoint = tmp_path / "mine.npz", tmp_path / "mine.checkpoint.npz"
    command = [sys.executable, FOLDER / "train.py", "--to", weights, "--tables", "256"]
    options = {"text": True, "env": os.environ | {"OMP_NUM_THREADS": "1"}}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "--minutes", "0.1"], **pipes, **options) as first:
        assert "against lowest" in first.stdout.readline()
        first.send_signal(signal.SIGINT)
        assert "Run the same command to resume" in first.communicate(timeout=60)[1]
    stopped = dict(np.load(checkpoint))
    minutes = stopped.pop("progress")[0] / 60 + 0.01

    narrower = subprocess.run([*command, "--width", "12"], timeout=60, **pipes, **options)
    assert narrower.returncode == 1
    assert "has another width" in narrower.stderr

    said = subprocess.check_output([*command, "--minutes", str(minutes)], timeout=120, **options)
    assert said.startswith("Resuming from")
    assert not checkpoint.exists()
    learned, shipped = np.load(weights), np.load(FOLDER / "weights.npz")
    assert {name: learned[name].shape for name in learned} == {
        name: shipped[name].shape for name in shipped
    }
    for name in learned:
        assert 0 < np.abs(learned[name] - stopped[name]).max() < 0.5

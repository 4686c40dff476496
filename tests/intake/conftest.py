"""Runs a test on a folder, a zip and a tarball alike."""

import pytest

from tests.intake.making import folder, tarball, zipped


@pytest.fixture(params=[folder, zipped, tarball])
def pack(request, tmp_path):
    return lambda files: request.param(tmp_path / "my bot", files)

import shutil

import pytest

from tests.contest.cluster.loopback import new_key


@pytest.fixture(autouse=True)
def _dask():
    pytest.importorskip("distributed")


@pytest.fixture
def key(tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    return new_key(tmp_path / "cluster.pem")

"""Reading requirements.txt and package.json."""

import json

import pytest

from arena.referee.building.npm import dependencies_of
from arena.referee.building.pip import requirements_of
from arena.referee.building.step import BuildError

FREEZE = """\
colorama==0.4.6
# Editable Git install with no remote (durak-arena==0.1.0)
-e c:\\users\\ann\\arena
grpcio==1.86.1
numpy==2.4.6
protobuf==7.37.1
pywin32==306
trueskill==0.4.5
typing_extensions==4.15.0
"""


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "requirements.txt").write_bytes(text.encode(encoding))
        return requirements_of(tmp_path)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_pip_freeze_is_read_without_what_is_given_or_cannot_be_installed(read, encoding):
    wanted = ("colorama==0.4.6", "numpy==2.4.6", "typing-extensions==4.15.0")
    assert read(FREEZE.replace("\n", "\r\n"), encoding) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "# mine\n\nA.B == 1  # why\nC",
        "c\nc\na_b==1 \\\n    --hash=sha256:00 \\\n    --hash=sha256:11\n",
        "a-b==1; python_version >= '3'\nc\nd; python_version < '3'",
        "a-b==1\nc\nrandom\ndurak-arena @ git+https://example.invalid/arena@12ab",
        "a-b==1\nc\n-e git+https://example.invalid/arena@12ab#egg=durak_arena",
    ],
)
def test_equal_requirements_are_spelt_one_way(read, text):
    assert read(text) == ("a-b==1", "c")


def test_a_frozen_cpu_torch_brings_its_index(read):
    index = "https://download.pytorch.org/whl/cpu"
    wanted = (f"--extra-index-url={index}", "torch==2.13.0+cpu")
    assert read("torch==2.13.0+cpu") == read(f"-i {index}\ntorch==2.13.0+cpu") == wanted


@pytest.mark.parametrize(
    "line",
    [
        "a @ https://example.invalid/a.whl",
        "a @ file:///croot/a_1700/work",
        "git+https://example.invalid/a",
        "./a",
        "a===/../../b",
        "-e .",
        "-r other.txt",
        "--index-url https://example.invalid/",
        "a --no-binary :all:",
        "a; python_version ~= 'x'",
        "pip install numpy",
    ],
)
def test_addresses_paths_and_options_are_refused_by_line(read, line):
    with pytest.raises(BuildError, match=r"^requirements\.txt, line 10: .* not allowed"):
        read(FREEZE + line)


def test_a_list_that_is_not_text_goes_by_its_own_name(read):
    with pytest.raises(BuildError, match=r"^requirements\.txt is not plain text"):
        read("numpy\0")


def test_node_tools_are_installed_only_for_a_build(tmp_path):
    package = {"dependencies": {"@a/b": "^1.2"}, "devDependencies": {"c": "*"}}
    (tmp_path / "package.json").write_text(json.dumps(package), encoding="utf-16")
    assert dependencies_of(tmp_path, for_build=False) == {"@a/b": "^1.2"}
    assert dependencies_of(tmp_path, for_build=True) == {"@a/b": "^1.2", "c": "*"}


@pytest.mark.parametrize(
    "versions", ["file:../a", "..", "a.tgz", "ann/a", "https://example.invalid/a", "npm:b", 1]
)
def test_a_node_package_comes_from_the_registry_alone(tmp_path, versions):
    (tmp_path / "package.json").write_text(json.dumps({"dependencies": {"a": versions}}))
    with pytest.raises(BuildError, match="must be a registry package"):
        dependencies_of(tmp_path, for_build=False)


@pytest.mark.parametrize(
    ("text", "said"),
    [("{,}", "is not JSON.*line 1"), ("[]", "must list"), ('{"dependencies": []}', "must list")],
)
def test_a_broken_package_json_is_explained(tmp_path, text, said):
    (tmp_path / "package.json").write_text(text)
    with pytest.raises(BuildError, match=said):
        dependencies_of(tmp_path, for_build=False)

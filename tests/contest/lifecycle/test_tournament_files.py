"""Tournaments that are described in a file."""

import pytest

from arena import contest


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.filterwarnings("ignore:.* is not UTF-8")
def test_a_file_gives_every_setting_and_its_paths_start_beside_it(home, tmp_path, encoding):
    (tmp_path / "a.py").touch()
    lines = [
        "name = 2027",
        r'bots = ["a.py:n=1..2", "bots\b.py", "mine@2"]',
        'against = "lowest"',
        'move-time = "2s"',
        'time_bank = "10s + 50ms"',
        'rules = "podkidnoy"',
        'budget = "1h30m"',
        "seed = 7",
    ]
    (tmp_path / "cup.toml").write_text("\r\n".join(lines), encoding=encoding)
    read = contest.read_tournament_file(home, tmp_path / "cup.toml")
    assert read.bots == [f"{tmp_path / 'a.py'}:n=1..2", str(tmp_path / "bots" / "b.py"), "mine@2"]
    assert (read.name, read.against) == ("2027", ["lowest"])
    assert read.settings == contest.Settings(
        seed="7",
        rules=contest.Rules.parse("podkidnoy"),
        limits=contest.Limits(move_time=2, time_bank=10, time_increment=0.05),
        budget=5400,
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("serise = 4", "Did you mean series?"),
        ('move_time = "fast"', "move_time: 'fast' is not a duration"),
        ("series = 0", "must be 1 or more"),
        ('method = "elo"', "fit or classic"),
        ("bots = [1]", "as text in quotes"),
        ("workers = 0", "must be from 1"),
        ("", "has no settings"),
    ],
)
def test_a_mistake_is_named(cli, tmp_path, line, cause):
    (tmp_path / "cup.toml").write_text(line)
    said = cli("tournament", "run", "cup.toml", exits=1).stderr
    assert "cup.toml" in said
    assert cause in said


def test_a_folder_beside_the_file_is_found_unless_a_known_bot_has_its_name(home, tmp_path):
    for folder in ("mine", "lowest"):
        (tmp_path / folder).mkdir()
    (tmp_path / "cup.toml").write_text('bots = ["mine", "lowest", "absent.py"]')
    read = contest.read_tournament_file(home, tmp_path / "cup.toml")
    assert read.bots == [str(tmp_path / "mine"), "lowest", str(tmp_path / "absent.py")]


def test_flags_override_the_file(cli, tmp_path):
    (tmp_path / "cup.toml").write_text('bots = ["lowest", "random"]\nseries = 900\nworkers = 1')
    assert (
        "2 bots on 1 worker, 6 series"
        in cli("tournament", "run", "cup.toml", "--series=6", "--dry-run").stdout
    )


def test_the_command_names_a_guessed_encoding_and_takes_another(cli, tmp_path):
    (tmp_path / "cup.toml").write_text('bots = ["żółw", "lowest"]', encoding="cp1250")

    def said(*flags):
        return cli("tournament", "run", "--file", "cup.toml", *flags, exits=1).stderr

    assert "cup.toml is not UTF-8. It was read as cp125" in said()
    overruled = said("--encoding", "cp1250")
    assert "żółw" in overruled and "UTF-8" not in overruled
    assert "There is no encoding 'polish'" in said("--encoding", "polish")

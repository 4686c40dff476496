import inspect
import statistics
import textwrap

from arena.contest.roster import submitted
from arena.contest.shipped import STARTERS
from arena.store.home import files_of


def test_a_disguised_copy_is_found_and_shared_starters_are_not(cli, home, tmp_path):
    own, other, given = map(
        inspect.getsource, (statistics.quantiles, textwrap.dedent, inspect.getdoc)
    )
    starter = (STARTERS["python"] / "bot.py").read_text(encoding="utf-8") + given
    disguised = "# All my own work.\n" + own.replace("data", "cards").replace("result", "out")
    for name, code in {"ann": own, "bob": disguised, "cy": other, "di": "", "ed": ""}.items():
        (file := tmp_path / f"{name}.py").write_text(starter + code, encoding="utf-8")
        submitted.add_version(home, name, files_of(home).add({file.name: file}), 0.0)
    (tmp_path / "given.py").write_text(given, encoding="utf-8")
    done = cli("contest", "copies", "--starter", "given.py")
    assert [row.split() for row in done.stdout.splitlines()[2:]] == [["ann", "bob", "100%"]]
    assert "a lead and no proof" in done.stderr

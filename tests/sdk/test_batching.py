"""A bot with `play_many` decides in batches, and plays the same."""

from arena import contest
from arena.sdk.answering import BatchSize

ONE_BY_ONE = """
def play(view):
    if view.rng.random() < 0.002:
        raise ValueError("bad luck")
    return view.rng.choice(view.legal_moves)
"""
IN_BATCHES = """
def play_many(views):
    if len(views) > 3:
        print("a batch")
    return [play(view) for view in views]
"""


def test_batches_give_the_same_rounds_and_an_error_costs_only_its_own_table(home, tmp_path):
    settings = contest.Settings(series=16, seed="s", rules=contest.Rules(points_to_win=2))
    records = []
    for name, source in (("single", ONE_BY_ONE), ("batched", ONE_BY_ONE + IN_BATCHES)):
        (tmp_path / f"{name}.py").write_text(source)
        report = contest.match(home, tmp_path / f"{name}.py", "lowest", settings=settings)
        records.append([stored.record for stored in contest.export(home, report.tournament.name)])
    assert records[0] == records[1]
    assert any(record.faults for record in records[0])
    assert "a batch" in contest.logs(home, "batched").output


def test_a_batch_grows_only_while_it_takes_a_small_part_of_the_limit():
    batch, longest = BatchSize(), 0
    for _ in range(20):
        seconds = 0.001 + 0.002 * batch.size
        longest = max(longest, seconds)
        batch.learn(batch.size, seconds, limit=0.5)
    assert batch.size == 32
    assert longest < 0.1
    batch.learn(32, 0.4, limit=0.5)
    assert batch.size == 8

"""A true round record is read back whole; a spoiled one is refused with its place named."""

import pytest

from arena.durak import DECK, Deal, Reason, Round, Rules
from arena.durak.records.verify import verify
from tests.durak.positions import as_json, play, play_out, shuffled_round

NONSENSE = [None, True, -1, 99, 1.5, "", "x", [], [[]], [None, None], {}, {"x": []}]


def finished(rules="basic"):
    """Seat 0 holds 6C 6D 6H 6S 7C 7D, seat 1 holds 7H 7S 8C 8D 8H 8S, and 6C is beaten by 8C."""
    rules = Rules.parse(rules)
    return play_out(play(Round(Deal.from_deck(DECK, rules.players), rules), "0:6C, 1:8C")).record()


def forfeited(rules="basic"):
    rules = Rules.parse(rules)
    round_ = play(Round(Deal.from_deck(DECK, rules.players), rules), "0:6C")
    round_.forfeit(1, Reason.TIMEOUT)
    return play_out(round_).record()


def with_legal(record):
    round_, legal = Round(record.deal, record.rules), []
    for _, move in record.moves:
        legal.append([str(move) for move in reversed(round_.legal_moves)])
        round_.play(move)
    return as_json(record) | {"legal": legal}


def spoil(data, path, value):
    """Sets the value at a path such as `moves.0.1`."""
    *parents, last = (int(key) if key.isdigit() else key for key in path.split("."))
    inner = data
    for key in parents:
        inner = inner[key]
    inner[last] = value
    return data


@pytest.mark.parametrize(
    "rules",
    ["basic", "perevodnoy,beat_any_suit,points_to_win=2", "players=5", "players=4,teams=yes"],
)
@pytest.mark.parametrize("make", [finished, forfeited])
def test_a_true_record_is_read_back_whole(make, rules):
    record = make(rules)
    assert verify(as_json(record)) == verify(with_legal(record)) == record


def test_a_record_is_written_as_documented():
    assert as_json(forfeited()) == {
        "rules": {"max_attacks": None, "throw_in_after_take": False, "draws": False},
        "hands": [list(DECK[:6]), list(DECK[6:12])],
        "stock": [*DECK[13:], "9C"],
        "leader": 0,
        "moves": [[0, "6C"]],
        "loser": 1,
        "fault": {"seat": 1, "reason": "timeout"},
    }


def test_a_record_of_more_seats_adds_places_teams_and_faults():
    data = as_json(forfeited("players=4,teams=yes"))
    assert (data["places"], data["teams"], data["loser"]) == ([1, 2, 1, 2], True, None)
    assert data["faults"] == [{"seat": 1, "reason": "timeout", "move": 1}]


def test_a_drawn_round_has_no_loser():
    rounds = (play_out(shuffled_round(Rules.parse("podkidnoy"), seed)) for seed in range(1000))
    data = as_json(next(round_ for round_ in rounds if round_.outcome.is_draw).record())
    assert data["loser"] is None
    assert verify(data).outcome.is_draw


def test_options_left_out_are_as_in_basic_and_other_fields_are_ignored():
    data = as_json(finished()) | {"rules": {}, "id": 7, "bots": ["a", "b"]}
    del data["fault"]
    assert verify(data) == finished()


@pytest.mark.parametrize("field", ["rules", "hands", "stock", "leader", "moves", "loser"])
def test_a_missing_field_is_named(field):
    data = as_json(finished())
    del data[field]
    with pytest.raises(ValueError, match=f"^{field} is missing"):
        verify(data)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("rules", "basic", "rules must be an object"),
        ("rules.jokers", True, "rules has the unknown option 'jokers'"),
        ("rules.draws", "no", "draws must be true or false"),
        ("rules.max_attacks", 0, "max_attacks must be"),
        ("rules.players", 3, "2 hands are dealt for 3 players"),
        ("teams", "no", "teams must be true or false"),
        ("hands", [], "hands must list 2 to 5 hands, not 0"),
        ("hands.0", "6C", "a hand must be a list"),
        ("hands.0.0", "5C", "hands: '5C' is not a card"),
        ("hands.0.0", "AS", "the deal has AS 2 times"),
        ("hands", [list(DECK[:5]), list(DECK[5:12])], "each hand must have 6 cards"),
        ("stock.0", None, "stock: None is not a card"),
        ("stock", [], "the deal has 9C 0 times"),
        ("leader", 2, "leader must be a seat from 0 to 1"),
        ("leader", False, "leader must be a whole number"),
        ("leader", 1, "move 1: it is seat 1's turn"),
        ("moves.1", "8C", r"move 2: a move must be \[seat, move\]"),
        ("moves.1.0", 0, "move 2: it is seat 1's turn, not seat 0's"),
        ("moves.1.0", True, "move 2: the seat must be a whole number"),
        ("moves.1.1", "8D", "move 2: 8D is illegal: it does not beat 6C"),
        ("moves.1.1", "AS", "move 2: AS is illegal: AS is not in the hand"),
        ("moves.1.1", "fold", "move 2: 'fold' is not a move"),
        ("moves", [[0, "6C"]], "move 2: the moves stop before the round is over"),
        ("loser", None, r"after move \d+: seat \d is the durak, but loser is None"),
        ("places", [1, 1], r"after move \d+: the places are"),
        ("legal", [], r"legal has 0 entries for \d+ moves"),
        ("fault", {"seat": 0, "reason": "crash"}, r"move \d+: the round is over, so no fault"),
    ],
)
def test_a_spoiled_record_is_refused_with_the_field_or_move(path, value, message):
    with pytest.raises(ValueError, match=message):
        verify(spoil(as_json(finished()), path, value))


@pytest.mark.parametrize(
    ("rules", "path", "value", "message"),
    [
        ("basic", "fault", None, "move 2: the moves stop"),
        ("basic", "fault", "timeout", "fault must be an object"),
        ("basic", "fault.reason", "bored", "a fault's reason must be one of timeout"),
        ("basic", "fault.seat", 2, "a fault's seat must be a seat from 0 to 1"),
        ("basic", "fault.seat", 0, "seat 0 is the durak, but loser is 1"),
        ("basic", "fault.move", 0, "a fault's move must be 1"),
        ("basic", "faults", [{"seat": 1, "reason": "timeout"}] * 2, "faults lists 2"),
        ("basic", "loser", True, "loser is True"),
        ("basic", "loser", 1.0, "loser is 1.0"),
        ("players=3", "faults", 0, "faults must be a list"),
        ("players=3", "faults", [], "fault must be the first of faults"),
        ("players=3", "fault.seat", 0, "fault must be the first of faults"),
        ("players=3", "faults.0.move", -1, "a fault's move must be from 0 to"),
        ("players=3", "faults.0.move", 9999, "a fault's move must be from 0 to"),
        ("players=3", "places", [3, 1, 2], "the places are"),
    ],
)
def test_a_spoiled_fault_is_refused(rules, path, value, message):
    with pytest.raises(ValueError, match=message):
        verify(spoil(as_json(forfeited(rules)), path, value))


def test_the_wrong_loser_is_refused():
    data = as_json(finished())
    with pytest.raises(ValueError, match=f"seat {data['loser']} is the durak, but loser is"):
        verify(data | {"loser": 1 - data["loser"]})


def test_a_move_after_the_end_is_refused():
    data = as_json(finished())
    data["moves"].append([0, "pass"])
    with pytest.raises(ValueError, match=f"move {len(data['moves'])}: the round is already over"):
        verify(data)


@pytest.mark.parametrize("listed", [["8C"], ["8C", "8D", "take"], ["8C", "8C", "take"]])
def test_a_wrong_list_of_legal_moves_is_refused(listed):
    with pytest.raises(ValueError, match=r"move 2: the legal moves are \[8C, take\]"):
        verify(spoil(with_legal(finished()), "legal.1", listed))


@pytest.mark.parametrize("value", NONSENSE, ids=repr)
def test_nonsense_anywhere_is_a_value_error_and_no_other_exception(value):
    record = forfeited("players=3")
    paths = (
        "hands hands.0 hands.0.0 stock stock.0 leader moves moves.0 moves.0.0 moves.0.1 loser "
        "places places.0 legal.0 legal.0.0 rules.points_to_win fault.seat fault.reason "
        "faults faults.0 faults.0.seat faults.0.reason"
    )
    with pytest.raises(ValueError, match=r"a round record must be|hands is missing"):
        verify(value)
    for path in paths.split():
        if (path, value) in [("rules.points_to_win", 99), ("faults", None)]:
            assert verify(spoil(with_legal(record), path, value)).outcome == record.outcome
        else:
            with pytest.raises(ValueError, match=r"\w"):
                verify(spoil(with_legal(record), path, value))

from itertools import pairwise
from random import Random

import pytest

from arena.durak import DECK, Deal, Reason, Round, Rules
from arena.server.html.frames import frames_between, replay_frames, seat_frame

TABLES = ["basic,players=3", "podkidnoy,players=4,teams", "perevodnoy,players=5"]
VARIANTS = [Rules.parse(text) for text in ("basic", "perevodnoy", *TABLES)]
NAMES = "ABCDE"


def dealt(rules, rng):
    deck, seats = rng.sample(DECK, len(DECK)), rules.players
    hands = tuple(tuple(sorted(deck[6 * seat : 6 * seat + 6])) for seat in range(seats))
    return Round(Deal(hands=hands, stock=tuple(deck[6 * seats :]), leader=0), rules)


def on_table(frame):
    return [card for pair in frame.table for card in pair if card]


def card_count(frame):
    return sum(map(len, frame.hands)) + len(on_table(frame)) + frame.stock + frame.discards


@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_a_replay_shows_each_card_played_and_then_the_engines_position(rules):
    for rng in map(Random, range(10)):
        round_ = dealt(rules, rng)
        hands = [round_.hands]
        while not round_.is_over:
            round_.play(rng.choice(round_.legal_moves))
            hands.append(round_.hands)
        frames = replay_frames(round_.record(), NAMES[: rules.players])
        assert {card_count(frame) for frame in frames} == {len(DECK)}
        assert list({frame.move: frame.hands for frame in frames}.values()) == hands
        firsts = [later for earlier, later in pairwise(frames) if later.move != earlier.move]
        for (seat, move), frame in zip(round_.moves, firsts, strict=True):
            assert frame.mover == seat
            assert move.card is None or move.card in on_table(frame)
        duraks = [seat for seat, result in enumerate(frames[-1].results) if result == "durak"]
        assert tuple(duraks) == round_.outcome.losers


@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_a_seats_frames_are_the_replays_with_the_other_hands_face_down(rules):
    def as_seat_0_sees(frame):
        hands = (set(frame.hands[0]), *((None,) * len(hand) for hand in frame.hands[1:]))
        return hands, frame.table, frame.stock, frame.discards, frame.taking, frame.words

    names = NAMES[: rules.players]
    for rng in map(Random, range(10)):
        round_ = dealt(rules, rng)
        frames, told = [seat_frame(round_.view(0))], 0
        while not round_.is_over:
            round_.play(rng.choice(round_.legal_moves))
            if round_.seat_to_move == 0 and not round_.is_over:
                view = round_.view(0)
                frames += frames_between(frames[-1], view.history[told:], seat_frame(view), names)
                told = len(view.history)
        whole = replay_frames(round_.record(), names)
        assert not any(card for frame in frames for hand in frame.hands[1:] for card in hand)
        assert list(map(as_seat_0_sees, frames[1:])) == [
            as_seat_0_sees(frame) for frame in whole[1 : len(frames)]
        ]


def test_a_fault_before_the_first_move_is_told_on_the_deal():
    round_ = dealt(Rules(), Random(1))
    round_.forfeit(0, Reason.ILLEGAL_MOVE)
    (frame,) = replay_frames(round_.record(), "AB")
    assert frame.words.endswith("A forfeited: illegal move. A lost the round.")
    assert frame.results == ("durak", "won")

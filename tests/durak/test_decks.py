"""Cuts, decks and random seeds come from the seed alone, and never change between releases."""

from collections import Counter

from arena.durak import DECK
from arena.durak.decks import Decks, turn_seed


def test_a_seed_gives_the_pinned_values():
    decks = Decks("durak", meeting=3)
    assert " ".join(decks.deck(1)) == (
        "TH KS 7H AS JS 9S QH 6D 9D JH 6S KH AC 7C 7D JC QC 9C "
        "7S AH 8S QD QS TC 6H TD 8C AD 8D TS 8H JD 9H KD KC 6C"
    )
    assert decks.cut(1)[:5] == ["TD", "TS", "8S", "6H", "KD"]
    assert (decks.seat_seed(1, 0), decks.seat_seed(1, 1)) == (2438097675, 2637731777)
    assert turn_seed(2438097675, 7) == 3839278874


def test_no_two_seeds_meetings_rounds_or_cuts_share_a_deck():
    # Numbers such as 1 and 11 against 11 and 1 would collide if they were simply joined.
    shuffles = [
        tuple(shuffle(number))
        for seed in ("", "1", "11", "дурак")
        for decks in (Decks(seed, meeting) for meeting in range(13))
        for shuffle in (decks.deck, decks.cut)
        for number in range(1, 13)
    ]
    assert len(set(shuffles)) == len(shuffles) == 4 * 13 * 2 * 12
    assert all(len(deck) == 36 and set(deck) == set(DECK) for deck in shuffles)


def test_a_deck_does_not_depend_on_what_was_asked_before():
    used = Decks("seed", 0)
    used.cut(1)
    used.deck(2).clear()
    assert used.deck(2) == Decks("seed", 0).deck(2)


def test_every_card_is_about_as_likely_at_the_top_the_trump_place_and_the_bottom():
    decks = [Decks("fair", 0).deck(number) for number in range(3600)]
    for place in (0, 12, 35):
        counts = Counter(deck[place] for deck in decks)
        chi_squared = sum((counts[card] - 100) ** 2 / 100 for card in DECK)
        assert chi_squared < 66.6  # the 99.9th percentile for 35 degrees of freedom


def test_each_meeting_round_seat_and_move_has_its_own_32_bit_seed():
    seeds = [
        turn_seed(Decks("seed", meeting).seat_seed(number, seat), move)
        for meeting in range(3)
        for number in (1, 2, 3)
        for seat in range(5)
        for move in range(20)
    ]
    assert len(set(seeds)) == len(seeds)
    assert all(0 <= seed < 2**32 for seed in seeds)

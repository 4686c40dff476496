"""Deals rounds until one side has enough points, and keeps the dealer and the score."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from arena.durak.deal import Deal
from arena.durak.decks import Decks, turn_seed
from arena.durak.outcome import Outcome
from arena.durak.round import Round
from arena.durak.rules import Rules
from arena.durak.view import View

ROUNDS_PER_POINT = 10
"""A series ends on points after this many rounds for each point needed."""


class Series:
    def __init__(self, rules: Rules, decks: Decks) -> None:
        self.rules = rules
        self.decks = decks
        self.dealer = cut(decks, rules.players)
        self.score = [0] * rules.players
        self.round_number = 1

    def deal(self) -> Round:
        """Deal and return the round that is to be played now."""
        players = self.rules.players
        deck = self.decks.deck(self.round_number)
        deal = Deal.from_deck(deck, players, leader=(self.dealer + 1) % players)
        if self.round_number == 1:
            deal = replace(deal, leader=first_leader(deal))
        return Round(deal, self.rules)

    def view(self, round_: Round) -> View:
        """Return the view of the seat to move, with the series' score and the turn's seed."""
        view = round_.view(round_.seat_to_move)
        view.score, view.round_number = tuple(self.score), self.round_number
        view.seed = turn_seed(self.decks.seat_seed(self.round_number, view.seat), len(round_.moves))
        return view

    def add(self, outcome: Outcome) -> None:
        self.round_number += 1
        for seat in outcome.winners:
            self.score[seat] += 1
        if (loser := outcome.loser) is not None:
            self.dealer = loser
        elif self.rules.teams and outcome.losers and self.dealer not in outcome.losers:
            self.dealer = (self.dealer + 1) % self.rules.players

    @property
    def is_over(self) -> bool:
        target = self.rules.points_to_win
        if self.round_number > ROUNDS_PER_POINT * target:
            return True
        return max(self.score) >= target and bool(series_winners(self.score, self.rules))


def series_winners(score: Sequence[int], rules: Rules) -> list[int]:
    """Return the seats of the one side that leads, or none if the lead is shared."""
    leaders = [seat for seat, points in enumerate(score) if points == max(score)]
    return leaders if len({rules.side_of(seat) for seat in leaders}) == 1 else []


def cut(decks: Decks, players: int) -> int:
    """Return the seat that cuts the lowest rank. Those who tie for it cut again."""
    seats, attempts = list(range(players)), count(1)
    while len(seats) > 1:
        cards = decks.cut(next(attempts))
        lowest = min(cards[seat].rank for seat in seats)
        seats = [seat for seat in seats if cards[seat].rank == lowest]
    return seats[0]


def first_leader(deal: Deal) -> int:
    """Return the seat with the lowest trump, or the deal's own leader if no seat has one."""
    trumps = [
        (card.rank, seat)
        for seat, hand in enumerate(deal.hands)
        for card in hand
        if card.suit == deal.trump_card.suit
    ]
    return min(trumps)[1] if trumps else deal.leader

"""The rewards of a finished round, as the manual defines them."""


def rewards_for(finished):
    """It takes a position or a record."""
    places, rules = finished.outcome.places, finished.rules
    opponents = 2 if rules.teams else rules.players - 1
    return [sum((it > place) - (it < place) for it in places) / opponents for place in places]

"""Knows which bots there are, which one a name means, and whether it can play."""

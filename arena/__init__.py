"""Durak Arena is a tournament platform for bots that play Durak."""

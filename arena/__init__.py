"""Durak Arena: a tournament platform for bots that play Durak."""

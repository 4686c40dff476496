"""Gathers what is said of a tournament, and of a bot's faults."""

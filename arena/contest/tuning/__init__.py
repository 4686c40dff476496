"""Finds good values for a bot's parameters: what to try next, and what the results say."""

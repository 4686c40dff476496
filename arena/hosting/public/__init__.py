"""Gives what any visitor may see or play: the ranking, replays and games."""

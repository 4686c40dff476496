"""Turns the results of rounds into ratings, intervals and verdicts, with no I/O."""

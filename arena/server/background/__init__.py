"""Runs the server's slow work in other processes, so that no page waits for it."""

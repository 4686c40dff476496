"""Holds the `arena` command, which parses and prints while `arena.contest` does the work.

`arena.contest` loads each name on first use, and functions here import the database, gRPC and
the server themselves: `arena --help` takes 0.2 s of processor time, and with the database 0.6 s.
"""

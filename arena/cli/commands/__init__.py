"""Declares the commands. Each file parses the options of a few, and calls a use case."""

"""Prints results, progress and hints in the terminal."""

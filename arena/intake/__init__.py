"""Reads a bot as people hand it in, and gives its files in the one form that the referee knows."""

from arena.intake.batches import hand_ins
from arena.intake.opening import Upload, open_upload

__all__ = ["Upload", "hand_ins", "open_upload"]

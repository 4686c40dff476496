"""Reads a bot as people hand it in, and gives its files in the one form that the referee knows."""

from arena.intake.batches import hand_ins
from arena.intake.labels import Label, Platform
from arena.intake.opening import Upload, label_for, open_upload

__all__ = ["Label", "Platform", "Upload", "hand_ins", "label_for", "open_upload"]

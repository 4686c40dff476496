"""Helps a newcomer with a demo, a check of the machine and starter bots."""

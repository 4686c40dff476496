"""Starts a process within limits, and watches that it keeps to them."""

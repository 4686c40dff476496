"""Hides all that differs between Linux, macOS and Windows, but for the sandbox itself."""

"""Reads stored rounds, to export, audit, debug or review them."""

"""Turns stored results into ratings, places and a cross table."""

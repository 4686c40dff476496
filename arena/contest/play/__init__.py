"""Sends jobs to workers, and stores the results that come back."""

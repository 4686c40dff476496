"""Starts, resumes, extends and closes tournaments of any format."""

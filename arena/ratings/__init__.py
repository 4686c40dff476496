"""Results in, numbers out."""

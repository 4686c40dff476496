"""Does what only organisers may ask for: running play, grading and backups."""

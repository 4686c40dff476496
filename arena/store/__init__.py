"""What is kept: the database, and bots' files by content hash."""

"""Works through the uploads and the tournaments that wait in the database."""

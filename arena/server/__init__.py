"""Serves the site and the contest service. They parse and render; `arena.hosting` decides."""

"""The site and the contest service. They parse and render; `arena.contest` decides."""

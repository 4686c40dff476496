"""`Home`, apart from the other public values because it brings the database's libraries."""

from arena.store.home import Home

__all__ = ["Home"]

"""Sizes the batches of a bot with `play_many`, so that each stays well within the move limit."""

SHARE_OF_LIMIT = 0.2


class BatchSize:
    def __init__(self) -> None:
        self.size = 1

    def learn(self, views: int, seconds: float, limit: float) -> None:
        """Shrink the batch if it was slow, and double it for as long as it is quick."""
        allowed = limit * SHARE_OF_LIMIT
        if seconds > allowed:
            self.size = max(int(views * allowed / seconds), 1)
        elif 2 * seconds < allowed:
            self.size = max(self.size, 2 * views)

"""The kinds of tournament. Each plans its meetings, and the one runner plays them."""

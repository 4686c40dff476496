"""Knows which bots there are, which one a name means, and whether it can play."""

import lazy_loader

# Pickles made by 0.1.0 look for Bot and Submission here.
__getattr__, _, _ = lazy_loader.attach(__name__, submod_attrs={"submitted": ["Bot", "Submission"]})

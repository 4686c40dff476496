"""Turns stored results into ratings, places and a cross table."""

import lazy_loader

# Pickles made by 0.1.0 look for Standing here.
__getattr__, _, _ = lazy_loader.attach(__name__, submod_attrs={"standings": ["Standing"]})

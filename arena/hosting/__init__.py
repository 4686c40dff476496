"""Holds the use cases of a hosted contest, for the site and the contest service. None is public.

Each takes the `Person` who asks, or None for a visitor, and decides itself what they may do. So
a page and a call cannot disagree.
"""

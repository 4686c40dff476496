"""The use cases of a hosted contest, for the site and the contest service. None is a public name.

Each takes the `Person` who asks, or None for a visitor, and decides itself what they may do. So
a page and a call cannot disagree.
"""
